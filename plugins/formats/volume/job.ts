import type { JobFeature, JobValues, Options } from "../../../plugin.ts";
import type { Styles } from "./dress.ts";
import { VOLUME_SHADER } from "./name.ts";

const group = "Volumes";
const NUMBER = { type: "number" } as const;
const PLANES = ["sagittal", "axial", "coronal"] as const;
const COLOR = { type: "either", of: [{ type: "text" }, { type: "list", of: NUMBER }] } as const;
// A scan and its overlay each have these.
const TRANSFER = {
  group,
  type: "either",
  value: "preset|file.json",
  of: [
    { type: "path", extensions: [".json"] },
    { type: "text" },
    { type: "list", of: { type: "object", fields: { value: NUMBER, color: COLOR, opacity: NUMBER } } },
  ],
} as const;
const WINDOW = { group, type: "tuple", of: NUMBER, length: 2, value: "low,high" } as const;
const THRESHOLD = { group, type: "number" } as const;
const VOXELS = { group, type: "choice", choices: ["intensity", "signed", "labels"] } as const;
const LABELS = { group, type: "list", of: { type: "integer" }, commas: true, value: "n,n" } as const;
const needs = { overlay: true } as const;

/** @internal */
export const VOLUME_OPTIONS = {
  volumeMode: {
    group,
    type: "choice",
    choices: ["composite", "mip", "slice"],
    help: "how to draw it (default composite)",
  },
  transfer: { ...TRANSFER, help: "default, gray, mri, heat, ct-bone, ct-soft, or a curve" },
  window: { ...WINDOW, help: "the values that the transfer function spans" },
  threshold: { ...THRESHOLD, help: "hide lower values, or those of a signed map that are nearer to zero" },
  voxels: { ...VOXELS, help: "what its numbers stand for (default from the file)" },
  labels: { ...LABELS, help: "show only these labels" },
  slice: {
    group,
    type: "either",
    value: "plane[=0-1]",
    of: [{ type: "record", keys: PLANES, of: NUMBER, bare: 0.5 }, { type: "choice", choices: PLANES }],
    help: "axial, coronal or sagittal; may be repeated",
  },
  convention: {
    group,
    type: "choice",
    choices: ["radiological", "neurological"],
    help: "the subject's right on a slice's left, or on its right (default radiological)",
  },
  marks: {
    group,
    type: "boolean",
    help: "letter the subject's left and right (default on slices)",
    negation: "leave the letters off slices",
  },
  overlay: { group, type: "path", inline: true, help: "a label map or statistical map to lay over the scan" },
  overlayThreshold: { ...THRESHOLD, needs, help: "hide the overlay's values that are nearer to zero" },
  overlayWindow: { ...WINDOW, needs, help: "the values that the overlay's colours span" },
  overlayOpacity: { group, type: "number", min: 0, max: 1, value: "0-1", needs, help: "how far it hides the scan" },
  overlayTransfer: { ...TRANSFER, needs, help: "the overlay's colours (default warm, and cool below zero)" },
  overlayVoxels: { ...VOXELS, needs, help: "what the overlay's numbers stand for" },
  overlayLabels: { ...LABELS, needs, help: "show only these labels of the overlay" },
} as const satisfies Options;

const firstGiven = (job: JobValues): string | undefined =>
  Object.keys(VOLUME_OPTIONS).find((name) => job[name] !== undefined);

export const volumeFeature: JobFeature<typeof VOLUME_OPTIONS, Styles | undefined> = {
  options: VOLUME_OPTIONS,
  // A service is sent the curves themselves.
  async readAhead(job) {
    if (!job.remote) return {};
    const { scan, overlay } = (await import("./dress.ts")).stylesOf(job as JobValues<typeof VOLUME_OPTIONS>);
    return { transfer: scan.transfer, overlayTransfer: overlay.transfer };
  },
  async prepare(job) {
    if (firstGiven(job)) return (await import("./dress.ts")).stylesOf(job);
  },
  async dress(shot, job, styles) {
    if (!styles && !shot.materials.some(({ shader }) => shader.name === VOLUME_SHADER)) return;
    await (await import("./dress.ts")).dressVolumes(shot, job, firstGiven(job), styles);
  },
};
