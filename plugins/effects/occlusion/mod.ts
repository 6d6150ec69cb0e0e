/** The scene blocks the environment's light from itself, and gives some of it back. */
import {
  BacklotError,
  type Box,
  definePlugin,
  type Material,
  type Options,
  type Plugin,
  type Vec3,
  type View,
} from "../../../plugin.ts";
import { CLAY } from "../../formats/mesh_tools/clay.ts";
import type { Baker } from "./baker.ts";
import occlusionGlsl from "./occlusion.glsl" with { type: "text" };
import { isSurveyed, SUN_CASTERS, SURVEY, UNIFORMS } from "./selections.ts";
import surveyGlsl from "./survey.glsl" with { type: "text" };

/** @internal */
export const OCCLUSION_OPTIONS = {
  occlusion: {
    group: "Look",
    type: "boolean",
    help: "let the model shadow itself (default: with --shadow, and for clay)",
    negation: "light every surface as if nothing were in the way",
  },
} as const satisfies Options;

function isClay(material: Material): boolean {
  return material.shader.name === "Standard" && !material.getTexture("_MainTex") &&
    CLAY.every((value, channel) => Math.abs(material.getColor("_Color")[channel] - value) < 1e-6);
}

const isWithin = (point: Vec3, { min, max }: Box): boolean =>
  point.every((value, axis) => value > min[axis] && value < max[axis]);

function isWanted({ settings: { occlusion = false }, environment, drawables }: View): boolean {
  if (typeof occlusion !== "boolean") throw new BacklotError("INVALID_ARGUMENT", "settings.occlusion is true or false");
  return occlusion && environment !== undefined && drawables.some(isSurveyed);
}

const occlusion: () => Plugin = definePlugin(import.meta, () => ({
  name: "occlusion",
  setup: (host) => host.setting("occlusion"),
  job: (jobs) =>
    jobs.add({
      options: OCCLUSION_OPTIONS,
      dress({ scene, materials, bounds, model, stage, cameras }, { occlusion, shadow, eye, camera }) {
        // A camera among the model may be in a closed room, which would be black.
        const mayBeInside = (): boolean => {
          const placed = cameras ?? (camera === undefined ? undefined : [(stage ?? model).camera(camera as string)]);
          const places = placed?.map(({ worldPosition }) => worldPosition) ?? (eye ? [eye as Vec3] : []);
          if (places.length === 0) return false;
          const box = bounds();
          return places.some((place) => isWithin(place, box));
        };
        if (occlusion ?? ((shadow || materials.some(isClay)) && !mayBeInside())) scene.settings.occlusion = true;
      },
    }),
  render(graph) {
    let baker: Baker | undefined;
    graph.include("occlusion", occlusionGlsl);
    graph.include("occlusion/survey", surveyGlsl);
    graph.add({
      name: "occlusion",
      reads: (
        view,
      ) => ["uEnvironment", "uEnvironmentSettings", ...[SURVEY, SUN_CASTERS].flatMap((each) => view.inputs(each))],
      writes: UNIFORMS,
      once: true,
      when: isWanted,
      keywords: ["OCCLUSION"],
      shadingCost: 200,
      async run(context) {
        baker ??= new (await import("./baker.ts")).Baker(graph.gpu);
        baker.run(context);
      },
    });
  },
}));

export default occlusion;
