/** Stands each of a job's inputs in one scene, so that a folder of products is shot on the same set. */
import {
  BacklotError,
  checkNameOrFile,
  definePlugin,
  isWithin,
  type Model,
  Node,
  type Options,
  type Plugin,
  quote,
  type Shot,
  uprightRotation,
} from "../../../../plugin.ts";
import { FITTED_SLOT, SLOT } from "./slots.ts";

/** @internal */
export const READY_STAGES = ["backdrop", "plinth", "block"] as const;

/** @internal */
export const STAGE_OPTIONS = {
  stage: {
    group: "Look",
    type: "either",
    of: [{ type: "choice", choices: READY_STAGES }, { type: "path", inline: true }],
    value: "name|file",
    help: "stand the model on a backdrop, a plinth or a block, or in this scene file or model",
  },
  stageColor: {
    group: "Look",
    type: "text",
    value: "color",
    needs: { stage: READY_STAGES },
    help: "the colour of a stage that is named",
  },
} as const satisfies Options;

const USUAL_COLOR = "#e6e3de";
/** It shows some of a plinth. */
const MARGIN_ON_READY_STAGE = 0.17;

const readyNameOf = (stage: unknown): (typeof READY_STAGES)[number] | undefined =>
  READY_STAGES.find((name) => name === stage);

/** A ready stage is fitted to the input, which keeps its size and its place. */
function placeReady(shot: Shot, stage: Model): void {
  const { center, min, size, isEmpty } = shot.bounds();
  if (isEmpty) return;
  const scale = Math.max(...size) || 1;
  // Just below, so that a flat underside does not fight with it.
  shot.stage = shot.scene.add(Object.assign(stage, { position: [center[0], min[1] - 1e-4 * scale, center[2]], scale }));
  shot.ground = null;
  shot.view.margin ??= MARGIN_ON_READY_STAGE;
}

/** A plinth would hide the input from a camera under it. */
function hideFromBelow({ stage, plan, eachFrame }: Shot): void {
  if (stage) eachFrame((frame) => stage.visible = plan.at(frame).camera.worldPosition[1] >= stage.position[1]);
}

const slotsOf = (stage: Model): Node[] => [...stage.walk()].filter(({ name }) => [SLOT, FITTED_SLOT].includes(name));

function standUpright(model: Model): void {
  if (model.up !== "y") model.rotation = uprightRotation(model.up);
}

/** Puts the middle of the input's underside on the slot, or else on the origin. */
function place(shot: Shot, stage: Model): void {
  const { center, min, size, isEmpty } = shot.bounds();
  const [slot] = slotsOf(stage);
  const scale = slot?.name === FITTED_SLOT && !isEmpty ? 1 / (Math.max(...size) || 1) : 1;
  const position = isEmpty ? undefined : [-scale * center[0], -scale * min[1], -scale * center[2]] as const;
  standUpright(shot.stage = shot.scene.add(stage));
  // A stage is its own ground, and another would jut out of it.
  if (stage.walk().some(({ parts }) => parts.length > 0)) shot.ground = null;
  // Its name was only a mark, which no option is to match or suggest.
  if (slot) slot.name = "";
  (slot ?? shot.scene).add(new Node({ position, scale })).add(shot.model);
}

const stage: () => Plugin = definePlugin(import.meta, () => ({
  name: "stage",
  job(jobs) {
    jobs.add<typeof STAGE_OPTIONS>({
      phase: "finish",
      dress(shot, { stage }) {
        if (readyNameOf(stage)) hideFromBelow(shot);
      },
    });
    jobs.add({
      options: STAGE_OPTIONS,
      phase: "stage",
      async prepare({ stage, stageColor = USUAL_COLOR, root }, { load }) {
        if (stage === undefined) return undefined;
        const name = readyNameOf(stage);
        if (name) return await load((await import("./ready.ts")).readyStage(name, stageColor) as never);
        checkNameOrFile("stage", stage, READY_STAGES);
        // Whoever checked the path did so where it really leads. A missing file is left for the loader to name.
        const file = typeof stage === "string" ? await Deno.realPath(stage).catch(() => stage) : stage;
        const isRooted = typeof root === "string" &&
          (typeof file !== "string" || isWithin(await Deno.realPath(root), file));
        const model = await load(file, { root: isRooted ? root : undefined, givesLook: true });
        if (slotsOf(model).length <= 1) return model;
        throw new BacklotError(
          "INVALID_INPUT",
          `${quote(model.name)} has several places for the input, and may have one`,
        );
      },
      dress(shot, { up, stage: given, stageColor = USUAL_COLOR, background }, stage) {
        if (!stage && slotsOf(shot.model).length > 0) {
          shot.warn("its place for an input is empty. Give a model as the input, and this as `stage`.");
        }
        if (!stage) return;
        // It shows where the stage does not: from below, and under the floor's edge in a level view.
        if (readyNameOf(given) && background === undefined) shot.scene.background = stageColor;
        if (readyNameOf(given)) return placeReady(shot, shot.use(stage.clone()));
        // The job's coordinates are the stage's, so they are no reason to leave the input lying as its file has it.
        if (up === undefined) standUpright(shot.model);
        place(shot, shot.use(stage.clone()));
      },
    });
  },
}));

export default stage;
