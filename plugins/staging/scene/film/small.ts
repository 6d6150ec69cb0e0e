// The frames of a draft or a contact sheet: the same views, with fewer pixels.
import { type CameraPath, type FramePlace, resizedLens, type RigContext, type Size } from "../../../../plugin.ts";

const LONGEST_SIDE = 480;

/** Its sides are even, as H.264 needs. */
function smaller([width, height]: Size): Size {
  const scale = LONGEST_SIDE / Math.max(width, height);
  const side = (pixels: number): number => 2 * Math.max(1, Math.round(scale * pixels / 2));
  return scale >= 1 ? [width, height] : [side(width), side(height)];
}

export async function smallPath({ shot, earlier }: RigContext): Promise<CameraPath> {
  const path = await earlier();
  const fullSize = (place: FramePlace): Size => path.size?.(place) ?? shot.size;
  return {
    isSteady: path.isSteady,
    size: (place) => smaller(fullSize(place)),
    camera(place) {
      const camera = path.camera(place);
      return Object.assign(camera, { lens: resizedLens(camera.lens, fullSize(place), smaller(fullSize(place))) });
    },
  };
}
