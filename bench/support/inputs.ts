// What the benchmarks work on: the user's files, or else generated ones in a temporary folder.
import { existsSync, mkdirSync, readdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { writeHdr } from "hdrify";
import type { Device } from "../../mod.ts";
import { LAYOUTS } from "../../plugins/shading/environment/studio_layouts.ts";
import { studioPanorama } from "../../plugins/shading/environment/studio.ts";
import { check } from "./checks.ts";
import { scanModel } from "./models.ts";
import { inCheckout } from "./processes.ts";

/** The command's flags. */
export interface Settings {
  model?: string;
  env?: string;
  models?: string;
  animated?: string;
  against?: string;
  runs?: number;
  quick?: boolean;
}

export class Inputs implements Disposable {
  readonly quick: boolean;
  readonly runs: number;
  readonly model: string;
  readonly animated: string | undefined;
  readonly against: string | undefined;
  readonly #settings: Settings;
  readonly #folder: string;
  #largeModel: string | undefined;

  constructor(settings: Settings, readonly device: Device) {
    for (const path of [settings.model, settings.env, settings.models, settings.animated, settings.against]) {
      check(path === undefined || existsSync(path), `${path} does not exist`);
    }
    this.#settings = settings;
    this.animated = settings.animated;
    this.against = settings.against;
    this.quick = settings.quick ?? false;
    this.runs = settings.runs ?? (this.quick ? 1 : 5);
    this.model = resolve(settings.model ?? inCheckout("examples/lamp.glb"));
    this.#folder = Deno.makeTempDirSync({ prefix: "backlot-bench-" });
  }

  /** Names a file in the temporary folder. */
  path(...names: string[]): string {
    return join(this.#folder, ...names);
  }

  write(name: string, bytes: Uint8Array): string {
    Deno.writeFileSync(this.path(name), bytes);
    return this.path(name);
  }

  environment(): string {
    if (this.#settings.env) return resolve(this.#settings.env);
    const { width, height, data } = studioPanorama(LAYOUTS.studio);
    const image = { width, height, data: data as Float32Array, linearColorSpace: "linear-rec709" as const };
    return this.write("studio.hdr", writeHdr(image));
  }

  thumbnailModels(): string[] {
    const folder = this.#settings.models;
    const models = folder
      ? readdirSync(folder).filter((name) => name.endsWith(".glb")).sort().map((name) => resolve(folder, name))
      : this.copiesOfModel(24);
    check(models.length > 0, `${folder} holds no .glb file`);
    return this.quick ? models.slice(0, 3) : models;
  }

  copiesOfModel(count: number): string[] {
    mkdirSync(this.path("copies"), { recursive: true });
    const copies = Array.from({ length: count }, (_, index) => this.path("copies", `${index}.glb`));
    for (const copy of copies) if (!existsSync(copy)) Deno.writeFileSync(copy, Deno.readFileSync(this.model));
    return copies;
  }

  /** 94 MB in 16 tiles, or two of those tiles in a quick run. */
  async largeModel(): Promise<{ path: string; label: string }> {
    const tiles = this.quick ? 2 : 16;
    const path = this.#largeModel ??= this.write("large.glb", await scanModel(94e6 * tiles / 16, tiles));
    return { path, label: `${Math.round(Deno.statSync(path).size / 1e6)} MB glb with ${tiles} JPEGs of 2048²` };
  }

  [Symbol.dispose](): void {
    Deno.removeSync(this.#folder, { recursive: true });
  }
}
