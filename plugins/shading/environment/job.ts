import { BacklotError, Environment, type JobFeature, type Options } from "../../../plugin.ts";

/** @internal */
export const ENVIRONMENT_OPTIONS = {
  env: {
    group: "Look",
    type: "either",
    of: [{ type: "choice", choices: ["none"] }, { type: "path" }],
    value: "file|none",
    help: "light from a panorama: .hdr, .exr or an image (default: a studio)",
  },
  envRotation: { group: "Look", type: "number", value: "degrees", help: "turn the environment" },
  envIntensity: { group: "Look", type: "number", min: 0, value: "factor", help: "scale the environment's light" },
  envBlur: {
    group: "Look",
    type: "number",
    min: 0,
    max: 1,
    value: "0-1",
    needs: { background: "env" },
    help: "blur the environment as a background",
  },
} as const satisfies Options;

export const SKY_NAMES = ["environment", "env"];

export const environmentFeature: JobFeature<typeof ENVIRONMENT_OPTIONS, Environment | null> = {
  options: ENVIRONMENT_OPTIONS,
  check({ env, background }) {
    if (env !== "none" || !SKY_NAMES.includes(background as string)) return;
    throw new BacklotError("INVALID_ARGUMENT", "the background cannot be an environment that is none");
  },
  async prepare({ env, envRotation: rotation, envIntensity: intensity, envBlur: blur }, { use, preload }) {
    if (env === "none") return null;
    const environment = use(new Environment(env, { rotation, intensity, blur }));
    const loading = preload(environment);
    // The studio cannot fail, so nothing waits for it here.
    if (env) await loading;
    else loading.catch(() => {});
    return environment;
  },
  dress: ({ scene }, _, environment) => void (scene.environment = environment),
};
