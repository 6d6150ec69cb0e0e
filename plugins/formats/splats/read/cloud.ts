// Gathers splats, whatever their format, into the texture that draw/project.glsl reads.
import { type AssetData, type AssetNode, BacklotError, Box, invalid, type LoadContext } from "../../../../plugin.ts";
import { allocate } from "../../mesh_tools/mod.ts";
import { type Manner, SPLAT_SHADER } from "../shader.ts";
import { bodyOf } from "./body.ts";
import { isWithinHaze } from "./enclosure.ts";
import { meshFor } from "./mesh.ts";
import type { Sample } from "./samples.ts";

/** The constant spherical harmonic. */
export const HARMONIC_0 = 0.5 / Math.sqrt(Math.PI);
export const HIGHEST_DEGREE = 3;

/** A volume may be 2048 texels along each side, and a splat takes up to eight. These two are also in the GLSL. */
const ROW = 256;
const ROWS = 64;
const MOST_SPLATS = ROW * ROWS * 2048;
const MOST_SAMPLES = 8192;
/** Its square is still a float. */
const LARGEST = 1e15;
/** Where each value lies among a splat's floats. */
const AT = { position: 0, opacity: 3, rotation: 4, scale: 8, color: 12, step: 15, harmonics: 16 };

/** How many harmonics there are above the constant one. */
export const harmonicsIn = (degree: number): number => (degree + 1) ** 2 - 1;
export const sigmoid = (logit: number): number => 1 / (1 + Math.exp(-logit));

/** One splat, which a reader fills again and again. */
export class Splat {
  readonly position = new Float64Array(3);
  /** Standard deviations along its own axes. */
  readonly scale = new Float64Array(3);
  /** w, x, y and z, of any length. */
  readonly rotation = new Float64Array(4);
  /** What the constant harmonic gives, with 1 as white. */
  readonly color = new Float64Array(3);
  opacity = 1;

  /** From the three smallest parts of a unit quaternion, in order, and the place of the other. */
  setRotation(largest: number, a: number, b: number, c: number): void {
    this.rotation[largest] = Math.sqrt(Math.max(0, 1 - a * a - b * b - c * c));
    this.rotation[largest > 0 ? 0 : 1] = a;
    this.rotation[largest > 1 ? 1 : 2] = b;
    this.rotation[largest > 2 ? 2 : 3] = c;
  }
}

/** Refuses a count that only a file made to exhaust memory would pack so tightly. */
export function checkPacking(count: number, bytes: number): void {
  if (count <= 1e5 + 4 * bytes) return;
  throw new BacklotError("LIMIT_EXCEEDED", `it claims ${count} splats in only ${bytes} bytes`);
}

export class Cloud {
  readonly manners = new Set<Manner>();
  readonly count: number;
  readonly degree: number;
  readonly #context: LoadContext;
  readonly #stride: number;
  readonly #data: Float32Array;
  #damaged = 0;

  constructor(count: number, degree: number, context: LoadContext) {
    if (!Number.isSafeInteger(count) || count <= 0) {
      invalid(count === 0 ? "it has no splats" : "its count of splats is not valid");
    }
    if (count > MOST_SPLATS) {
      throw new BacklotError("LIMIT_EXCEEDED", `it has ${count} splats; the most is ${MOST_SPLATS}`);
    }
    if (degree > HIGHEST_DEGREE) context.warn(`ignoring spherical harmonics above degree ${HIGHEST_DEGREE}`);
    this.count = count;
    this.degree = Math.min(degree, HIGHEST_DEGREE);
    this.#context = context;
    this.#stride = AT.harmonics + 4 * Math.ceil(harmonicsIn(this.degree) / 4);
    const { width, height, depth } = this.#size;
    this.#data = allocate(Float32Array, 4 * width * height * depth, context);
  }

  get #size(): { width: number; height: number; depth: number } {
    const rows = Math.ceil(this.count / ROW);
    return { width: ROW * this.#stride / 4, height: Math.min(rows, ROWS), depth: Math.ceil(rows / ROWS) };
  }

  /** Training leaves a few splats that are not finite. They stay clear. */
  set(index: number, { position, scale, rotation: q, color, opacity }: Splat): void {
    const data = this.#data;
    const at = index * this.#stride;
    const length = Math.sqrt(q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3]);
    let total = length + Math.abs(opacity);
    for (let i = 0; i < 3; i++) total += Math.abs(position[i]) + Math.abs(scale[i]) + Math.abs(color[i]);
    if (!(total < LARGEST)) {
      this.#damaged++;
      return;
    }
    for (let i = 0; i < 3; i++) {
      data[at + AT.position + i] = position[i];
      data[at + AT.rotation + i] = length > 0 ? q[i + 1] / length : 0;
      data[at + AT.scale + i] = Math.abs(scale[i]);
      data[at + AT.color + i] = color[i];
    }
    data[at + AT.rotation + 3] = length > 0 ? q[0] / length : 1;
    data[at + AT.opacity] = Math.min(opacity, 1);
  }

  /** Takes red, green and blue for each harmonic. They become three bytes in a float, in steps of the splat's own. */
  setHarmonics(index: number, weights: Float64Array): void {
    const data = this.#data;
    const at = index * this.#stride;
    const count = harmonicsIn(this.degree);
    let largest = 0;
    for (let i = 0; i < 3 * count; i++) largest = Math.max(largest, Math.abs(weights[i]));
    if (!(largest > 1 / LARGEST && largest < LARGEST)) return;
    const steps = 127 / largest;
    data[at + AT.step] = largest / 127;
    for (let i = 0; i < count; i++) {
      data[at + AT.harmonics + i] = weights[3 * i] * steps + 128.5 | weights[3 * i + 1] * steps + 128.5 << 8 |
        weights[3 * i + 2] * steps + 128.5 << 16;
    }
  }

  /** Some of the splats that show, spread evenly through the file, and the box around all of them. */
  #survey(): { samples: Sample[]; min: number[]; max: number[] } {
    const data = this.#data;
    const stride = this.#stride;
    const min = [Infinity, Infinity, Infinity];
    const max = [-Infinity, -Infinity, -Infinity];
    const shown = new Uint32Array(this.count);
    let count = 0;
    for (let index = 0, at = 0; index < this.count; index++, at += stride) {
      if (!(data[at + AT.opacity] >= 1 / 255)) continue;
      shown[count++] = index;
      const reach = 3 * Math.max(data[at + AT.scale], data[at + AT.scale + 1], data[at + AT.scale + 2]);
      for (let i = 0; i < 3; i++) {
        min[i] = Math.min(min[i], data[at + i] - reach);
        max[i] = Math.max(max[i], data[at + i] + reach);
      }
    }
    const length = Math.min(count, MOST_SAMPLES);
    const samples = Array.from({ length }, (_, i): Sample => {
      const at = stride * shown[Math.floor(i * count / length)];
      const [small, middle, large] = data.slice(at + AT.scale, at + AT.scale + 3).sort();
      return {
        position: [...data.subarray(at, at + 3)],
        opacity: data[at + AT.opacity],
        scales: [small, middle, large],
      };
    });
    return { samples, min, max };
  }

  /** `up` may be a function of the splats of its body. */
  toAsset(up: AssetData["up"] | ((body: Sample[]) => AssetData["up"]), placing: AssetNode = {}): AssetData {
    const { samples, min, max } = this.#survey();
    if (samples.length === 0) invalid("none of its splats is both finite and opaque enough to show");
    if (this.#damaged > 0) this.#context.warn(`leaving out ${this.#damaged} splats whose numbers are not finite`);
    const name = "splats";
    const voxels = { ...this.#size, data: this.#data };
    const body = bodyOf(samples);
    if (this.#context.options.guessUp && !body.isEnclosed && isWithinHaze(samples)) {
      this.#context.warn(
        "it seems to be a place with no one subject. To look from within it, give `eye` and `target`.",
      );
    }
    const mesh = meshFor(body.samples, min, max, this.count / samples.length);
    const { center, size } = Box.around(mesh.outline!);
    const subject = [...center, body.isEnclosed ? Math.hypot(...size) / 2 : 0];
    return {
      up: typeof up === "function" ? up(body.samples) : up,
      nodes: [{ ...placing, name, parts: [{ mesh: 0, material: 0 }] }],
      meshes: [{ name, ...mesh }],
      materials: [{
        name,
        shader: SPLAT_SHADER,
        mode: "Transparent",
        keywords: [...this.manners],
        values: { _Count: this.count, _Degree: this.degree, _Enclosed: subject },
        textures: { _Splats: { image: 0 } },
      }],
      images: [{ name, srgb: false, make: () => Promise.resolve(voxels) }],
    };
  }
}
