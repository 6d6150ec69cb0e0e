import { basename } from "node:path";
import { BacklotError, checkArgument } from "../base/errors.ts";
import { absolutePath, readText } from "../base/files.ts";
import { quote } from "../base/names.ts";
import type { Deferrable, Property, ShaderData } from "../data/material.ts";
import { declaredUniforms, includedFiles } from "./glsl.ts";
import { type PropertyOptions, resolveProperties } from "./properties.ts";

/**
 * A shader's source, as text or as paths. Give `surface` to be lit, shadowed, instanced and tone-mapped like the
 * built-in shaders; `vertex` and `fragment` for plain GLSL that is drawn as written; or `fragment` alone to cover the
 * picture.
 */
export interface ShaderOptions<Source = string> {
  /** Names it in messages and presets. */
  name?: string;
  /** Defines `void surface(inout Surface s)`. */
  surface?: Source;
  /** Goes with `surface`, and defines `void displace(inout Vertex v)`. */
  displace?: Source;
  /** A whole vertex shader. */
  vertex?: Source;
  /** A whole fragment shader. */
  fragment?: Source;
  /** A whole compute shader, for `renderer.compute`. */
  compute?: Source;
  /** Goes with `vertex` alone, for `renderer.transformFeedback`: the outputs to keep, which are interleaved. */
  feedback?: readonly string[];
  /** The text of each file that `#include "name"` may ask for. */
  includes?: Record<string, string>;
  /** Types and defaults. A uniform that the source declares is a property even if it is not listed. */
  properties?: Record<string, PropertyOptions>;
  /** Names that a material may define, each combination being compiled once. */
  keywords?: readonly string[];
  /** Lets software rendering run `surface` once per pixel, which is faster for small triangles. */
  deferrable?: Deferrable;
}

export const SHADER_STAGES = ["surface", "displace", "vertex", "fragment", "compute"] as const;
export type ShaderStage = (typeof SHADER_STAGES)[number];

const origins = new WeakMap<Shader, ShaderOptions>();

/** The options, with absolute paths, of a shader that was read from files. */
export function originOf(shader: Shader): ShaderOptions | undefined {
  return origins.get(shader);
}

/** By the options that are given, in the order of SHADER_STAGES. */
const KINDS: Record<string, ShaderData["kind"]> = {
  "surface": "surface",
  "surface displace": "surface",
  "vertex fragment": "plain",
  "fragment": "screen",
  "compute": "compute",
  "vertex feedback": "feedback",
};

function kindOf(options: ShaderOptions): ShaderData["kind"] {
  const kind = KINDS[[...SHADER_STAGES, "feedback" as const].filter((key) => options[key] !== undefined).join(" ")];
  const choices = Object.keys(KINDS).map((keys) => `{ ${keys.replace(" ", ", ")} }`);
  checkArgument(kind, `a Shader takes one of ${choices.join(", ")}`);
  return kind;
}

/** Builds a shader whose stages are keys into some store of files, following their includes. */
function describe(name: string, options: ShaderOptions, read: (file: string) => string): ShaderData {
  const kind = kindOf(options);
  const files: Record<string, string> = {};
  const collect = (file: string): void => {
    if (Object.hasOwn(files, file)) return;
    files[file] = read(file);
    includedFiles(files[file], file).forEach(collect);
  };
  const fragment = (options.fragment ?? options.surface ?? options.compute ?? options.vertex)!;
  const vertex = kind === "feedback" ? undefined : options.vertex ?? options.displace;
  if (vertex !== undefined) collect(vertex);
  collect(fragment);

  const { keywords = [], properties = {}, feedback } = options;
  for (const word of [...keywords, ...Object.values(properties).flatMap(({ keyword }) => keyword ?? [])]) {
    checkArgument(/^[A-Za-z_]\w*$/.test(word), `${quote(word)} cannot be a keyword: it is not a GLSL name`);
  }
  const declared = declaredUniforms(Object.values(files).join("\n"));
  return {
    name,
    kind,
    vertex,
    fragment,
    feedback,
    files,
    keywords,
    ...options.deferrable && { deferrable: options.deferrable },
    properties: resolveProperties(kind, declared, properties),
  };
}

function describeText(options: ShaderOptions): ShaderData {
  const name = options.name ?? "shader";
  const texts = new Map(Object.entries(options.includes ?? {}));
  const stages: ShaderOptions = {};
  for (const stage of SHADER_STAGES) {
    const text = options[stage];
    if (text === undefined) continue;
    checkArgument(typeof text === "string", `\`${stage}\` takes GLSL text. For paths, use Shader.fromFiles.`);
    texts.set(stages[stage] = `${name.replaceAll("/", "-")}.${stage}`, text);
  }
  return describe(name, { ...options, ...stages }, (file) => {
    if (texts.has(file)) return texts.get(file)!;
    throw new BacklotError(
      "NOT_FOUND",
      `shader ${quote(name)} includes ${quote(file)}, which is not in its \`includes\``,
    );
  });
}

/**
 * GLSL source, keywords and property defaults. It never changes; a `Material` holds the values.
 *
 * ```ts
 * const stripes = new Shader({
 *   surface: "void surface(inout Surface s) { s.color = _Color * step(0.5, fract(8.0 * s.uv.x)); }",
 *   properties: { _Color: { type: "color", default: "tomato" } },
 * });
 * ```
 */
export class Shader {
  /** All of it as plain data, which is how a format plugin hands one over. */
  readonly data: ShaderData;

  /** Reads no file and makes no GL call. Mistakes in the GLSL reject the first frame that uses it. */
  constructor(options: ShaderOptions | ShaderData) {
    this.data = "files" in options ? options : describeText(options);
  }

  /** Reads the source, and whatever it includes, from files. Errors then name those files. */
  static fromFiles(options: ShaderOptions<string | URL>): Shader {
    const located = { ...options } as ShaderOptions;
    for (const stage of SHADER_STAGES) if (options[stage] !== undefined) located[stage] = absolutePath(options[stage]);
    const name = options.name ??
      basename(located.fragment ?? located.surface ?? located.compute ?? located.vertex ?? "");
    const included = (file: string): string | undefined => options.includes?.[basename(file)];
    const shader = new Shader(describe(name, located, (file) => included(file) ?? readText(file)));
    origins.set(shader, located);
    return shader;
  }

  /** Names it in messages and presets. */
  get name(): string {
    return this.data.name;
  }

  /** What a material may set, by name. */
  get properties(): Readonly<Record<string, Property>> {
    return this.data.properties;
  }
}
