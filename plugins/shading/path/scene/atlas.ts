// All the materials' maps in one texture, since a shader cannot choose among many.
import { type Drawable, type Gpu, type GpuTexture, type PassContext, quote } from "../../../../plugin.ts";
import { TO_BYTES } from "../shaders.ts";
import { type MapPlace, mapsOf } from "./materials.ts";

/** Layers are at least this large where there is enough to fill them, so that there are few. */
const USUAL_SIDE = 4096;

/** Lays pictures in rows, tallest first. Gives the size and number of layers that hold them. */
function pack(sources: GpuTexture[], places: Map<GpuTexture, MapPlace>): { size: [number, number]; layers: number } {
  const side = sources.reduce((most, { descriptor }) => Math.max(most, ...descriptor.size), USUAL_SIDE);
  const size: [number, number] = [1, 1];
  let x = 0;
  let y = 0;
  let rowHeight = 0;
  let layer = 0;
  for (const source of sources.toSorted((a, b) => b.descriptor.size[1] - a.descriptor.size[1])) {
    const [width, height] = source.descriptor.size;
    if (x + width > side) {
      x = 0;
      y = y + rowHeight;
      rowHeight = 0;
    }
    if (y + height > side) {
      x = 0;
      y = 0;
      rowHeight = 0;
      layer = layer + 1;
    }
    places.set(source, { layer, area: [x, y, width, height] });
    x = x + width;
    rowHeight = Math.max(rowHeight, height);
    [size[0], size[1]] = [Math.max(size[0], x), Math.max(size[1], y + height)];
  }
  return { size, layers: layer + 1 };
}

/** It is packed again only when the maps are others. */
export class Atlas {
  texture: GpuTexture | undefined;
  #sources = new Map<string, GpuTexture>();
  #places = new Map<GpuTexture, MapPlace>();

  constructor(readonly gpu: Gpu) {}

  placeOf(handle: number, srgb: boolean): MapPlace {
    return this.#places.get(this.#sources.get(`${handle} ${srgb}`)!)!;
  }

  async update({ texture, target, blit, view }: PassContext, drawables: readonly Drawable[]): Promise<void> {
    const sources = new Map<string, GpuTexture>();
    const colors = new Set<GpuTexture>();
    for (const { handle, srgb } of drawables.flatMap((d) => mapsOf(d).map((name) => d.material.map(name)!))) {
      const source = await texture(handle, srgb);
      sources.set(`${handle} ${srgb}`, source);
      if (srgb) colors.add(source);
    }
    const same = String([...sources.keys()]) === String([...this.#sources.keys()]) &&
      [...sources].every(([key, map]) => this.#sources.get(key) === map);
    if (same && this.texture) return;
    this.texture?.dispose();
    this.texture = undefined;
    this.#sources = sources;
    this.#places = new Map();
    const layout = pack([...new Set(sources.values())], this.#places);
    const atlas = this.texture = this.gpu.texture({ label: "path maps", format: "rgba8", ...layout });
    for (const [source, { layer, area: [x, y] }] of this.#places) {
      const { format, size, label } = source.descriptor;
      let bytes = source;
      if (format !== "rgba8" && format !== "srgb8") {
        view.warn(`the path tracer reads ${quote(label)} with 8 bits, from 0 to 1`);
        bytes = target({ size, format: "rgba8" });
        blit(TO_BYTES, bytes, { uSource: source }, { keywords: colors.has(source) ? ["SRGB"] : [] });
      }
      atlas.paste(bytes, [x, y], layer);
    }
  }
}
