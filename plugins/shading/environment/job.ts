import { existsSync } from "node:fs";
import { basename, extname } from "node:path";
import {
  BacklotError,
  Environment,
  type JobFeature,
  type Options,
  quote,
  STUDIOS,
  suggest,
  type Texture,
} from "../../../plugin.ts";

/** @internal */
export const ENVIRONMENT_OPTIONS = {
  env: {
    group: "Look",
    type: "either",
    of: [{ type: "choice", choices: [...STUDIOS, "none"] }, { type: "path", inline: true }],
    inScene: "fixed",
    value: "name|file",
    help: "studio (default), bright, soft, dramatic, jewellery, none, or a panorama",
  },
  envRotation: { group: "Look", type: "number", inScene: "keyed", value: "degrees", help: "turn the environment" },
  envIntensity: {
    group: "Look",
    type: "number",
    min: 0,
    inScene: "keyed",
    value: "factor",
    help: "scale the environment's light",
  },
  envBlur: {
    group: "Look",
    type: "number",
    min: 0,
    max: 1,
    inScene: "keyed",
    value: "0-1",
    needs: { background: "env" },
    help: "blur the environment as a background",
  },
} as const satisfies Options;

export const SKY_NAMES = ["environment", "env"];

export const environmentFeature: JobFeature<typeof ENVIRONMENT_OPTIONS, Texture | undefined> = {
  options: ENVIRONMENT_OPTIONS,
  phase: "stage",
  check({ env, background }) {
    if (env !== "none" || !SKY_NAMES.includes(background as string)) return;
    throw new BacklotError("INVALID_ARGUMENT", "the background cannot be an environment that is none");
  },
  async prepare({ env }, { texture, preload }) {
    if (env === "none") return undefined;
    const isFile = env !== undefined && !STUDIOS.some((name) => name === env);
    if (isFile && typeof env === "string" && !extname(env) && !existsSync(env)) {
      const name = basename(env);
      throw new BacklotError("INVALID_ARGUMENT", `${quote(name)} is no studio and no file. ${suggest(name, STUDIOS)}`);
    }
    const panorama = isFile ? texture(env) : undefined;
    const loading = preload(new Environment(panorama ?? env as string));
    // A studio cannot fail, so nothing waits for it here.
    if (isFile) await loading;
    else loading.catch(() => {});
    return panorama;
  },
  dress({ scene }, { env }, panorama) {
    scene.environment = env === "none" ? null : new Environment(panorama ?? env as string | Texture);
  },
  update({ scene: { environment } }, { envRotation, envIntensity, envBlur }) {
    if (!environment) return;
    environment.rotation = envRotation ?? environment.rotation;
    environment.intensity = envIntensity ?? environment.intensity;
    environment.blur = envBlur ?? environment.blur;
  },
};
