// The folder that submitters and workers share, each under a path of its own, and that no queued job may leave.
import { basename, dirname, isAbsolute, join, relative, resolve } from "node:path";
import { about, BacklotError, checkArgument } from "../base/errors.ts";
import { isFolder, readFailure, readText, realPath } from "../base/files.ts";
import { quote } from "../base/names.ts";
import { parseJson } from "../base/json.ts";
import { validate } from "../base/validate.ts";
import { PathTemplate } from "../base/template.ts";
import { mapPaths } from "../job/paths.ts";
import { filesAt, filesHeldBy } from "../job/sources.ts";
import { includedFiles } from "../material/glsl.ts";
import { presetSchema } from "../material/preset_schema.ts";
import type { Options } from "../plugin/options.ts";

/** Presets and their shaders are read here, outside the supervised process and its limits. */
const MOST_TEXT_BYTES = 2 ** 20;
const MOST_SHADER_FILES = 256;

const climbs = (path: string): boolean => path.split("/").includes("..");

function readSmallText(path: string): string {
  let info: Deno.FileInfo;
  try {
    info = Deno.statSync(path);
  } catch (error) {
    throw readFailure(path, error);
  }
  if (info.isFile && info.size <= MOST_TEXT_BYTES) return readText(path);
  throw new BacklotError("INVALID_INPUT", `${quote(path)} is not a file of at most ${MOST_TEXT_BYTES} bytes`);
}

/** Every string in some JSON. */
function stringsIn(value: unknown): string[] {
  if (typeof value === "string") return [value];
  return value && typeof value === "object" ? Object.values(value).flatMap(stringsIn) : [];
}

export class SharedFolder {
  readonly path: string;

  constructor(path: string) {
    checkArgument(isFolder(path), `the shared folder ${quote(path)} is not a folder`);
    this.path = realPath(path);
    checkArgument(PathTemplate.escape(this.path) === this.path, "the shared folder's path cannot hold a placeholder");
  }

  /** What a path on this machine is called in the queue. A link keeps its own name where it can. */
  nameOf(path: string): string {
    const names = [join(realPath(dirname(path)), basename(path)), realPath(path)].map((real) =>
      relative(this.path, real) || "."
    );
    const name = names.find((name) => !climbs(name));
    checkArgument(name, `${quote(path)} lies outside the shared folder ${quote(this.path)}`);
    return name;
  }

  /** Where a name from the queue is on this machine. */
  locate(name: string): string {
    if (isAbsolute(name) || climbs(name)) throw this.#outside(name);
    return this.confine(join(this.path, name));
  }

  /** Gives an absolute path back, unless it leads out of the folder. */
  confine(path: string): string {
    if (climbs(path) || climbs(relative(this.path, realPath(path)))) throw this.#outside(path);
    return path;
  }

  /** A queued job with this machine's paths. What its models name is left to the loader, which keeps them to a root. */
  locateJob(queued: Record<string, unknown>, options: Options): Record<string, unknown> {
    const job = mapPaths(queued, options, (name, type) => {
      const path = this.locate(name);
      for (const file of filesHeldBy(path, type)) this.confine(file);
      if (type.sequence) {
        for (const file of filesAt(join(this.confine(dirname(path)), basename(path)), type)) this.confine(file);
      }
      return path;
    });
    const { input, root, material } = job as { input?: string; root?: string; material?: string };
    if (typeof input === "string") this.confine(root ?? dirname(input));
    if (material) this.#confinePreset(material);
    return job;
  }

  #confinePreset(path: string): void {
    const beside = (name: string): string => this.confine(resolve(dirname(path), name.replaceAll("\\", "/")));
    try {
      const { shader, properties } = validate(presetSchema, parseJson(readSmallText(path)), "INVALID_INPUT");
      // Only the shader knows which strings are textures; a colour passes as the name of a file that is not there.
      stringsIn(properties).forEach(beside);
      if (typeof shader === "string") return;
      const { name: _name, keywords: _keywords, properties: _properties, ...stages } = shader;
      const files = new Set(stringsIn(stages).map(beside));
      for (const file of files) {
        for (const included of includedFiles(readSmallText(file), file)) files.add(this.confine(included));
        if (files.size <= MOST_SHADER_FILES) continue;
        throw new BacklotError("LIMIT_EXCEEDED", `it includes over ${MOST_SHADER_FILES} files`);
      }
    } catch (error) {
      throw about(`preset ${quote(path)}`, error, "INVALID_INPUT");
    }
  }

  #outside(path: string): BacklotError {
    return new BacklotError("OUTSIDE_ROOT", `${quote(path)} leads outside the shared folder`);
  }
}
