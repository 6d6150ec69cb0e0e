// Cuts a large picture into tiles, and says how the scene is rasterised into one.
import { BacklotError } from "../../../base/errors.ts";
import { multiply, type Size } from "../../../base/math.ts";
import { quote } from "../../../base/names.ts";
import type { Region } from "../../../data/output.ts";
import type { Viewpoint } from "../../../data/view.ts";
import type { Pass, Tile, View } from "../../../plugin/graph.ts";

/** A frame of 4K video is still drawn whole. */
const MOST_WHOLE_PIXELS = 10_000_000;
const USUAL_SIDE = 2048;
/** Tiles begin at multiples of this, so that pixels share blocks and slopes just as they do in the whole picture. */
const ALIGNMENT = 16;

/** A tile, of which only `own` is kept. The rest is a margin for the passes that read around a pixel. */
export interface Cut {
  tile: Region;
  own: Region;
}

const aligned = (pixels: number): number => ALIGNMENT * Math.ceil(pixels / ALIGNMENT);

export const isLarge = ([width, height]: Size, deviceSide: number): boolean =>
  width * height > MOST_WHOLE_PIXELS || Math.max(width, height) > deviceSide;

/** The size at which the passes that run once see a picture. */
export function overviewOf([width, height]: Size, deviceSide: number): Size {
  if (!isLarge([width, height], deviceSide)) return [width, height];
  const scale = Math.min(1, USUAL_SIDE / Math.sqrt(width * height), deviceSide / Math.max(width, height));
  return [Math.max(1, Math.floor(scale * width)), Math.max(1, Math.floor(scale * height))];
}

/** The camera of part of a picture, moved by some pixels. */
export function narrowed(
  viewpoint: Viewpoint,
  size: Size,
  { x, y, width, height }: Region,
  [dx, dy] = [0, 0],
): Viewpoint {
  const across = (size[0] - 2 * (x + dx)) / width - 1;
  const up = (size[1] - 2 * (y + dy)) / height - 1;
  const zoom = [size[0] / width, 0, 0, 0, 0, size[1] / height, 0, 0, 0, 0, 1, 0, across, up, 0, 1];
  return { ...viewpoint, projection: multiply(zoom, viewpoint.projection) };
}

export function tileOf({ viewpoint, size }: Pick<View, "viewpoint" | "size">, region?: Region): Tile {
  if (!region) return { x: 0, y: 0, width: size[0], height: size[1], size, viewpoint };
  return { ...region, size: [region.width, region.height], viewpoint: narrowed(viewpoint, size, region) };
}

/** Undefined if some pass needs the picture whole. `side` is the longest that is kept of a tile. */
export function cutsFor(view: View, passes: Pass[], deviceSide: number, side = USUAL_SIDE): Cut[] | undefined {
  const reaches = passes.map(({ reach, once }) => once ? 0 : typeof reach === "function" ? reach(view) : reach);
  const [width, height] = view.size;
  const unable = passes[reaches.indexOf(undefined)];
  if (unable) {
    if (Math.max(width, height) <= deviceSide) return undefined;
    const problem = `the picture is ${width}x${height}; this device's limit is ${deviceSide} a side`;
    throw new BacklotError("LIMIT_EXCEEDED", `${problem}, and the pass ${quote(unable.name)} cannot be drawn in tiles`);
  }
  const margin = aligned(reaches.reduce((sum: number, reach) => sum + reach!, 0));
  const step = aligned(Math.max(1, Math.min(side, deviceSide - 2 * margin - ALIGNMENT + 1)));
  const cuts: Cut[] = [];
  for (let y = 0; y < height; y += step) {
    for (let x = 0; x < width; x += step) {
      const around = (margin: number): Region => {
        const left = Math.max(0, x - margin);
        const bottom = Math.max(0, y - margin);
        const right = Math.min(width, x + step + margin);
        const top = Math.min(height, y + step + margin);
        return { x: left, y: bottom, width: right - left, height: top - bottom };
      };
      cuts.push({ tile: around(margin), own: around(0) });
    }
  }
  return cuts;
}

/**
 * A tile is drawn by moving the whole picture's viewport, so triangles are clipped and rounded as they are in the whole.
 * Where that would be larger than the device allows, it is a part around the tile, and `zoom` takes clip space there.
 */
export function viewportFor(picture: Size, tile: Region, largest: number): { viewport: Region; zoom: number[] } {
  const [across, up] = [[tile.x, tile.width], [tile.y, tile.height]].map(([start, length], axis) => {
    const whole = picture[axis];
    const side = Math.min(picture[axis], largest);
    const first = Math.max(0, Math.min(whole - side, start - (side - length >> 1)));
    return { from: first - start, side, scale: whole / side, shift: (whole - 2 * first) / side - 1 };
  });
  return {
    viewport: { x: across.from, y: up.from, width: across.side, height: up.side },
    zoom: [across.scale, up.scale, across.shift, up.shift],
  };
}
