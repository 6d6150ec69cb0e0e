import { type JobFeature, type Options, readJson, type Shot } from "../../../plugin.ts";
import { checkVolumeOptions, type VolumeOptions } from "./options.ts";
import { styleVolume, volumeMaterials } from "./style.ts";

const NUMBER = { type: "number" } as const;
const PLANES = ["sagittal", "axial", "coronal"] as const;
const COLOR = { type: "either", of: [{ type: "text" }, { type: "list", of: NUMBER }] } as const;

/** @internal */
export const VOLUME_OPTIONS = {
  volumeMode: {
    group: "Volumes",
    type: "choice",
    choices: ["composite", "mip", "slice"],
    help: "how to draw it (default composite)",
  },
  transfer: {
    group: "Volumes",
    type: "either",
    value: "preset|file.json",
    of: [
      { type: "path", extensions: [".json"] },
      { type: "text" },
      { type: "list", of: { type: "object", fields: { value: NUMBER, color: COLOR, opacity: NUMBER } } },
    ],
    help: "default, gray, mri, heat, ct-bone, ct-soft, or a curve",
  },
  window: {
    group: "Volumes",
    type: "tuple",
    of: NUMBER,
    length: 2,
    value: "low,high",
    help: "the values that the transfer function spans",
  },
  slice: {
    group: "Volumes",
    type: "either",
    value: "plane[=0-1]",
    of: [{ type: "record", keys: PLANES, of: NUMBER, bare: 0.5 }, { type: "choice", choices: PLANES }],
    help: "axial, coronal or sagittal; may be repeated",
  },
} as const satisfies Options;

/** Where a single slice is seen from. */
const FACE_ON: Record<string, Shot["view"]> = {
  axial: { azimuth: 180, elevation: 90 },
  coronal: { azimuth: 0, elevation: 0 },
  sagittal: { azimuth: 90, elevation: 0 },
};

export const volumeFeature: JobFeature<typeof VOLUME_OPTIONS, VolumeOptions> = {
  options: VOLUME_OPTIONS,
  prepare({ volumeMode: mode, slice, window, transfer }) {
    const isFile = typeof transfer === "string" && /\.json$/i.test(transfer);
    const style = { mode, slice, window, transfer: isFile ? readJson(transfer) : transfer } as VolumeOptions;
    checkVolumeOptions(style);
    return style;
  },
  dress(shot, { slice }, style) {
    if (volumeMaterials(shot.model).length === 0) return;
    styleVolume(shot.model, style);
    const planes = typeof slice === "object" ? Object.keys(slice) : slice ? [slice] : [];
    if (planes.length === 1) shot.view = { ...FACE_ON[planes[0]], orthographic: true };
  },
};
