// What every input of a job shares. It is made once, and its files are watched.
import { absolutePath } from "../base/files.ts";
import { checkChoice } from "../base/names.ts";
import type { ModelBytes } from "../data/asset.ts";
import type { Catalog } from "../job/catalog.ts";
import type { CheckedJob } from "../job/job.ts";
import { filesOfJob, stampOf } from "../job/sources.ts";
import type { Material } from "../material/material.ts";
import { readPreset } from "../material/preset.ts";
import type { Texture } from "../material/texture.ts";
import type { JobContext, JobFeature } from "../plugin/jobs.ts";
import type { LoadOptions } from "../renderer/load.ts";
import type { Renderer } from "../renderer/renderer.ts";
import type { Model } from "../scene/model.ts";
import { readCameras } from "./camera_file.ts";

/** What setting up a shot needs of a renderer. */
export interface Loader extends Pick<Renderer, "preload" | "shaders"> {
  load(model: string | ModelBytes, options: LoadOptions): Promise<Model>;
}

export interface Look extends Disposable {
  catalog: Catalog;
  material?: Material;
  /** What each of the catalog's features prepared. */
  prepared: Map<JobFeature, unknown>;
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
    ...Object.keys(shader.data.files).filter((file) => file.startsWith("/")),
    ...textures.flatMap(filesOfTexture),
  ];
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
  const material = job.material === undefined
    ? undefined
    : stack.use(await readPreset(job.material, loader.shaders, (warning) => warnings.push(warning)));
  for (const path of material ? filesOfMaterial(material) : []) stamps.set(path, stampOf(path));
  const context: JobContext = {
    use: (held) => stack.use(held),
    preload: (environment) => loader.preload(environment, { limits: job.limit }),
    async load(path, { root } = {}) {
      const { limit: limits, missingTextures } = job;
      const onWarning = (warning: string): void => {
        warnings.push(warning);
      };
      const model = stack.use(await loader.load(path, { root, limits, missingTextures, onWarning }));
      for (const file of [path, ...model.files]) stamps.getOrInsertComputed(absolutePath(file), stampOf);
      return model;
    },
    async readCameras(source) {
      const { cameras, files } = await readCameras(source, job, catalog);
      for (const file of files) stamps.getOrInsertComputed(absolutePath(file), stampOf);
      return cameras;
    },
  };
  const prepared = new Map<JobFeature, unknown>();
  for (const feature of catalog.features) prepared.set(feature, await feature.prepare?.(job, context));
  const kept = stack.move();
  return {
    catalog,
    material,
    prepared,
    warnings,
    sources: [...stamps.keys()],
    isCurrent: () => stamps.entries().every(([path, stamp]) => stampOf(path) === stamp),
    [Symbol.dispose]: () => kept.dispose(),
  };
}
