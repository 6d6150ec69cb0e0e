import type { Vec3 } from "../../../plugin.ts";
import type { VoxelKind } from "./options.ts";
import type { Cells } from "./outline.ts";
import type { Placement } from "./placement.ts";
import type { Magnitudes } from "./survey.ts";

export type Kind = VoxelKind | "colors";

/** What the loader learns of a volume, and styles depend on. It is the `extras` of the volume's material. */
export interface Facts extends Placement {
  /** The file's name. */
  name: string;
  kind: Kind;
  kindAsOverlay: Kind;
  /** For colours: whether alpha says where there is something, and not brightness. */
  hasAlpha: boolean;
  /** In voxels. */
  grid: Vec3;
  /** Of its bounds, in metres. */
  center: Vec3;
  size: Vec3;
  /** From the histogram: a low value, a high one, and a higher one for projections. */
  window: readonly number[];
  sliceWindow: readonly number[];
  magnitudes: Magnitudes;
  cells: Cells;
}
