// Keeps the coverage of each figure on the device for as long as it stays where it is. It runs on the render Worker.
import { Box, type Gpu, type GpuTexture, type Region } from "../../../../../plugin.ts";
import { type FigureLayer, pointIn } from "../layers.ts";
import { coverageOf } from "./coverage.ts";

/** A byte for each pixel of a part of the picture. */
export interface Stamp extends Region {
  texture: GpuTexture;
}

const KEPT_PIXELS = 2 ** 24;
const KEPT_STAMPS = 64;

export class Stamps {
  /** The one that was used longest ago is first. */
  readonly #kept = new Map<string, Stamp | undefined>();

  constructor(readonly gpu: Gpu) {}

  /** Of what lies within a region, if anything does. It is good until the next is asked for. */
  of(layer: FigureLayer, within: Region): Stamp | undefined {
    const key = JSON.stringify([layer.figure.id, layer.at, layer.anchor, layer.size, layer.angle, within]);
    const stamp = this.#kept.has(key) ? this.#kept.get(key) : this.#make(layer, within);
    this.#kept.delete(key);
    this.#makeRoom();
    this.#kept.set(key, stamp);
    return stamp;
  }

  #makeRoom(): void {
    let pixels = this.#kept.values().reduce((sum, stamp) => sum + (stamp ? stamp.width * stamp.height : 0), 0);
    for (const [key, stamp] of this.#kept) {
      if (pixels <= KEPT_PIXELS && this.#kept.size < KEPT_STAMPS) return;
      pixels -= stamp ? stamp.width * stamp.height : 0;
      stamp?.texture.dispose();
      this.#kept.delete(key);
    }
  }

  #make(layer: FigureLayer, within: Region): Stamp | undefined {
    const { curves, size: [, ownHeight] } = layer.figure;
    const scale = layer.size[1] / ownHeight || layer.size[0] / layer.figure.size[0];
    const placed = new Float64Array(curves.length);
    const box = new Box();
    for (let at = 0; at < curves.length; at += 2) {
      placed.set(pointIn(layer, [scale * curves[at], scale * curves[at + 1]]), at);
      box.addPoint(placed[at], placed[at + 1], 0);
    }
    const x = Math.max(within.x, Math.floor(box.min[0]));
    const y = Math.max(within.y, Math.floor(box.min[1]));
    const width = Math.min(within.x + within.width, Math.ceil(box.max[0])) - x;
    const height = Math.min(within.y + within.height, Math.ceil(box.max[1])) - y;
    if (!(width > 0 && height > 0)) return undefined;
    const texture = this.gpu.texture({ label: "text", size: [width, height], format: "r8" });
    texture.upload(coverageOf(placed.map((value, at) => value - (at % 2 ? y : x)), width, height));
    return { x, y, width, height, texture };
  }
}
