import { dirname, parse, relative, resolve } from "node:path";
import { about, BacklotError, checkArgument } from "../base/errors.ts";
import { absolutePath, readText, writeFailure, writeWhole } from "../base/files.ts";
import { quote, suggest } from "../base/names.ts";
import { parseJson } from "../base/json.ts";
import { validate } from "../base/validate.ts";
import { DEFAULT_SAMPLING, type Sampling } from "../data/image.ts";
import { isTextureProperty, type RenderMode, type TextureBinding } from "../data/material.ts";
import { Material, type PropertyValue } from "./material.ts";
import type { TextureOptions } from "./sampling.ts";
import { originOf, Shader, SHADER_STAGES, type ShaderOptions } from "./shader.ts";
import { Texture } from "./texture.ts";

/** A material as its file has it. */
export interface Preset {
  /** The file's name by default. */
  name?: string;
  /** A name, or the paths of GLSL files. */
  shader: string | ShaderOptions;
  /** `"Opaque"` by default. */
  mode?: RenderMode;
  /** False by default. */
  doubleSided?: boolean;
  /** Those to switch on. */
  keywords?: string[];
  /** Values by name. Text is a colour or a picture's path. */
  properties?: Record<
    string,
    null | number | boolean | string | unknown[] | TextureOptions & { file: string | string[] }
  >;
}

type PresetValue = NonNullable<Preset["properties"]>[string];

/** Presets are shared between systems, so either slash separates folders. */
const locate = (folder: string, path: string): string => resolve(folder, path.replaceAll("\\", "/"));

function withPaths(options: ShaderOptions, convert: (path: string) => string): ShaderOptions {
  const paths = SHADER_STAGES.flatMap((stage) => options[stage] ? [[stage, convert(options[stage])]] : []);
  return { ...options, ...Object.fromEntries(paths) };
}

/** Where a preset's shader and pictures come from. */
export interface PresetSources {
  /** Those that it may name. */
  shaders: readonly Shader[];
  /** Makes one from the files that it names. */
  shader(files: ShaderOptions): Shader;
  /** Gives the picture at a path, or null to leave it out. */
  texture(path: string): Texture | null;
  /** Tells the user of something that does not stop it. */
  warn(message: string): void;
}

function findShader(named: Preset["shader"], { shaders, ...sources }: PresetSources): Shader {
  if (typeof named !== "string") return sources.shader(named);
  const shader = shaders.findLast(({ name }) => name === named);
  checkArgument(shader, `there is no shader ${quote(named)}. ${suggest(named, shaders.map(({ name }) => name))}`);
  return shader;
}

function apply(material: Material, name: string, value: PresetValue, open: PresetSources["texture"]): void {
  const property = material.hasProperty(name) ? material.shader.properties[name] : undefined;
  if (!property || !isTextureProperty(property) || value === null) {
    material.set(name, value as PropertyValue);
    return;
  }
  const { file, ...options } = typeof value === "object" && "file" in value ? value : { file: value };
  const paths = [file].flat();
  const valid = paths.every((path) => typeof path === "string") && (property.type !== "texture" || paths.length === 1);
  checkArgument(
    valid,
    `${quote(name)} is a ${property.type}, so it takes ${property.type === "texture" ? "a path" : "paths"}`,
  );
  if (property.type === "texture") material.setTexture(name, open(paths[0] as string), options);
  else material.setTextureArray(name, (paths as string[]).flatMap((path) => open(path) ?? []), options);
}

/** Reads a preset whose `shader` may name any of `shaders`. */
export async function readPreset(
  path: string | URL,
  shaders: readonly Shader[],
  warn: (message: string) => void,
): Promise<Material> {
  const file = absolutePath(path);
  const folder = dirname(file);
  const textures = new Map<string, Texture>();
  return materialOfPreset(file, await parsePreset(file, readText(file)), {
    shaders,
    shader: (files) => Shader.fromFiles(withPaths(files, (path) => locate(folder, path))),
    texture: (path) => textures.getOrInsertComputed(locate(folder, path), Texture.fromFile),
    warn,
  });
}

function blamed(file: string, error: unknown): BacklotError {
  const { message, code, cause } = about(`preset ${quote(file)}`, error, "INVALID_INPUT");
  return new BacklotError(code === "INVALID_ARGUMENT" ? "INVALID_INPUT" : code, message, { cause });
}

/** Checks a preset's text. `file` names it. */
export async function parsePreset(file: string, text: string): Promise<Preset> {
  const { presetSchema } = await import("./preset_schema.ts");
  try {
    return validate(presetSchema, parseJson(text), "INVALID_INPUT");
  } catch (error) {
    throw blamed(file, error);
  }
}

/** Makes the material that a preset describes. */
export function materialOfPreset(file: string, preset: Preset, sources: PresetSources): Material {
  const { name = parse(file).name, shader, mode, doubleSided, keywords, properties = {} } = preset;
  const { texture: open, warn } = sources;
  try {
    const material = new Material(findShader(shader, sources), { name, mode, doubleSided, keywords });
    for (const [property, value] of Object.entries(properties)) {
      apply(material, property, value, open);
      // JSON has no NaN, so a null for a number may well be a sum that went wrong in the program that wrote it.
      if (value !== null || isTextureProperty(material.shader.properties[property])) continue;
      warn(`preset ${quote(file)}: ${quote(property)} is null, so it has its default`);
    }
    return material;
  } catch (error) {
    throw blamed(file, error);
  }
}

function describeTextures(name: string, binding: TextureBinding<Texture>, single: boolean, folder: string): unknown {
  const files = binding.textures.map(({ source, name: texture }) => {
    checkArgument(
      "file" in source,
      `${quote(name)} holds ${quote(texture)}, which is not a file that a preset could name`,
    );
    return relative(folder, source.file);
  });
  const file = single ? files[0] : files;
  const changed = Object.entries(binding.sampling).filter(([key, value]) =>
    value !== DEFAULT_SAMPLING[key as keyof Sampling]
  );
  return changed.length > 0 ? { file, ...Object.fromEntries(changed) } : file;
}

function describeValue(material: Material, name: string, folder: string): unknown {
  const { type } = material.shader.properties[name];
  const value = material.snapshot().values.get(name)!;
  checkArgument(!("byteLength" in value), `${quote(name)} holds a buffer, which a preset cannot`);
  if ("textures" in value) return describeTextures(name, value, type === "texture", folder);
  if (type === "vectorArray") return material.getVectorArray(name);
  if (type === "matrixArray") return material.getMatrixArray(name);
  return type === "float" || type === "int" ? value[0] : value;
}

/**
 * Saves a material as a JSON preset. Textures and shader files are named by paths relative to it, so a texture that
 * is not a file cannot be saved. A shader that was not read from files is saved by its name.
 */
export async function savePreset(material: Material, path: string | URL): Promise<void> {
  const file = absolutePath(path);
  const folder = dirname(file);
  const { shader, state, values } = material.snapshot();
  const origin = originOf(shader);
  const preset = {
    name: material.name,
    shader: origin ? { ...withPaths(origin, (path) => relative(folder, path)), includes: undefined } : shader.name,
    ...state,
    properties: Object.fromEntries(values.keys().map((name) => [name, describeValue(material, name, folder)])),
  };
  const { PRESET_VERSION } = await import("./preset_schema.ts");
  const text = JSON.stringify({ version: PRESET_VERSION, ...preset }, null, 2) + "\n";
  await writeWhole(file, (draft) => Deno.writeTextFile(draft, text)).catch((cause) =>
    Promise.reject(writeFailure(file, cause))
  );
}
