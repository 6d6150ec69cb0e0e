// What every input of a job shares. It is made once, and its files are watched.
import { isAbsolute, resolve } from "node:path";
import { decodeText } from "../base/decode.ts";
import { BacklotError, invalid } from "../base/errors.ts";
import { absolutePath, isFile } from "../base/files.ts";
import { checkChoice, quote } from "../base/names.ts";
import type { ModelBytes } from "../data/asset.ts";
import { isFileInMemory, isScene, sceneFileOf } from "../data/bytes.ts";
import type { Catalog } from "../job/catalog.ts";
import type { CheckedJob } from "../job/job.ts";
import { checkNotText } from "../job/paths.ts";
import { filesOfJob, stampOf } from "../job/sources.ts";
import type { Material } from "../material/material.ts";
import { materialOfPreset, parsePreset, readPreset } from "../material/preset.ts";
import type { Shader } from "../material/shader.ts";
import { Texture } from "../material/texture.ts";
import type { JobContext, JobFeature } from "../plugin/jobs.ts";
import type { LoadOptions } from "../renderer/load.ts";
import type { Renderer } from "../renderer/renderer.ts";
import type { Model } from "../scene/model.ts";
import { readCameras } from "../job/camera_file.ts";

/** What setting up a shot needs of a renderer. */
export interface Loader extends Pick<Renderer, "preload" | "shaders"> {
  load(model: string | ModelBytes, options: LoadOptions): Promise<Model>;
}

export interface Look extends Disposable {
  catalog: Catalog;
  material?: Material;
  /** What each of the catalog's features prepared. */
  prepared: Map<JobFeature, unknown>;
  /** The models, such as a stage, whose own options apply to each shot. */
  directors: Model[];
  /** For the result of each input. */
  warnings: string[];
  /** The files that it was made from. */
  sources: string[];
  /** Whether those are still as they were. */
  isCurrent(): boolean;
}

function filesOfTexture({ source }: Texture): readonly string[] {
  return "file" in source ? [source.file] : [];
}

function filesOfMaterial(material: Material): string[] {
  const { shader, values } = material.snapshot();
  const textures = [...values.values()].flatMap((value) => "textures" in value ? value.textures : []);
  return [
    ...Object.keys(shader.data.files).filter(isAbsolute),
    ...textures.flatMap(filesOfTexture),
  ];
}

/** It may read only the files that came with it. */
async function presetInMemory(
  { name, bytes, files = {}, folder = "/", disk = {} }: ModelBytes,
  shaders: readonly Shader[],
  warn: (message: string) => void,
): Promise<Material> {
  return materialOfPreset(name, await parsePreset(name, decodeText(bytes)), {
    shaders,
    shader: () => invalid("a preset in memory can bring no GLSL"),
    texture(path) {
      const file = Object.hasOwn(files, path) ? files[path] : disk[resolve(folder, path.replaceAll("\\", "/"))];
      return file ? Texture.fromBytes(file, path) : invalid(`${quote(path)} did not come with it`);
    },
    warn,
  });
}

/** Refuses a job that names a way of drawing that a renderer lacks. */
export function checkDrawable({ tonemap, engine }: CheckedJob, renderer: Renderer): void {
  checkChoice("a tone mapping", tonemap, renderer.toneMappings);
  if (engine !== undefined) checkChoice("an engine", engine, renderer.techniques);
}

export async function prepareLook(job: CheckedJob, catalog: Catalog, loader: Loader): Promise<Look> {
  using stack = new DisposableStack();
  const stamps = new Map(filesOfJob(job, catalog.options).map((path) => [path, stampOf(path)]));
  const warnings: string[] = [];
  const directors: Model[] = [];
  const warn = (warning: string): void => {
    warnings.push(warning);
  };
  const checkDeclared = (file: unknown): void => checkNotText(file, job, catalog.options);
  const context: JobContext = {
    texture(file) {
      checkDeclared(file);
      if (isFileInMemory(file)) return stack.use(Texture.fromBytes(file.bytes, file.name));
      if (!isFile(file as string)) throw new BacklotError("NOT_FOUND", `there is no file ${quote(file)}`);
      return stack.use(Texture.fromFile(file as string));
    },
    async preset(file) {
      checkDeclared(file);
      if (isFileInMemory(file)) return stack.use(await presetInMemory(file, loader.shaders, warn));
      const material = stack.use(await readPreset(file as string, loader.shaders, warn));
      for (const path of filesOfMaterial(material)) stamps.set(path, stampOf(path));
      return material;
    },
    use: (held) => stack.use(held),
    preload: (environment) => loader.preload(environment, { limits: job.limit }),
    async load(file, { root, givesLook } = {}) {
      checkDeclared(file);
      const { limit: limits, missingTextures } = job;
      const model = stack.use(
        await loader.load(isScene(file) ? sceneFileOf(file, Deno.cwd()) : file as string, {
          root,
          limits,
          missingTextures,
          onWarning: warn,
        }),
      );
      const paths = [...typeof file === "string" ? [file] : [], ...model.files];
      for (const path of paths) stamps.getOrInsertComputed(absolutePath(path), stampOf);
      if (givesLook) directors.push(model);
      return model;
    },
    async readCameras(source) {
      const { cameras, files } = await readCameras(source, job, catalog);
      for (const file of files) stamps.getOrInsertComputed(absolutePath(file), stampOf);
      return cameras;
    },
  };
  const material = job.material === undefined ? undefined : await context.preset(job.material);
  const prepared = new Map<JobFeature, unknown>();
  for (const feature of catalog.features) prepared.set(feature, await feature.prepare?.(job, context));
  const kept = stack.move();
  return {
    catalog,
    material,
    prepared,
    directors,
    warnings,
    sources: [...stamps.keys()],
    isCurrent: () => stamps.entries().every(([path, stamp]) => stampOf(path) === stamp),
    [Symbol.dispose]: () => kept.dispose(),
  };
}
