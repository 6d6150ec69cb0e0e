import { existsSync } from "node:fs";
import { basename, extname } from "node:path";
import { BacklotError, Environment, type JobFeature, type Options, quote, STUDIOS, suggest } from "../../../plugin.ts";

/** @internal */
export const ENVIRONMENT_OPTIONS = {
  env: {
    group: "Look",
    type: "either",
    of: [{ type: "choice", choices: [...STUDIOS, "none"] }, { type: "path" }],
    value: "name|file",
    help: "studio (default), bright, soft, dramatic, jewellery, none, or a panorama",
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
  phase: "stage",
  check({ env, background }) {
    if (env !== "none" || !SKY_NAMES.includes(background as string)) return;
    throw new BacklotError("INVALID_ARGUMENT", "the background cannot be an environment that is none");
  },
  async prepare({ env, envRotation: rotation, envIntensity: intensity, envBlur: blur }, { use, preload }) {
    if (env === "none") return null;
    const isFile = env !== undefined && !STUDIOS.some((name) => name === env);
    if (isFile && !extname(env) && !existsSync(env)) {
      const name = basename(env);
      throw new BacklotError("INVALID_ARGUMENT", `${quote(name)} is no studio and no file. ${suggest(name, STUDIOS)}`);
    }
    const environment = use(new Environment(env, { rotation, intensity, blur }));
    const loading = preload(environment);
    // A studio cannot fail, so nothing waits for it here.
    if (isFile) await loading;
    else loading.catch(() => {});
    return environment;
  },
  dress({ scene }, _, environment) {
    scene.environment = environment;
  },
};
