import { type JobFeature, type Options, readJson, type Shot } from "../../../plugin.ts";
import { marginForMarks } from "./marks.ts";
import { checkVolumeOptions, checkVoxelOptions, type VolumeOptions, type VoxelOptions } from "./options.ts";
import { factsOf, styleVolume, volumeMaterials } from "./style.ts";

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
  overlay: { group, type: "path", help: "a label map or statistical map to lay over the scan" },
  overlayThreshold: { ...THRESHOLD, needs, help: "hide the overlay's values that are nearer to zero" },
  overlayWindow: { ...WINDOW, needs, help: "the values that the overlay's colours span" },
  overlayOpacity: { group, type: "number", min: 0, max: 1, value: "0-1", needs, help: "how far it hides the scan" },
  overlayTransfer: { ...TRANSFER, needs, help: "the overlay's colours (default warm, and cool below zero)" },
  overlayVoxels: { ...VOXELS, needs, help: "what the overlay's numbers stand for" },
  overlayLabels: { ...LABELS, needs, help: "show only these labels of the overlay" },
} as const satisfies Options;

const FROM_THE_LEFT = { azimuth: 90, elevation: 0 };
/** Where a single slice is seen from. Axial ones have anterior at the top. */
const FACE_ON: Record<string, Record<string, Shot["view"]>> = {
  radiological: {
    axial: { azimuth: 0, elevation: -90 },
    coronal: { azimuth: 0, elevation: 0 },
    sagittal: FROM_THE_LEFT,
  },
  neurological: {
    axial: { azimuth: 180, elevation: 90 },
    coronal: { azimuth: 180, elevation: 0 },
    sagittal: FROM_THE_LEFT,
  },
};

interface Styles {
  scan: VolumeOptions;
  overlay: VoxelOptions;
}

function readTransfer(transfer: unknown): VoxelOptions["transfer"] {
  const isFile = typeof transfer === "string" && /\.json$/i.test(transfer);
  return (isFile ? readJson(transfer) : transfer) as VoxelOptions["transfer"];
}

export const volumeFeature: JobFeature<typeof VOLUME_OPTIONS, Styles> = {
  options: VOLUME_OPTIONS,
  prepare(job) {
    const { volumeMode: mode, slice, window, threshold, voxels, labels } = job;
    const marks = job.marks ?? (slice !== undefined || mode === "slice");
    const scan = { mode, slice, window, threshold, voxels, labels, marks, transfer: readTransfer(job.transfer) };
    const overlay = {
      window: job.overlayWindow,
      threshold: job.overlayThreshold,
      voxels: job.overlayVoxels,
      labels: job.overlayLabels,
      transfer: readTransfer(job.overlayTransfer),
    };
    checkVolumeOptions(scan);
    checkVoxelOptions(overlay, "overlay.");
    return { scan, overlay };
  },
  async dress(shot, job, { scan, overlay }) {
    const volumes = volumeMaterials(shot.model).map(factsOf);
    if (volumes.length === 0) {
      const given = Object.keys(VOLUME_OPTIONS).find((name) => job[name] !== undefined);
      if (given) shot.warn(`it is not a volume, so \`${given}\` has no effect on it`);
      return;
    }
    const volume = job.overlay === undefined ? undefined : await shot.load(job.overlay);
    styleVolume(shot.model, { ...scan, overlay: volume && { ...overlay, volume, opacity: job.overlayOpacity } });

    const { slice, convention = "radiological" } = job;
    const planes = typeof slice === "object" ? Object.keys(slice) : slice ? [slice] : [];
    if (planes.length === 1) shot.view = { ...FACE_ON[convention][planes[0]], orthographic: true };
    else if (job.convention) shot.warn("`convention` has no effect without a single `slice`");
    if (!scan.marks) return;
    if (volumes.every(({ oriented }) => oriented)) shot.view.margin = marginForMarks(shot.size);
    else shot.warn("it has neither sform nor qform to say which side is left, so it is not marked");
  },
};
