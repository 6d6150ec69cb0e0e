import { GL, gl } from "../../ffi/gl.ts";
import { BacklotError } from "../base/errors.ts";
import { fingerprintText } from "../base/hash.ts";
import type { Context } from "./context.ts";

/** GLSL ready for the driver, and a way to tell the driver's complaints in terms of the user's files. */
export interface StageSource {
  stage: "vertex" | "fragment" | "compute";
  text: string;
  explain(log: string): string;
}

type Upload = (program: number, location: number, count: number, data: Float32Array | Int32Array | Uint32Array) => void;

interface NumericType {
  components: number;
  array: typeof Float32Array | typeof Int32Array | typeof Uint32Array;
  upload: Upload;
}

/** A uniform that holds numbers. */
export interface NumericUniform {
  name: string;
  location: number;
  length: number;
  type: NumericType;
  /** What the source initialises it to, for a material that gives no value. */
  initial: ArrayLike<number>;
  /** Values belong to the program, not to a material, so this is what tells whether one must be sent. */
  current: ArrayLike<number>;
  /** Kept, since a new typed array costs more to pass to the driver than the call does. */
  staging?: Float32Array | Int32Array | Uint32Array;
}

/** A sampler uniform, on `length` texture units from `unit` on. */
export interface SamplerUniform {
  name: string;
  unit: number;
  length: number;
  shape: "flat" | "layered" | "volume";
  shadow: boolean;
}

export interface VertexInput {
  name: string;
  location: number;
  /** Whether the source gives its location. Otherwise the driver chose it, and it means nothing. */
  placed: boolean;
  components: number;
  integer: boolean;
}

const NUMERIC_TYPES = new Map<number, NumericType>();
for (const size of [1, 2, 3, 4] as const) {
  const kinds = [["FLOAT", "f", Float32Array], ["INT", "i", Int32Array], ["BOOL", "i", Int32Array], [
    "UNSIGNED_INT",
    "ui",
    Uint32Array,
  ]] as const;
  for (const [scalar, letters, array] of kinds) {
    const upload: Upload = (...args) => gl[`glProgramUniform${size}${letters}v`](...args);
    NUMERIC_TYPES.set(size === 1 ? GL[scalar] : GL[`${scalar}_VEC${size}`], { components: size, array, upload });
  }
  if (size === 1) continue;
  const upload: Upload = (program, at, count, data) =>
    gl[`glProgramUniformMatrix${size}fv`](program, at, count, 0, data);
  NUMERIC_TYPES.set(GL[`FLOAT_MAT${size}`], { components: size * size, array: Float32Array, upload });
}

const SAMPLER_TYPES: number[] = [
  GL.SAMPLER_2D,
  GL.SAMPLER_3D,
  GL.SAMPLER_2D_SHADOW,
  GL.SAMPLER_2D_ARRAY,
  GL.SAMPLER_2D_ARRAY_SHADOW,
  GL.SAMPLER_2D_MULTISAMPLE,
  GL.UNSIGNED_INT_SAMPLER_2D,
  GL.UNSIGNED_INT_SAMPLER_2D_MULTISAMPLE,
];
const IMAGE_TYPES: number[] = [GL.IMAGE_2D, GL.IMAGE_3D, GL.IMAGE_2D_ARRAY, GL.UNSIGNED_INT_IMAGE_2D];
const STAGES = { vertex: GL.VERTEX_SHADER, fragment: GL.FRAGMENT_SHADER, compute: GL.COMPUTE_SHADER };
const LOCATION_MACRO = /#\s*define\b.{0,200}\blocation\b/;
const MOST_LOG_BYTES = 16384;

function readString(fill: (capacity: number, length: Int32Array, text: Uint8Array) => void, capacity: number): string {
  const length = new Int32Array(1);
  const text = new Uint8Array(capacity);
  fill(capacity, length, text);
  return new TextDecoder().decode(text.subarray(0, length[0]));
}

function readInteger(fill: (value: Int32Array) => void): number {
  const value = new Int32Array(1);
  fill(value);
  return value[0];
}

function attach(program: number, { stage, text, explain }: StageSource): string | undefined {
  const shader = gl.glCreateShader(STAGES[stage]);
  const bytes = new TextEncoder().encode(text);
  const addresses = BigUint64Array.of(Deno.UnsafePointer.value(Deno.UnsafePointer.of(bytes)));
  gl.glShaderSource(shader, 1, addresses, Int32Array.of(bytes.length));
  gl.glCompileShader(shader);
  // Mentioning `bytes` here keeps it from being collected while only its address is held.
  const compiled = bytes.length > 0 && readInteger((value) => gl.glGetShaderiv(shader, GL.COMPILE_STATUS, value));
  const log = compiled ? undefined : readString((...args) => gl.glGetShaderInfoLog(shader, ...args), MOST_LOG_BYTES);
  gl.glAttachShader(program, shader);
  gl.glDeleteShader(shader); // It lives on until the program goes.
  return log === undefined ? undefined : explain(log);
}

function captureOutputs(program: number, outputs: readonly string[]): void {
  const text = new TextEncoder().encode(outputs.join("\0") + "\0");
  const address = Deno.UnsafePointer.value(Deno.UnsafePointer.of(text));
  const starts = [...text.keys()].filter((at) => at === 0 || text[at - 1] === 0).map((at) => address + BigInt(at));
  gl.glTransformFeedbackVaryings(program, outputs.length, BigUint64Array.from(starts), GL.INTERLEAVED_ATTRIBS);
  text.fill(0); // This keeps it from being collected while only its address is held.
}

/** A linked program and what reflection found in it. Only the thread that made it may draw with it. */
export class Program {
  readonly name: number;
  /** A digest of its source, by which draws are sorted. */
  readonly rank: number;
  readonly numbers: NumericUniform[] = [];
  readonly samplers: SamplerUniform[] = [];
  /** Image uniform names; each is bound at its index here. */
  readonly images: string[] = [];
  /** Storage block names; each is bound at its index here. */
  readonly buffers: string[] = [];
  readonly inputs: VertexInput[] = [];
  /** Equal for programs that can share a vertex array. */
  readonly inputLayout: string;
  readonly #context: Context;

  constructor(context: Context, readonly label: string, sources: StageSource[], feedback?: readonly string[]) {
    this.#context = context;
    this.rank = fingerprintText(sources.map(({ text }) => text).join());
    this.name = context.create("program", (cell) => cell[0] = gl.glCreateProgram());
    try {
      if (feedback) captureOutputs(this.name, feedback);
      this.#link(sources);
      this.#reflect(sources[0].text);
    } catch (error) {
      this.dispose();
      throw error;
    }
    this.inputLayout = JSON.stringify(this.inputs);
  }

  /** The names of the uniforms and storage blocks that it really uses. */
  get reads(): string[] {
    return [...[...this.numbers, ...this.samplers].map(({ name }) => name), ...this.images, ...this.buffers];
  }

  /** The bytes that transform feedback writes for each vertex. */
  get feedbackStride(): number {
    const outputs = [...this.#resources(GL.TRANSFORM_FEEDBACK_VARYING, [GL.TYPE, GL.ARRAY_SIZE])];
    return outputs.reduce((sum, [, type, length]) => sum + 4 * (NUMERIC_TYPES.get(type)?.components ?? 0) * length, 0);
  }

  /** Sends a value, padded with zeros or cut to the uniform's size. */
  upload(uniform: NumericUniform, values: ArrayLike<number>): void {
    const { type, length, location } = uniform;
    const data = uniform.staging ??= new type.array(type.components * length);
    for (let i = 0; i < data.length; i++) data[i] = i < values.length ? values[i] : 0;
    type.upload(this.name, location, length, data);
    uniform.current = values;
  }

  dispose(): void {
    this.#context.delete("program", this.name);
  }

  #refuse(problem: string): never {
    throw new BacklotError("SHADER_FAILED", `${this.label} ${problem}`);
  }

  #link(sources: StageSource[]): void {
    for (const source of sources) {
      const errors = attach(this.name, source);
      if (errors !== undefined) this.#refuse(`does not compile:\n${errors}`);
    }
    gl.glLinkProgram(this.name);
    if (readInteger((value) => gl.glGetProgramiv(this.name, GL.LINK_STATUS, value))) return;
    const log = readString((...args) => gl.glGetProgramInfoLog(this.name, ...args), MOST_LOG_BYTES).trim();
    const most = this.#context.limit(GL.MAX_TEXTURE_IMAGE_UNITS);
    if (/sampler/i.test(log)) this.#refuse(`uses too many textures: this device allows ${most} in a shader (${log})`);
    this.#refuse(`does not link: ${log}`);
  }

  *#resources(kind: number, properties: number[]): Generator<[string, ...number[]]> {
    const count = readInteger((value) => gl.glGetProgramInterfaceiv(this.name, kind, GL.ACTIVE_RESOURCES, value));
    for (let index = 0; index < count; index++) {
      const name = readString((...args) => gl.glGetProgramResourceName(this.name, kind, index, ...args), 256);
      const values = new Int32Array(properties.length);
      gl.glGetProgramResourceiv(
        this.name,
        kind,
        index,
        values.length,
        Uint32Array.from(properties),
        values.length,
        null,
        values,
      );
      yield [name.replace(/\[0\]$/, ""), ...values];
    }
  }

  #reflect(firstStage: string): void {
    let unit = 0;
    for (const [name, glType, length, location] of this.#resources(GL.UNIFORM, [GL.TYPE, GL.ARRAY_SIZE, GL.LOCATION])) {
      if (name.startsWith("gl_")) continue;
      if (location < 0) {
        this.#refuse(`has "${name}" in a uniform block, which nothing can fill. Declare it on its own.`);
      }
      const type = NUMERIC_TYPES.get(glType);
      if (type) {
        const initial = this.#readUniform(name, type, length);
        this.numbers.push({ name, location, length, type, initial, current: initial });
      } else if (SAMPLER_TYPES.includes(glType)) {
        const layered = glType === GL.SAMPLER_2D_ARRAY || glType === GL.SAMPLER_2D_ARRAY_SHADOW;
        const shadow = glType === GL.SAMPLER_2D_SHADOW || glType === GL.SAMPLER_2D_ARRAY_SHADOW;
        this.samplers.push({
          name,
          unit,
          length,
          shadow,
          shape: layered ? "layered" : glType === GL.SAMPLER_3D ? "volume" : "flat",
        });
        gl.glProgramUniform1iv(this.name, location, length, Int32Array.from({ length }, () => unit++));
      } else if (IMAGE_TYPES.includes(glType) && length === 1) {
        gl.glProgramUniform1iv(this.name, location, 1, Int32Array.of(this.images.push(name) - 1));
      } else this.#refuse(`has a uniform "${name}" of a type that is not supported (0x${glType.toString(16)})`);
    }
    for (const [name] of this.#resources(GL.SHADER_STORAGE_BLOCK, [GL.BUFFER_BINDING])) {
      gl.glShaderStorageBlockBinding(this.name, this.buffers.length, this.buffers.length);
      this.buffers.push(name);
    }
    for (const [name, glType, location] of this.#resources(GL.PROGRAM_INPUT, [GL.TYPE, GL.LOCATION])) {
      if (location < 0) continue;
      const type = NUMERIC_TYPES.get(glType);
      const layout = new RegExp(`\\blocation\\s*=[^;{]{0,200}\\b${RegExp.escape(name)}\\s*;`);
      const placed = layout.test(firstStage) || LOCATION_MACRO.test(firstStage);
      this.inputs.push({
        name,
        location,
        placed,
        components: type?.components ?? 0,
        integer: type?.array !== Float32Array,
      });
    }
  }

  #readUniform(name: string, { array, components }: NumericType, length: number): ArrayLike<number> {
    const values = new array(components * length);
    const read = array === Float32Array ? gl.glGetUniformfv : gl.glGetUniformiv;
    for (let i = 0; i < length; i++) {
      // An array's locations need not follow each other.
      const element = new TextEncoder().encode(length > 1 ? `${name}[${i}]\0` : `${name}\0`);
      read(this.name, gl.glGetUniformLocation(this.name, element), values.subarray(i * components));
    }
    return values;
  }
}
