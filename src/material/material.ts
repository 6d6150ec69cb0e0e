import type { Color } from "../base/color.ts";
import { about, BacklotError, checkArgument } from "../base/errors.ts";
import { finiteNumbers, type Matrix, sameNumbers } from "../base/math.ts";
import { checkChoice, quote, suggest } from "../base/names.ts";
import { Resource } from "../base/resource.ts";
import type { Sampling } from "../data/image.ts";
import {
  type MaterialState,
  PLACEMENT_SUFFIXES,
  type Property,
  type PropertyType,
  RENDER_MODES,
  type RenderMode,
  type TextureBinding,
} from "../data/material.ts";
import { colorFor } from "./properties.ts";
import { checkTextureOptions, resolveSampling, type TextureOptions } from "./sampling.ts";
import { Shader } from "./shader.ts";
import { StorageBuffer } from "./storage_buffer.ts";
import { Texture } from "./texture.ts";

/** Anything that `Material.set` takes. What it means follows from the property's type. */
export type PropertyValue =
  | number
  | boolean
  | Color
  | readonly (readonly number[])[]
  | Texture
  | readonly Texture[]
  | StorageBuffer
  | null;

/** A material's name and state. Keys that are not these are property values. */
export interface MaterialOptions extends Partial<MaterialState> {
  /** Names it in messages; the shader's name by default. */
  name?: string;
}

/** Everything about a material at one moment. It never changes. */
export interface MaterialSnapshot {
  /** The shader that the values are for. */
  readonly shader: Shader;
  /** Mode, sidedness and keywords. */
  readonly state: Readonly<MaterialState>;
  /** The properties that have been set. */
  readonly values: ReadonlyMap<string, readonly number[] | TextureBinding<Texture> | StorageBuffer>;
}

type Value = readonly number[] | TextureBinding<Texture> | StorageBuffer;

function isSame(a: Value | undefined, b: Value): boolean {
  if (b instanceof StorageBuffer) return a === b;
  if (!a || !("textures" in a) || !("textures" in b)) return !!a && sameNumbers(a as number[], b as number[]);
  return a.textures.length === b.textures.length && a.textures.every((texture, i) => texture === b.textures[i]) &&
    (Object.keys(a.sampling) as (keyof Sampling)[]).every((key) => a.sampling[key] === b.sampling[key]);
}

/**
 * One set of values for a shader. Setting one touches only this object; what changed travels with the next frame.
 *
 * ```ts
 * import { Standard } from "@backlot/backlot";
 *
 * const brass = new Material(Standard, { name: "brass", _Color: "#d9b55c", _Metallic: 1 });
 * brass.setFloat("_Smoothness", 0.8);
 * ```
 */
export class Material extends Resource {
  /** Names it in messages. */
  name: string;
  /** The shader that it holds values for. */
  readonly shader: Shader;
  /** What a format plugin learnt of it, for that plugin's use. Clones share it, and drawing ignores it. */
  extras: unknown;
  #state: Readonly<MaterialState> = { mode: "Opaque", doubleSided: false, keywords: [] };
  #values = new Map<string, Value>();
  #snapshot: MaterialSnapshot | undefined;

  /** Takes a name, state and property values in one object. */
  constructor(
    shader: Shader,
    options: MaterialOptions & Record<string, PropertyValue | readonly string[] | undefined> = {},
  ) {
    super();
    checkArgument(shader instanceof Shader, "a Material takes a Shader first, such as Standard or Unlit");
    const { name = shader.name, mode = "Opaque", doubleSided = false, keywords = [], ...values } = options;
    this.name = name;
    this.shader = shader;
    this.mode = mode;
    this.doubleSided = doubleSided;
    for (const keyword of keywords) this.enableKeyword(keyword);
    for (const [property, value] of Object.entries(values)) {
      if (value !== undefined) this.set(property, value as PropertyValue);
    }
  }

  /** How it treats alpha. */
  get mode(): RenderMode {
    return this.#state.mode;
  }
  set mode(mode: RenderMode) {
    checkChoice("a mode", mode, RENDER_MODES);
    if (mode !== this.mode) this.#setState({ mode });
  }

  /** Whether back faces are drawn. */
  get doubleSided(): boolean {
    return this.#state.doubleSided;
  }
  set doubleSided(doubleSided: boolean) {
    if (doubleSided !== this.doubleSided) this.#setState({ doubleSided });
  }

  /** Defines one of the shader's keywords. */
  enableKeyword(keyword: string): this {
    if (!this.isKeywordEnabled(keyword)) this.#setState({ keywords: [...this.#state.keywords, keyword].sort() });
    return this;
  }

  /** Undefines one of the shader's keywords. */
  disableKeyword(keyword: string): this {
    if (this.isKeywordEnabled(keyword)) {
      this.#setState({ keywords: this.#state.keywords.filter((on) => on !== keyword) });
    }
    return this;
  }

  /** Whether one of the shader's keywords is defined. */
  isKeywordEnabled(keyword: string): boolean {
    const { keywords } = this.shader.data;
    if (!keywords.includes(keyword)) this.#refuse(`has no keyword ${quote(keyword)}. ${suggest(keyword, keywords)}`);
    return this.#state.keywords.includes(keyword);
  }

  /** Whether the shader has this property. */
  hasProperty(name: string): boolean {
    return Object.hasOwn(this.shader.properties, name);
  }

  /** Sets a property of any type; null returns it to its default. */
  set(name: string, value: PropertyValue): this {
    const { type } = this.#property(name);
    if (value === null) return this.#store(name, undefined);
    const meant = type === "vector" && typeof value === "string" ? "color" : type;
    return this[`set${capitalized(meant)}`](name, (typeof value === "boolean" ? Number(value) : value) as never);
  }

  /** Sets a `float`. */
  setFloat(name: string, value: number): this {
    return this.#setNumbers(name, "float", [value]);
  }

  /** Sets an `int`, `uint` or `bool`. */
  setInt(name: string, value: number): this {
    return this.#setNumbers(name, "int", [value]);
  }

  /** Sets a `vec2`, `vec3` or `vec4`. */
  setVector(name: string, value: ArrayLike<number>): this {
    return this.#setNumbers(name, "vector", value);
  }

  /** Sets a colour, a `vec3` or a `vec4`. */
  setColor(name: string, color: Color): this {
    const { components } = this.#property(name, "color");
    let values: readonly number[];
    try {
      values = colorFor(this.shader.data.kind, color);
    } catch (error) {
      throw about(this.#label(name), error, "INVALID_ARGUMENT");
    }
    return this.#setNumbers(name, "color", values.slice(0, components));
  }

  /** Sets a matrix, in column-major order. */
  setMatrix(name: string, value: ArrayLike<number>): this {
    return this.#setNumbers(name, "matrix", value);
  }

  /** Sets a `float[]`. Elements past those given are zero. */
  setFloatArray(name: string, values: ArrayLike<number>): this {
    return this.#setNumbers(name, "floatArray", values);
  }

  /** Sets an `int[]`. Elements past those given are zero. */
  setIntArray(name: string, values: ArrayLike<number>): this {
    return this.#setNumbers(name, "intArray", values);
  }

  /** Sets an array of vectors. Elements past those given are zero. */
  setVectorArray(name: string, values: readonly ArrayLike<number>[]): this {
    return this.#setNumbers(name, "vectorArray", this.#flatten(name, "vectorArray", values));
  }

  /** Sets an array of matrices. Elements past those given are zero. */
  setMatrixArray(name: string, values: readonly ArrayLike<number>[]): this {
    return this.#setNumbers(name, "matrixArray", this.#flatten(name, "matrixArray", values));
  }

  /** Sets a texture, or removes it with null. Placement that is not given stays as it was. */
  setTexture(name: string, texture: Texture | null, options: TextureOptions = {}): this {
    return this.#setTextures(name, "texture", texture === null ? [] : [texture], options);
  }

  /** Sets the layers of a `sampler2DArray`, which are scaled to the largest, or the elements of a `sampler2D[]`. */
  setTextureArray(name: string, textures: readonly Texture[], options: TextureOptions = {}): this {
    return this.#setTextures(name, "textureArray", textures, options);
  }

  /** Sets a storage block, by the block's name. */
  setBuffer(name: string, buffer: StorageBuffer | null): this {
    this.#property(name, "buffer");
    if (buffer !== null && !(buffer instanceof StorageBuffer)) this.#refuse(`takes a StorageBuffer in ${quote(name)}`);
    return this.#store(name, buffer ?? undefined);
  }

  /** Reads a storage block's buffer, or null if none is set. */
  getBuffer(name: string): StorageBuffer | null {
    this.#property(name, "buffer");
    return this.#values.get(name) as StorageBuffer | undefined ?? null;
  }

  /** Reads a `float`. */
  getFloat(name: string): number {
    return this.#getNumbers(name, "float")[0];
  }

  /** Reads an `int`. */
  getInt(name: string): number {
    return this.#getNumbers(name, "int")[0];
  }

  /** Reads a vector. */
  getVector(name: string): number[] {
    return this.#getNumbers(name, "vector");
  }

  /** Reads a colour, as the numbers that the shader receives. */
  getColor(name: string): number[] {
    return this.#getNumbers(name, "color");
  }

  /** Reads a matrix. */
  getMatrix(name: string): Matrix {
    return this.#getNumbers(name, "matrix");
  }

  /** Reads a `float[]`. */
  getFloatArray(name: string): number[] {
    return this.#getNumbers(name, "floatArray");
  }

  /** Reads an `int[]`. */
  getIntArray(name: string): number[] {
    return this.#getNumbers(name, "intArray");
  }

  /** Reads an array of vectors. */
  getVectorArray(name: string): number[][] {
    return this.#getElements(name, "vectorArray");
  }

  /** Reads an array of matrices. */
  getMatrixArray(name: string): Matrix[] {
    return this.#getElements(name, "matrixArray");
  }

  /** Reads a texture, or null if none is set. */
  getTexture(name: string): Texture | null {
    return this.#getTextures(name, "texture")[0] ?? null;
  }

  /** Reads the layers of a texture array. */
  getTextureArray(name: string): Texture[] {
    return this.#getTextures(name, "textureArray");
  }

  /** A new material with the same values, which then changes apart from this one. Textures are shared. */
  clone(name: string = this.name): Material {
    return Object.assign(new Material(this.shader, { name }), { extras: this.extras }).restore(this.snapshot());
  }

  /** Its present values and state. The same object comes back until something changes. */
  snapshot(): MaterialSnapshot {
    return this.#snapshot ??= Object.freeze({ shader: this.shader, state: this.#state, values: new Map(this.#values) });
  }

  /** Returns to a snapshot of any material with the same shader. */
  restore(snapshot: MaterialSnapshot): this {
    if (snapshot.shader !== this.shader) {
      this.#refuse(`cannot restore a snapshot of shader ${quote(snapshot.shader.name)}`);
    }
    this.#state = snapshot.state;
    this.#values = new Map(snapshot.values);
    this.#snapshot = snapshot;
    return this;
  }

  #refuse(problem: string): never {
    throw new BacklotError("INVALID_ARGUMENT", `Material ${quote(this.name)} ${problem}`);
  }

  #property(name: string, usedAs?: PropertyType): Property {
    const { properties } = this.shader;
    if (!this.hasProperty(name)) {
      this.#refuse(`has no property ${quote(name)}. ${suggest(name, Object.keys(properties))}`);
    }
    const { type, components } = properties[name];
    const interchangeable = components >= 3 && [type, usedAs].every((one) => one === "color" || one === "vector");
    if (usedAs && usedAs !== type && !interchangeable) {
      this.#refuse(`has ${quote(name)} as a ${type}, not a ${usedAs}. Use set${capitalized(type)}.`);
    }
    return properties[name];
  }

  #label(name: string): string {
    return `${quote(name)} of Material ${quote(this.name)}`;
  }

  #flatten(name: string, type: PropertyType, elements: readonly ArrayLike<number>[]): number[] {
    const { components } = this.#property(name, type);
    checkArgument(Array.isArray(elements), `${this.#label(name)} takes a list`);
    return elements.flatMap((element) => finiteNumbers(`each element of ${this.#label(name)}`, element, components));
  }

  #setNumbers(name: string, type: PropertyType, given: ArrayLike<number>): this {
    const { components, length = Infinity } = this.#property(name, type);
    const values = finiteNumbers(this.#label(name), given, type.endsWith("Array") ? undefined : components);
    if (values.length > length * components) this.#refuse(`has room for ${length} elements in ${quote(name)}`);
    if (type.startsWith("int") && !values.every(Number.isInteger)) {
      this.#refuse(`takes whole numbers in ${quote(name)}`);
    }
    return this.#store(name, values.length > 0 ? Object.freeze(values) : undefined);
  }

  #setTextures(name: string, type: PropertyType, textures: readonly Texture[], options: TextureOptions): this {
    const { length = Infinity } = this.#property(name, type);
    const valid = Array.isArray(textures) && textures.every((texture) => texture instanceof Texture);
    if (!valid) this.#refuse(`takes Texture objects in ${quote(name)}, such as Texture.fromFile(path) gives`);
    if (textures.length > length) this.#refuse(`has room for ${length} textures in ${quote(name)}`);
    checkTextureOptions(options);
    const sampling = resolveSampling(options);
    const { tiling, offset, rotation, uv } = options;
    if (tiling || offset) {
      const [tilingU, tilingV, offsetU, offsetV] = this.getVector(name + PLACEMENT_SUFFIXES.tilingOffset);
      this.setVector(name + PLACEMENT_SUFFIXES.tilingOffset, [
        ...tiling ?? [tilingU, tilingV],
        ...offset ?? [offsetU, offsetV],
      ]);
    }
    if (rotation !== undefined) this.setFloat(name + PLACEMENT_SUFFIXES.rotation, rotation);
    if (uv !== undefined) this.setInt(name + PLACEMENT_SUFFIXES.uvSet, uv);
    return this.#store(name, textures.length > 0 ? Object.freeze({ textures: [...textures], sampling }) : undefined);
  }

  #getNumbers(name: string, type: PropertyType): number[] {
    const { default: fallback, components } = this.#property(name, type);
    const values = this.#values.get(name) as readonly number[] | undefined ?? fallback;
    return values ? [...values] : Array(type.endsWith("Array") ? 0 : components).fill(0);
  }

  #getElements(name: string, type: PropertyType): number[][] {
    const values = this.#getNumbers(name, type);
    const { components } = this.#property(name);
    return Array.from(
      { length: values.length / components },
      (_, i) => values.slice(i * components, (i + 1) * components),
    );
  }

  #getTextures(name: string, type: PropertyType): Texture[] {
    this.#property(name, type);
    return [...(this.#values.get(name) as TextureBinding<Texture> | undefined)?.textures ?? []];
  }

  #store(name: string, value: Value | undefined): this {
    if (value ? isSame(this.#values.get(name), value) : !this.#values.has(name)) return this;
    if (value) this.#values.set(name, value);
    else this.#values.delete(name);
    this.#snapshot = undefined;
    return this;
  }

  #setState(change: Partial<MaterialState>): void {
    this.#state = Object.freeze({ ...this.#state, ...change });
    this.#snapshot = undefined;
  }
}

function capitalized<Word extends string>(word: Word): Capitalize<Word> {
  return word[0].toUpperCase() + word.slice(1) as Capitalize<Word>;
}
