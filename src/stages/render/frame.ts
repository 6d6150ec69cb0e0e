// One frame, from its request to its publication.
import type { FrameCounters } from "../../channel/protocol.ts";
import type { FrameRequest, ViewRequest } from "../../data/view.ts";
import { GlTexture } from "../../gpu/texture.ts";
import { choosePasses } from "./graph/choose.ts";
import { type Publication, publishedFormat } from "./graph/publish.ts";
import { runSteps } from "./graph/runner.ts";
import { SceneView } from "./graph/view.ts";
import type { MaterialRecord } from "./objects/material.ts";
import type { SceneRecord } from "./objects/scene.ts";
import { TextureRecord } from "./objects/textures.ts";
import type { Slots } from "./slots.ts";
import type { RenderState } from "./state.ts";

type Warn = (message: string) => void;
type Totals = Omit<FrameCounters, "passes" | "unfinished">;

export class FrameDrawer {
  readonly #state: RenderState;
  #totals: Totals;
  #pending = 0;

  constructor(state: RenderState) {
    this.#state = state;
    this.#totals = this.#count();
  }

  async draw(slots: Slots, number: number, frame: FrameRequest, warn: Warn): Promise<FrameCounters> {
    const passes: string[] = [];
    await slots.publish(number, frame.view.size, async (slot) => {
      try {
        passes.push(...await this.#drawTextureViews(frame, warn));
        const textures = slot.textures(frame.pictures.map((picture) => ({
          label: picture.output,
          size: frame.view.size,
          format: publishedFormat(picture, this.#state.outputs[picture.output].kind, frame.deep),
        })));
        const pictures = frame.pictures.map((picture, index): Publication => ({
          ...picture,
          destination: textures[index],
        }));
        // Mesa can turn the rows over as it reads them, and a window's presenter cannot.
        pictures[0].mayStay = this.#state.context.software && !frame.live;
        passes.push(...await this.#drawView(frame, frame.view, pictures, warn));
        slot.bottomUp = pictures[0].stays;
        return textures;
      } finally {
        this.#state.painter.finish();
        this.#state.targets.endFrame();
      }
    });
    const [before, after] = [this.#totals, this.#totals = this.#count()];
    const differences = (Object.keys(after) as (keyof Totals)[]).map((key) => [key, after[key] - before[key]]);
    return { ...Object.fromEntries(differences), passes, ...this.#state.progress.unfinished && { unfinished: true } };
  }

  async #drawTextureViews(frame: FrameRequest, warn: Warn): Promise<string[]> {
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
        passes.push(
          ...await this.#drawView({ ...frame, deep: false, pose: undefined }, view, [{
            output: "color",
            destination: picture,
          }], warn),
        );
        picture.generateMipmaps();
      } finally {
        store.create(texture, () => new TextureRecord(picture, true));
      }
    }
    return passes;
  }

  async #drawView(frame: FrameRequest, request: ViewRequest, pictures: Publication[], warn: Warn): Promise<string[]> {
    const state = this.#state;
    const { store } = state;
    const { parts: present, pending } = await store.get<SceneRecord>(request.scene).parts(store, frame.live === true);
    const ready = ({ shown, textures }: MaterialRecord): boolean =>
      shown || store.arrived([...textures.values()].flatMap(({ textures }) => textures));
    const arrived = frame.live ? present.filter(({ material }) => ready(material)) : present;
    this.#pending += pending + present.length - arrived.length;
    const { ids } = request, parts = ids ? arrived.filter(({ id }) => id >= ids[0] && id <= ids[1]) : arrived;
    const background = request.backgroundMaterial === undefined
      ? undefined
      : store.get<MaterialRecord>(request.backgroundMaterial);
    const revision = frame.textureViews.length > 0 ? ++state.revision : state.revision;
    const view = new SceneView(
      request,
      frame,
      parts,
      background,
      `${request.scene} ${revision} ${parts.length} ${ids}`,
      state.outputs,
      warn,
    );

    // Planning links the programs, while loaders may still be decoding the textures.
    const steps = choosePasses(state, view, pictures, frame.deep);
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
