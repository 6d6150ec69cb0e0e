// All the materials' maps in one texture, since a shader cannot choose among many.
import { type Drawable, type Gpu, type GpuTexture, type PassContext, quote } from "../../../../plugin.ts";
import { TO_BYTES } from "../shaders.ts";
import { mapsOf } from "./materials.ts";

/** Layers are at least this large where there is enough to fill them, so that there are few. */
const USUAL_SIDE = 4096;

interface Place {
  layer: number;
  /** Its corner and its size. */
  area: [number, number, number, number];
}

/** Lays pictures in rows, tallest first. Gives the size and number of layers that hold them. */
function pack(sources: GpuTexture[], places: Map<GpuTexture, Place>): { size: [number, number]; layers: number } {
  const side = sources.reduce((most, { descriptor }) => Math.max(most, ...descriptor.size), USUAL_SIDE);
  const size: [number, number] = [1, 1];
  let [x, y, rowHeight, layer] = [0, 0, 0, 0];
  for (const source of sources.toSorted((a, b) => b.descriptor.size[1] - a.descriptor.size[1])) {
    const [width, height] = source.descriptor.size;
    if (x + width > side) [x, y, rowHeight] = [0, y + rowHeight, 0];
    if (y + height > side) [x, y, rowHeight, layer] = [0, 0, 0, layer + 1];
    places.set(source, { layer, area: [x, y, width, height] });
    [x, rowHeight] = [x + width, Math.max(rowHeight, height)];
    [size[0], size[1]] = [Math.max(size[0], x), Math.max(size[1], y + height)];
  }
  return { size, layers: layer + 1 };
}

/** It is packed again only when the maps are others. */
export class Atlas {
  texture: GpuTexture | undefined;
  #sources = new Map<string, GpuTexture>();
  #places = new Map<GpuTexture, Place>();

  constructor(readonly gpu: Gpu) {}

  placeOf(handle: number, srgb: boolean): Place {
    return this.#places.get(this.#sources.get(`${handle} ${srgb}`)!)!;
  }

  async update({ texture, target, blit, view }: PassContext, drawables: readonly Drawable[]): Promise<void> {
    const sources = new Map<string, GpuTexture>(), colors = new Set<GpuTexture>();
    for (const { handle, srgb } of drawables.flatMap((d) => mapsOf(d).map((name) => d.material.map(name)!))) {
      const source = await texture(handle, srgb);
      sources.set(`${handle} ${srgb}`, source);
      if (srgb) colors.add(source);
    }
    const same = String([...sources.keys()]) === String([...this.#sources.keys()]) &&
      [...sources].every(([key, map]) => this.#sources.get(key) === map);
    if (same && this.texture) return;
    this.texture?.dispose();
    [this.texture, this.#sources, this.#places] = [undefined, sources, new Map()];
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
