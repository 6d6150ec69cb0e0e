// Gives a program's uniforms, samplers and storage blocks their values, sending only what differs from last time.
import { GL, gl } from "../../../../ffi/gl.ts";
import { BacklotError } from "../../../base/errors.ts";
import { sameNumbers } from "../../../base/math.ts";
import { quote } from "../../../base/names.ts";
import type { Sampling } from "../../../data/image.ts";
import { BUILT_IN_UNIFORMS, type Property, type TextureBinding } from "../../../data/material.ts";
import { GlBuffer } from "../../../gpu/buffer.ts";
import type { Context } from "../../../gpu/context.ts";
import type { Pipeline } from "../../../gpu/pipeline.ts";
import type { NumericUniform, Program, SamplerUniform } from "../../../gpu/program.ts";
import { Samplers } from "../../../gpu/samplers.ts";
import { GlTexture } from "../../../gpu/texture.ts";
import type { DrawableValue, UniformValue } from "../../../plugin/graph.ts";
import type { MaterialRecord } from "../objects/material.ts";
import type { Store } from "../objects/store.ts";
import type { TextureForms, TextureRecord } from "../objects/textures.ts";

/** A value from a pass or from the core. A loader's buffer is known only by its name. */
export type Lookup = (name: string) => UniformValue | DrawableValue | { bufferName: number } | undefined;

/** Who is asking: a material, or a pass's shader, which has defaults but no values of its own. */
export type Values =
  & Pick<MaterialRecord, "name" | "shader">
  & Partial<Pick<MaterialRecord, "numbers" | "textures" | "buffers">>;

const isNumbers = (value: unknown): value is ArrayLike<number> => Array.isArray(value) || ArrayBuffer.isView(value);

function defaultSampling({ descriptor: { mipmaps } }: GlTexture): Sampling {
  return { wrapU: "clamp", wrapV: "clamp", magnify: "linear", minify: "linear", mipmaps: mipmaps ? "linear" : "none" };
}

/** Any other way of reading makes a texture of integers incomplete, and it then reads as zeros. */
function unfiltered({ descriptor: { mipmaps } }: GlTexture): Partial<Sampling> {
  return { magnify: "nearest", minify: "nearest", mipmaps: mipmaps ? "nearest" : "none" };
}

export class Binder {
  uploads = 0;
  readonly #pipeline: Pipeline;
  readonly #store: Store;
  readonly #forms: TextureForms;
  readonly #samplers: Samplers;
  readonly #anisotropic: boolean;
  /** A material's binding says all that decides its sampler, and is replaced and never changed. */
  readonly #known = new WeakMap<TextureBinding<number>, number>();

  constructor(context: Context, pipeline: Pipeline, store: Store, forms: TextureForms) {
    this.#pipeline = pipeline;
    this.#store = store;
    this.#forms = forms;
    this.#samplers = new Samplers(context);
    this.#anisotropic = context.anisotropic;
  }

  /** A value comes from the material, else from `lookup`, else from the shader's defaults. */
  bind(program: Program, values: Values, lookup: Lookup): void {
    this.#pipeline.useProgram(program);
    for (const uniform of program.numbers) {
      const value = values.numbers?.get(uniform.name) ?? lookup(uniform.name) ?? this.#fallback(uniform.name, values) ??
        uniform.initial;
      this.#setNumbers(program, uniform, value);
    }
    for (const sampler of program.samplers) this.#bindSampler(program, sampler, values, lookup);
    program.images.forEach((name, unit) => {
      const texture = lookup(name);
      if (texture instanceof GlTexture) return this.#pipeline.useImage(unit, texture);
      throw new BacklotError("SHADER_FAILED", `${program.label} takes a pass's texture in ${quote(name)}`);
    });
    program.buffers.forEach((name, index) => {
      const own = values.buffers?.get(name);
      const value = own ? this.#store.get<GlBuffer>(own) : lookup(name);
      const buffer = value instanceof GlBuffer
        ? value.name
        : (value as { bufferName?: number } | undefined)?.bufferName;
      if (!buffer) {
        throw new BacklotError(
          "SHADER_FAILED",
          `${program.label} reads the buffer ${quote(name)}, which nothing has set`,
        );
      }
      gl.glBindBufferBase(GL.SHADER_STORAGE_BUFFER, index, buffer);
    });
  }

  #setNumbers(program: Program, uniform: NumericUniform, value: unknown): void {
    if (value === uniform.current) return;
    const numbers = typeof value === "number" ? [value] : value;
    if (!isNumbers(numbers)) {
      throw new BacklotError("SHADER_FAILED", `${program.label} takes numbers in ${quote(uniform.name)}`);
    }
    if (sameNumbers(numbers, uniform.current)) return;
    program.upload(uniform, numbers);
    this.uploads++;
  }

  #fallback(name: string, { name: material, shader }: Values): Property["default"] {
    const property = shader.properties[name];
    if (!property?.required) return property?.default;
    const matrices = BUILT_IN_UNIFORMS.filter((uniform) => /Model|View|Projection/.test(uniform)).join(", ");
    const hint = property.type === "matrix" ? `The renderer sets ${matrices}.` : "";
    const problem = `${quote(material)} reads ${quote(name)}, which nothing has set.`;
    throw new BacklotError(
      "SHADER_FAILED",
      `${problem} ${property.required === true ? hint : property.required}`.trim(),
    );
  }

  #bindSampler(
    program: Program,
    { name, unit, length, shape, shadow }: SamplerUniform,
    values: Values,
    lookup: Lookup,
  ): void {
    const layered = shape === "layered";
    const binding = values.textures?.get(name);
    const given = binding ? undefined : lookup(name);
    for (let element = 0; element < length; element++) {
      let texture: GlTexture;
      let sampling: Partial<Sampling> | undefined;
      if (binding && element < binding.textures.length) {
        const handles = layered ? binding.textures : [binding.textures[element]];
        const form = {
          srgb: values.shader.properties[name].srgb ?? false,
          flipped: values.shader.kind !== "surface",
          layered,
        };
        texture = this.#forms.get(handles.map((handle) => this.#store.get<TextureRecord>(handle)), form);
        sampling = binding.sampling;
      } else if (given !== undefined) {
        ({ texture, sampling } = (given instanceof GlTexture ? { texture: given } : given) as {
          texture: GlTexture;
          sampling?: Sampling;
        });
        if (!(texture instanceof GlTexture)) {
          throw new BacklotError("SHADER_FAILED", `${program.label} takes a texture in ${quote(name)}`);
        }
      } else texture = this.#forms.solid((binding ? undefined : this.#fallback(name, values)) ?? [0, 0, 0, 0], shape);
      const { volume, layers, label } = texture.descriptor;
      const actual = volume ? "volume" : layers ? "layered" : "flat";
      if (actual !== shape) {
        throw new BacklotError(
          "SHADER_FAILED",
          `${program.label} takes a ${shape} texture in ${quote(name)}, and ${quote(label)} is ${actual}`,
        );
      }
      const make = (): number =>
        this.#samplers.get({
          ...defaultSampling(texture),
          ...sampling,
          ...texture.isInteger && unfiltered(texture),
          ...volume && { mipmaps: "none" as const },
          compare: shadow,
          anisotropic: this.#anisotropic && !!binding,
        });
      const own = binding && sampling === binding.sampling;
      this.#pipeline.useTexture(unit + element, texture, own ? this.#known.getOrInsertComputed(binding, make) : make());
    }
  }
}
