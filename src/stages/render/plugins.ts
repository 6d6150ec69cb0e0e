// What the plugins add to the render Worker. One that has triggers is imported by the first frame that calls for it.
import { BacklotError, checkArgument } from "../../base/errors.ts";
import { quote } from "../../base/names.ts";
import { CORE_OUTPUTS } from "../../data/output.ts";
import type { Manifest, Triggers } from "../../data/plugin.ts";
import type { ViewRequest } from "../../data/view.ts";
import { blaming } from "../../plugin/blame.ts";
import type { PluginHooks } from "../../plugin/define.ts";
import type { Finisher, Gpu, Graph, Pass } from "../../plugin/graph.ts";
import { isEager, type StagePlugin, stagePlugins } from "../plugins.ts";
import { DEFAULT_TECHNIQUE } from "./graph/core_passes.ts";
import type { MaterialRecord } from "./objects/material.ts";
import type { Compiler } from "./shading/compiler.ts";

/** What one plugin's hook added. */
interface Additions {
  passes: Pass[];
  finishers: Finisher[];
  /** Each as a scene pass. */
  techniques: Map<string, Pass>;
  includes: Map<string, string>;
  toneMappings: Map<string, string>;
}

function blamed(plugin: string, pass: Omit<Pass, "name">, name: string): Pass {
  return {
    ...pass,
    name,
    reads: typeof pass.reads === "function" ? blaming(plugin, pass.reads.bind(pass)) : pass.reads,
    reach: typeof pass.reach === "function" ? blaming(plugin, pass.reach.bind(pass)) : pass.reach,
    keywords: typeof pass.keywords === "function" ? blaming(plugin, pass.keywords.bind(pass)) : pass.keywords,
    when: pass.when && blaming(plugin, pass.when.bind(pass)),
    run: blaming(plugin, pass.run.bind(pass)),
  };
}

async function additionsOf(plugin: PluginHooks, gpu: Gpu): Promise<Additions> {
  const added: Additions = {
    passes: [],
    finishers: [],
    techniques: new Map(),
    includes: new Map(),
    toneMappings: new Map(),
  };
  const graph: Graph = {
    gpu,
    add(pass) {
      added.passes.push(blamed(plugin.name, pass, pass.name));
    },
    finish(finisher) {
      added.finishers.push(blaming(plugin.name, finisher));
    },
    technique(name, technique) {
      const draws = technique.writes.some((output) => output in CORE_OUTPUTS);
      checkArgument(draws, `the technique ${quote(name)} must write "light" or "color"`);
      added.techniques.set(name, blamed(plugin.name, technique, "scene"));
    },
    include(name, glsl) {
      added.includes.set(name, glsl);
    },
    toneMapping(name, glsl) {
      added.toneMappings.set(name, glsl);
    },
  };
  await blaming(plugin.name, () => plugin.render?.(graph))();
  return added;
}

function isTriggered(triggers: Triggers, view: ViewRequest, materials: readonly MaterialRecord[]): boolean {
  const { settings = [], shaders, techniques = [], toneMappings = [], shadows = false } = triggers;
  return settings.some((name) => view.settings[name] !== undefined) ||
    techniques.includes(view.technique ?? DEFAULT_TECHNIQUE) ||
    toneMappings.includes(view.toneMapping) ||
    (shadows && view.lights.some(({ shadow }) => shadow !== undefined)) ||
    (shaders !== undefined && materials.some(({ shader }) => shaders.includes(shader.name)));
}

export class RenderPlugins {
  /** In the order of the plugins, whichever was imported first. */
  passes: readonly Pass[] = [];
  finishers: readonly Finisher[] = [];
  techniques: ReadonlyMap<string, Pass> = new Map();
  readonly #compiler: Compiler;
  readonly #plugins: StagePlugin<Additions>[];
  readonly #loaded = new Map<StagePlugin<Additions>, Additions>();

  constructor(manifests: readonly Manifest[], gpu: Gpu, compiler: Compiler) {
    this.#compiler = compiler;
    this.#plugins = stagePlugins(manifests, (hooks) => additionsOf(hooks, gpu));
  }

  /** The techniques or the tone mappings that can be chosen, whether or not their plugins are imported. */
  namesOf(kind: "techniques" | "toneMappings"): string[] {
    const names = this.#plugins.flatMap((plugin) => [
      ...plugin.triggers?.[kind] ?? [],
      ...this.#loaded.get(plugin)?.[kind].keys() ?? [],
    ]);
    return [...new Set(names)];
  }

  loadEager(): Promise<void> {
    return this.#load(isEager);
  }

  loadFor(view: ViewRequest, materials: readonly MaterialRecord[]): Promise<void> {
    return this.#load(({ triggers }) => isTriggered(triggers!, view, materials));
  }

  async #load(isNeeded: (plugin: StagePlugin<Additions>) => boolean): Promise<void> {
    const needed = this.#plugins.filter((plugin) => !this.#loaded.has(plugin) && isNeeded(plugin));
    if (needed.length === 0) return;
    for (const { unusable } of needed) if (unusable) throw new BacklotError("INVALID_ARGUMENT", unusable);
    const additions = await Promise.all(needed.map(({ load }) => load()));
    needed.forEach((plugin, index) => this.#loaded.set(plugin, additions[index]));

    const all = this.#plugins.flatMap((plugin) => this.#loaded.get(plugin) ?? []);
    this.passes = all.flatMap(({ passes }) => passes);
    this.finishers = all.flatMap(({ finishers }) => finishers);
    this.techniques = new Map(all.flatMap(({ techniques }) => [...techniques]));
    for (const { includes, toneMappings } of all) this.#compiler.add(includes, toneMappings);
  }
}
