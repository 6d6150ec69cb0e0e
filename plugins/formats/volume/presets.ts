import type { TransferPoint, TransferPreset } from "./options.ts";

export interface Curve {
  points: readonly TransferPoint[];
  /** Whether its values mean nothing by themselves, so that it is stretched over the histogram's window. */
  relative?: boolean;
}

function points(...rows: [value: number, color: string, opacity: number][]): TransferPoint[] {
  return rows.map(([value, color, opacity]) => ({ value, color, opacity }));
}

const ramp = (opacity: number): TransferPoint[] => points([0, "#e02810", opacity], [1, "#ffee30", opacity]);

/** For what is not a scan. Swapping red and blue turns the warm colours of a map into the cool ones of its negatives. */
export const CURVES = {
  map: { relative: true, points: ramp(0.35) },
  mapOnBlack: { relative: true, points: points([0, "#000", 1], [0.4, "#e02810", 1], [1, "#ffee30", 1]) },
  // These give only opacity, since the colours are the voxels' own.
  labels: { points: ramp(1) },
  clearLabels: { points: ramp(0.5) },
  colors: { relative: true, points: points([0, "#000", 0], [0.06, "#000", 0], [0.3, "#000", 0.6], [1, "#000", 0.9]) },
} satisfies Record<string, Curve>;

export const PRESETS: Record<TransferPreset, Curve> = {
  default: {
    relative: true,
    points: points([0, "#000", 0], [0.25, "#b08a76", 0], [0.55, "#f7e3cf", 0.6], [1, "#fff8ee", 0.9]),
  },
  gray: { relative: true, points: points([0, "#000", 0], [1, "#fff", 0.05]) },
  // In a T1 image fluid is dark, grey matter near 0.6 and white matter near 0.9.
  mri: {
    relative: true,
    points: points([0, "#000", 0], [0.4, "#b0605a", 0], [0.6, "#f5bfb0", 0.7], [0.85, "#fbe9d9", 0.9], [
      1,
      "#fff",
      0.9,
    ]),
  },
  heat: {
    relative: true,
    points: points(
      [0, "#000", 0],
      [0.15, "#380a5c", 0],
      [0.45, "#c4262e", 0.01],
      [0.75, "#ff9d14", 0.04],
      [1, "#fffbd0", 0.4],
    ),
  },
  "ct-bone": {
    points: points([-200, "#000", 0], [150, "#8a4a32", 0], [400, "#ead7b7", 0.6], [1300, "#fffdf5", 0.95]),
  },
  // Skin and fat are a haze, through which muscle, organs, contrast agent and bone show.
  "ct-soft": {
    points: points(
      [-500, "#000", 0],
      [-200, "#d9a583", 0.005],
      [-30, "#e3bd85", 0.005],
      [40, "#b5483c", 0.2],
      [150, "#e07a5c", 0.4],
      [400, "#fff6e6", 0.9],
    ),
  },
};
