// One frame, from its request to its publication.
import type { FrameCounters } from "../../channel/protocol.ts";
import type { FrameRequest, ViewRequest } from "../../data/view.ts";
import { GlTexture } from "../../gpu/texture.ts";
import type { Pass } from "../../plugin/graph.ts";
import { corePasses } from "./graph/core_passes.ts";
import { plan, type Step } from "./graph/plan.ts";
import { publishedFormat } from "./graph/publish.ts";
import { runSteps } from "./graph/runner.ts";
import { SceneView } from "./graph/view.ts";
import type { MaterialRecord } from "./objects/material.ts";
import type { SceneRecord } from "./objects/scene.ts";
import { TextureRecord } from "./objects/textures.ts";
import type { Slots } from "./slots.ts";
import type { RenderState } from "./state.ts";

type Totals = Omit<FrameCounters, "passes">;

/** A trial plan, in which no shader is linked, tells which of the core's passes the plugins call for. */
function planView(state: RenderState, view: SceneView, outputs: Map<string, GlTexture>, deep: boolean): Step[] {
  const passes = state.passes.filter((pass) => pass.when?.(view) ?? true);
  view.passKeywords = passes.flatMap(({ keywords = [] }) => typeof keywords === "function" ? keywords(view) : keywords);
  const listedOnly = (pass: Pass): Pass => typeof pass.reads === "function" ? { ...pass, reads: [] } : pass;
  const { copier, context: { software } } = state;
  const settings = { outputs, deep, software, copier, resolved: false, untouched: false };
  view.linear = true; // The trial offers light, to see whether any pass takes it.
  const trial = plan([...passes, ...corePasses(view, settings)].map(listedOnly), view);
  const pluginsRead = (name: string): boolean =>
    trial.some(({ pass, inputs }) => passes.includes(pass) && inputs.has(name));
  view.linear = outputs.has("light") || pluginsRead("light");
  settings.resolved = pluginsRead("color");
  settings.untouched = !view.linear && !passes.some(({ writes }) => writes.includes("color"));
  return plan([...passes, ...corePasses(view, settings)], view);
}

export class FrameDrawer {
  readonly #state: RenderState;
  #totals: Totals;
  #pending = 0;

  constructor(state: RenderState) {
    this.#state = state;
    this.#totals = this.#count();
  }

  async draw(slots: Slots, number: number, frame: FrameRequest): Promise<FrameCounters> {
    const passes: string[] = [];
    await slots.publish(number, frame.view.size, async (slot) => {
      try {
        passes.push(...await this.#drawTextureViews(frame));
        const outputs = slot.textures(
          frame.view.size,
          new Map(frame.passes.map((pass) => [pass, publishedFormat(pass, frame.deep)])),
        );
        passes.push(...await this.#drawView(frame, frame.view, outputs));
        return outputs.values();
      } finally {
        this.#state.painter.finish();
        this.#state.targets.endFrame();
      }
    });
    const [before, after] = [this.#totals, this.#totals = this.#count()];
    const differences = (Object.keys(after) as (keyof Totals)[]).map((key) => [key, after[key] - before[key]]);
    return { ...Object.fromEntries(differences), passes };
  }

  async #drawTextureViews(frame: FrameRequest): Promise<string[]> {
    const { store, context } = this.#state;
    // Nothing may be left of the last frame, or this one would depend on it.
    for (const { texture } of frame.textureViews) store.create(texture, () => new TextureRecord(undefined, true));
    const passes: string[] = [];
    for (const { texture, view } of frame.textureViews) {
      const picture = GlTexture.create(context, {
        label: "camera view",
        size: view.size,
        format: "srgb8",
        mipmaps: true,
      });
      try {
        passes.push(...await this.#drawView({ ...frame, deep: false }, view, new Map([["color", picture]])));
        picture.generateMipmaps();
      } finally {
        store.create(texture, () => new TextureRecord(picture, true));
      }
    }
    return passes;
  }

  async #drawView(frame: FrameRequest, request: ViewRequest, outputs: Map<string, GlTexture>): Promise<string[]> {
    const state = this.#state;
    const { store } = state;
    const { parts: present, pending } = await store.get<SceneRecord>(request.scene).parts(store, frame.live === true);
    const ready = ({ shown, textures }: MaterialRecord): boolean =>
      shown || store.arrived([...textures.values()].flatMap(({ textures }) => textures));
    const parts = frame.live ? present.filter(({ material }) => ready(material)) : present;
    this.#pending += pending + present.length - parts.length;
    const background = request.backgroundMaterial === undefined
      ? undefined
      : store.get<MaterialRecord>(request.backgroundMaterial);
    const revision = frame.textureViews.length > 0 ? ++state.revision : state.revision;
    const view = new SceneView(
      request,
      frame,
      parts,
      background,
      `${request.scene} ${revision} ${parts.length}`,
      state.warn,
    );

    // Planning links the programs, while loaders may still be decoding the textures.
    const steps = planView(state, view, outputs, frame.deep);
    for (const material of new Set([...view.screens, ...view.drawables.map(({ material }) => material)])) {
      for (const { textures } of material.textures.values()) await store.arrival(textures);
      material.shown = true;
      material.updateRank((handle) => store.get<TextureRecord>(handle).texture?.fingerprint ?? 0);
    }
    await runSteps(state, view, frame, steps);
    return steps.map(({ pass }) => pass.name);
  }

  #count(): Totals {
    const { painter, pipeline, binder, compiler, materialUpdates } = this.#state;
    return {
      ...painter.counters,
      stateChanges: pipeline.changes,
      uniformUploads: binder.uploads,
      compiles: compiler.compiles,
      materialUpdates,
      pending: this.#pending,
    };
  }
}
