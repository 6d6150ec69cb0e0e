// One frame, from its request to its publication.
import type { FrameCounters } from "../../channel/protocol.ts";
import { isCurved } from "../../data/optics.ts";
import type { FrameRequest, Neighbour, ViewRequest } from "../../data/view.ts";
import { GlTexture } from "../../gpu/texture.ts";
import { Drawing } from "./graph/drawing.ts";
import { type Publication, publishedFormat, publishPass } from "./graph/publish.ts";
import type { Cut } from "./graph/tiles.ts";
import { SceneView } from "./graph/view.ts";
import { KeptFrame, SURFACES } from "./motion/neighbours.ts";
import type { MaterialRecord } from "./objects/material.ts";
import { ScenePart, type SceneRecord } from "./objects/scene.ts";
import { TextureRecord } from "./objects/textures.ts";
import type { Slot, Slots } from "./slots.ts";
import type { RenderState } from "./state.ts";

type Warn = (message: string) => void;
type Totals = Omit<FrameCounters, "passes" | "unfinished">;

/** A slot counts rows from the top. */
function placeOf({ tile, own }: Cut, height: number, last: boolean): Slot["tile"] {
  return { left: tile.x, top: height - tile.y - tile.height, region: { ...own, y: height - own.y - own.height }, last };
}

/** Of all that a view shows and that the caller can change. */
function* handlesOf({ scene, backgroundMaterial, environment }: ViewRequest, parts: ScenePart[]): Generator<number> {
  yield* [scene, backgroundMaterial, environment?.lighting, environment?.source].filter((each) => each !== undefined);
  const seen = new Set<MaterialRecord>();
  for (const { material, object } of parts) {
    if (seen.has(material)) continue;
    seen.add(material);
    yield* object.partHandles;
    for (const { textures } of material.textures.values()) yield* textures;
  }
}

export class FrameDrawer {
  readonly #state: RenderState;
  #totals: Totals;
  #pending = 0;
  /** Those of the frame in hand. */
  #passes: (() => Iterable<string>)[] = [];

  constructor(state: RenderState) {
    this.#state = state;
    this.#totals = this.#count();
  }

  /** A picture in tiles takes a slot for each. */
  async draw(slots: Slots, number: number, frame: FrameRequest, warn: Warn): Promise<FrameCounters> {
    const { outputs, context, store } = this.#state;
    const { size } = frame.view;
    const pictures: Publication[] = frame.pictures.map((picture) => ({ ...picture }));
    // Mesa can turn the rows over as it reads them, and a window's presenter cannot.
    pictures[0].mayStay = context.software && !frame.live;
    const moves = pictures.some(({ output }) => outputs[output].motion);
    const isKept = !frame.pose || frame.pose.index === frame.pose.count - 1;
    let drawing: Drawing | undefined;
    let done: number = 0;

    const fill = async (slot: Slot): Promise<GlTexture[]> => {
      if (!drawing) await this.#drawTextureViews(frame, warn);
      drawing ??= await this.#plan(await this.#viewOf(frame, frame.view, warn, moves), pictures);
      const cut = drawing.cuts[done++];
      const textures = slot.textures(pictures.map((picture) => ({
        label: picture.output,
        size: cut ? [cut.tile.width, cut.tile.height] : size,
        format: publishedFormat(picture, outputs[picture.output].kind, frame.deep),
      })));
      pictures.forEach((picture, index) => {
        picture.destination = textures[index];
        if (picture.output === "color" && isKept) picture.finishers = this.#state.plugins.finishers;
      });
      await drawing.draw(cut);
      Object.assign(slot, {
        bottomUp: pictures[0].stays,
        tile: cut && placeOf(cut, size[1], done === drawing.cuts.length),
      });
      this.#state.painter.finish();
      return textures;
    };
    try {
      while ((await slots.publish(number, fill))?.tile?.last === false);
    } finally {
      this.#endFrame();
      if (moves) store.get<SceneRecord>(frame.view.scene).dispose();
    }
    const before = this.#totals;
    const after = this.#totals = this.#count();
    const differences = (Object.keys(after) as (keyof Totals)[]).map((key) => [key, after[key] - before[key]]);
    const passes = this.#passes.flatMap((names) => [...names()]);
    return { ...Object.fromEntries(differences), passes, ...this.#state.progress.unfinished && { unfinished: true } };
  }

  async keepNeighbour(frame: FrameRequest, neighbour: Neighbour, visibility: boolean, warn: Warn): Promise<void> {
    const { store, context } = this.#state;
    const { neighbours } = store.get<SceneRecord>(frame.view.scene);
    try {
      const view = await this.#viewOf(frame, frame.view, warn);
      const kept = new KeptFrame(frame.view, frame.time, view.drawables);
      neighbours.get(neighbour)?.dispose();
      neighbours.set(neighbour, kept);
      if (!visibility) return;
      const pictures = Object.keys(SURFACES).map((output) => {
        kept.surfaces.push(
          GlTexture.create(context, { label: "the picture for flow's occlusion", size: view.size, format: "rgba32f" }),
        );
        return { output, destination: kept.surfaces.at(-1) };
      });
      await this.#drawWhole(view, pictures);
    } finally {
      this.#state.painter.finish();
    }
  }

  #endFrame(): void {
    this.#state.painter.finish();
    this.#state.targets.endFrame();
  }

  async #drawTextureViews(frame: FrameRequest, warn: Warn): Promise<void> {
    const { store, context } = this.#state;
    this.#passes = [];
    // Nothing may be left of the last frame, or this one would depend on it.
    for (const { texture } of frame.textureViews) store.create(texture, () => new TextureRecord(undefined, true));
    for (const { texture, view } of frame.textureViews) {
      const picture = GlTexture.create(context, {
        label: "camera view",
        size: view.size,
        format: "srgb8",
        mipmaps: true,
      });
      try {
        const own = await this.#viewOf({ ...frame, deep: false, pose: undefined }, view, warn);
        await this.#drawWhole(own, [{ output: "color", destination: picture }]);
        picture.generateMipmaps();
      } finally {
        store.create(texture, () => new TextureRecord(picture, true));
      }
    }
  }

  async #drawWhole(view: SceneView, pictures: Publication[]): Promise<void> {
    await (await this.#plan(view, pictures, false)).draw(undefined);
  }

  /** `moves` says that its pictures need the neighbouring frames. */
  async #viewOf(frame: FrameRequest, request: ViewRequest, warn: Warn, moves = false): Promise<SceneView> {
    const state = this.#state;
    const { store } = state;
    const scene = store.get<SceneRecord>(request.scene);
    const { parts: present, pending } = await scene.parts(store, frame.live === true);
    const ready = ({ shown, textures }: MaterialRecord): boolean =>
      shown || store.arrived([...textures.values()].flatMap(({ textures }) => textures));
    const arrived = frame.live ? present.filter(({ material }) => ready(material)) : present;
    this.#pending += pending + present.length - arrived.length;
    const { ids } = request;
    const chosen = ids ? arrived.filter(({ id }) => id >= ids[0] && id <= ids[1]) : arrived;
    const moving = (part: ScenePart): ScenePart =>
      part.mesh.shared.morph ? new ScenePart(part.object, part.mesh, part.material, true) : part;
    const parts = moves ? chosen.map(moving) : chosen;
    const background = request.backgroundMaterial === undefined
      ? undefined
      : store.get<MaterialRecord>(request.backgroundMaterial);
    await state.plugins.loadFor(request, present.map(({ material }) => material));
    if (frame.textureViews.length > 0) state.noteChange();
    const revision = `${request.scene} ${state.lastChangeOf(handlesOf(request, present))} ${parts.length} ${ids}`;
    const view = new SceneView(request, frame, parts, background, revision, state.outputs, warn);
    if (moves) view.dataValues = (await import("./motion/values.ts")).motionValues(state, view, scene.neighbours);
    return view;
  }

  async #plan(view: SceneView, pictures: Publication[], inTiles = true): Promise<Drawing> {
    const state = this.#state;
    const { copier, context: { software } } = state;
    if (!isCurved(view.request.lens)) {
      const drawing = await Drawing.plan(state, view, pictures, inTiles);
      this.#passes.push(() => drawing.passes);
      return drawing;
    }
    const outputs = [...new Set(pictures.map(({ output }) => output))];
    const ran = new Set<string>();
    const lens = (await import("./lens/pass.ts")).lensPass(state, view, outputs, ran);
    this.#passes.push(() => ran.add("publish"));
    return Drawing.of(state, view, lens, publishPass(view, pictures, { untouched: false, software, copier }));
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
