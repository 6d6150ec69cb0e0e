// Where each studio's lights hang. A change needs a new `version` in mod.ts, since filtered studios are cached on disk.
import type { STUDIOS } from "../../../plugin.ts";
import type { Layout, SoftBox } from "./studio.ts";

/** Small lamps on a spiral, so that a facet finds one wherever it points. */
function sparks(count: number, radiance: number): SoftBox[] {
  return Array.from({ length: count }, (_, index) => ({
    azimuth: 137.5 * index,
    elevation: Math.asin(0.2 + 0.75 * (index + 0.5) / count) * 180 / Math.PI,
    across: 1.3,
    up: 1.3,
    radiance,
    feather: 0.6,
  }));
}

/**
 * In each, the walls are darker than white: a surface mirrors them at its edge, which keeps a white product's outline.
 * The boxes go key, fill, rim, then others.
 */
export const LAYOUTS: Record<(typeof STUDIOS)[number], Layout> = {
  studio: {
    walls: 0.16,
    floor: 0.15,
    ceiling: 0.14,
    boxes: [
      { azimuth: -12, elevation: 40, across: 24, up: 18, radiance: 4.6 },
      { azimuth: 98, elevation: 16, across: 14, up: 24, radiance: 1.5 },
      { azimuth: 205, elevation: 32, across: 20, up: 16, radiance: 3 },
      { azimuth: -80, elevation: 12, across: 8, up: 28, radiance: 3.2 },
      { azimuth: 120, elevation: 76, across: 26, up: 12, radiance: 1.2 },
    ],
  },
  // A light room, with the key low so that it lights the front and leaves the top short of white.
  bright: {
    walls: 0.34,
    floor: 0.14,
    ceiling: 0.03,
    boxes: [
      { azimuth: -8, elevation: 22, across: 24, up: 24, radiance: 3.1 },
      { azimuth: 96, elevation: 10, across: 11, up: 30, radiance: 2.6 },
      { azimuth: 195, elevation: 22, across: 22, up: 16, radiance: 2.2 },
      { azimuth: -94, elevation: 8, across: 9, up: 30, radiance: 3 },
    ],
  },
  // Wide diffusers with no edge, which give gradients in place of highlights.
  soft: {
    walls: 0.16,
    floor: 0.16,
    ceiling: 0.08,
    boxes: [
      { azimuth: -18, elevation: 30, across: 44, up: 44, radiance: 2.7, feather: 1.1 },
      { azimuth: 120, elevation: 15, across: 34, up: 44, radiance: 1.7, feather: 1.1 },
      { azimuth: 240, elevation: 30, across: 40, up: 40, radiance: 2, feather: 1.1 },
    ],
  },
  // A dark room, one key from the side, and strips behind that draw the edges.
  dramatic: {
    walls: 0.035,
    floor: 0.04,
    ceiling: 0.03,
    boxes: [
      { azimuth: -34, elevation: 30, across: 18, up: 22, radiance: 7.2, feather: 0.6 },
      { azimuth: 60, elevation: 10, across: 36, up: 34, radiance: 0.3, feather: 1 },
      { azimuth: 158, elevation: 14, across: 5, up: 34, radiance: 10, feather: 0.5 },
      { azimuth: 262, elevation: 16, across: 4, up: 32, radiance: 6, feather: 0.5 },
      { azimuth: 215, elevation: 52, across: 22, up: 5, radiance: 2, feather: 0.6 },
    ],
  },
  // A tent of graded panels with black gaps between them, for polished metal, and sparks for stones.
  jewellery: {
    walls: 0.04,
    floor: 0.42,
    ceiling: 0.12,
    boxes: [
      { azimuth: -8, elevation: 18, across: 26, up: 30, radiance: 2.5, feather: 0.5 },
      { azimuth: 88, elevation: 14, across: 22, up: 30, radiance: 1.5, feather: 0.5 },
      { azimuth: 170, elevation: 16, across: 22, up: 28, radiance: 1.5, feather: 0.5 },
      { azimuth: 268, elevation: 14, across: 26, up: 30, radiance: 1.6, feather: 0.5 },
      { azimuth: 35, elevation: 82, across: 26, up: 26, radiance: 1, feather: 0.5 },
      ...sparks(14, 45),
    ],
  },
};
