// The planned drawing of one view, whole or in tiles.
import type { Pass } from "../../../plugin/graph.ts";
import type { TextureRecord } from "../objects/textures.ts";
import type { RenderState } from "../state.ts";
import { choosePasses, type Ending } from "./choose.ts";
import type { Step } from "./plan.ts";
import { type Results, runSteps } from "./runner.ts";
import { type Cut, cutsFor, isLarge, overviewOf } from "./tiles.ts";
import type { SceneView } from "./view.ts";

/** Some steps, with all that lead to them, in their order. It looks no further back than those that are `known`. */
function leadingTo(last: Step[], all: Step[], known: Step[] = []): Step[] {
  const needed = new Set(last);
  for (const step of needed) for (const source of step.inputs.values()) if (!known.includes(source)) needed.add(source);
  return all.filter((step) => needed.has(step));
}

export class Drawing {
  /** One that is undefined stands for the whole picture. */
  readonly cuts: (Cut | undefined)[];
  readonly #state: RenderState;
  readonly #steps: Step[];
  /** What the steps that run once have written. */
  #shared: Results | undefined;

  private constructor(state: RenderState, readonly view: SceneView, steps: Step[], cuts: Cut[] | undefined) {
    this.#state = state;
    this.#steps = steps;
    this.cuts = cuts ?? [undefined];
  }

  /** Planning links the programs, while loaders may still be decoding the textures. */
  static async plan(state: RenderState, view: SceneView, ending: Ending, inTiles = true): Promise<Drawing> {
    const { store, deviceSide } = state;
    const { tile, live } = view.frameRequest;
    view.tiled = inTiles && !live && (tile !== undefined || isLarge(view.size, deviceSide));
    const steps = choosePasses(state, view, ending);
    const cuts = view.tiled ? cutsFor(view, steps.map(({ pass }) => pass), deviceSide, tile) : undefined;
    for (const material of new Set([...view.screens, ...view.drawables.map(({ material }) => material)])) {
      for (const { textures } of material.textures.values()) await store.arrival(textures);
      material.shown = true;
      material.updateRank((handle) => store.get<TextureRecord>(handle).texture?.fingerprint ?? 0);
    }
    return new Drawing(state, view, steps, cuts);
  }

  /** The view through one pass that needs no others. */
  static of(state: RenderState, view: SceneView, first: Pass, last: Pass): Drawing {
    const step: Step = { pass: first, inputs: new Map() };
    return new Drawing(
      state,
      view,
      [step, { pass: last, inputs: new Map(first.writes.map((name) => [name, step])) }],
      undefined,
    );
  }

  get passes(): string[] {
    return this.#steps.map(({ pass }) => pass.name);
  }

  async draw(cut: Cut | undefined): Promise<void> {
    const state = this.#state;
    const { view, cuts } = this;
    const steps = this.#steps;
    if (!cut) {
      await runSteps(state, view, steps);
      return;
    }
    const once = steps.filter(({ pass }) => pass.once);
    const earlier = this.#shared ??= await this.#runOnce(once);
    await state.progress.share(cuts.indexOf(cut), cuts.length, () => {
      view.narrow(cut.tile);
      return runSteps(state, view, leadingTo(steps.slice(-1), steps, once), { earlier });
    });
    state.painter.finish();
    state.targets.trim();
  }

  /** Lets go of what the tiles shared. */
  [Symbol.dispose](): void {
    for (const written of this.#shared?.values() ?? []) {
      for (const value of written.values()) this.#state.targets.hold(value, -1);
    }
  }

  /** The steps that these read are drawn for them as a picture of the overview's size. */
  #runOnce(once: Step[]): Promise<Results> {
    const state = this.#state;
    const { view } = this;
    const overview = overviewOf(view.request.size, state.deviceSide);
    return runSteps(state, view, leadingTo(once, this.#steps), {
      kept: once,
      before: ({ pass }) => view.shrink(overview, pass.once ? view.request.size : overview),
    });
  }
}
