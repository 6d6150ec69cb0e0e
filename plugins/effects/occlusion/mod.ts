/** The scene blocks the environment's light from itself, and gives some of it back. */
import {
  type Box,
  CLAY,
  definePlugin,
  drawnParts,
  enclosureOf,
  type JobValues,
  type Material,
  type Options,
  type Plugin,
  type Shot,
  type Vec3,
} from "../../../plugin.ts";

/** @internal */
export const OCCLUSION_OPTIONS = {
  occlusion: {
    group: "Look",
    inScene: "fixed",
    type: "boolean",
    help: "let the model shadow itself (default: with --shadow, and for clay)",
    negation: "light every surface as if nothing were in the way",
  },
} as const satisfies Options;

/** Walls that fill this much of the view let next to no light in. */
const CLOSED = 0.95;

function isClay(material: Material): boolean {
  return material.shader.name === "Standard" && !material.getTexture("_MainTex") &&
    CLAY.every((value, channel) => Math.abs(material.getColor("_Color")[channel] - value) < 1e-6);
}

const isWithin = (point: Vec3, { min, max }: Box): boolean =>
  point.every((value, axis) => value > min[axis] && value < max[axis]);

/** A camera among the model may be in a closed room, which would be black. */
function mayBeInside({ plan, bounds, model }: Shot, { frameLayout }: JobValues): boolean {
  const set = enclosureOf([...drawnParts(model)]);
  if (set && set.cover >= CLOSED) return true;
  if (!plan.isGiven) return false;
  const length = frameLayout.cameras === "several" ? plan.count : 1;
  const places = Array.from({ length }, (_, frame) => plan.at(frame).camera.worldPosition);
  const box = bounds();
  return places.some((place) => isWithin(place, box));
}

const occlusion: () => Plugin = definePlugin(import.meta, () => ({
  name: "occlusion",
  requires: ["environment"],
  triggers: { settings: ["occlusion"] },
  setup: (host) => host.setting("occlusion"),
  job: (jobs) =>
    jobs.add({
      options: OCCLUSION_OPTIONS,
      phase: "finish",
      dress(shot, job) {
        const { scene, materials } = shot;
        if (!scene.environment) return;
        const isGrounded = job.shadow ?? job.envGround;
        const isWanted = job.occlusion ?? ((isGrounded || materials.some(isClay)) && !mayBeInside(shot, job));
        if (isWanted) scene.settings.occlusion ??= true;
      },
    }),
  render: async (graph) => (await import("./pass.ts")).addPasses(graph),
}));

export default occlusion;
