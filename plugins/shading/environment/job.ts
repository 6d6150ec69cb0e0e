import {
  BacklotError,
  Box,
  checkNameOrFile,
  Environment,
  type JobFeature,
  type JobValues,
  type Options,
  type Shot,
  STUDIOS,
  type Texture,
} from "../../../plugin.ts";

/** @internal */
export const ENVIRONMENT_OPTIONS = {
  env: {
    label: "Environment",
    group: "Look",
    type: "either",
    of: [{ type: "choice", choices: [...STUDIOS, "none"] }, { type: "path", inline: true }],
    inScene: "fixed",
    value: "name|file",
    help: "studio (default), bright, soft, dramatic, jewellery, none, or a panorama",
  },
  envRotation: {
    label: "Environment's rotation",
    group: "Look",
    type: "number",
    inScene: "keyed",
    value: "degrees",
    help: "turn the environment",
  },
  envFollow: {
    label: "Environment follows",
    group: "Look",
    type: "boolean",
    inScene: "fixed",
    help: "turn the environment with the camera (default: a studio, in spins and at angles)",
    negation: "keep it where it is",
  },
  envGround: {
    label: "Environment's ground",
    group: "Look",
    type: "either",
    of: [{ type: "boolean" }, { type: "number", min: 1e-6 }],
    inScene: "fixed",
    value: "height",
    help:
      "stand the model on a panorama's ground, which was photographed from this height (default 1.6, or more for a large model)",
  },
  envIntensity: {
    label: "Environment's strength",
    group: "Look",
    type: "number",
    min: 0,
    inScene: "keyed",
    value: "factor",
    help: "scale the environment's light",
  },
  envBlur: {
    label: "Environment's blur",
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

/** The height of a tripod, and how many times that the surroundings are taken to be away. */
const USUAL_HEIGHT = 1.6;
const DOME_RADIUS = 12;

/** Each shot's own, before it follows the camera. */
const rotations = new WeakMap<Shot, number>();

/** Views that must agree with each other keep their light, and so does a camera that the user has placed. */
function followsUnasked({ plan }: Shot, job: JobValues): boolean {
  const { cameras } = job.frameLayout;
  if (cameras === "several" || job.dataset) return false;
  return cameras === "moving" || (!plan.isGiven && (job.azimuth ?? (job as { angle?: string }).angle) !== undefined);
}

export const groundingFeature: JobFeature<typeof ENVIRONMENT_OPTIONS> = {
  phase: "scene",
  dress({ scene, bounds }, { envGround }) {
    const { center, min, size, isEmpty } = envGround ? bounds() : new Box();
    if (isEmpty) return;
    // From a tripod's height, the ground under a larger model would be mere streaks.
    const height = envGround === true ? Math.max(USUAL_HEIGHT, Math.max(...size) / 3) : envGround as number;
    const radius = Math.max(DOME_RADIUS * height, 4 * Math.hypot(...size));
    scene.background = "environment";
    scene.settings.environmentGround = { center: [center[0], min[1], center[2]], height, radius };
  },
};

export const followingFeature: JobFeature<typeof ENVIRONMENT_OPTIONS> = {
  phase: "finish",
  async dress(shot, job) {
    const { env = "studio", envFollow, envGround } = job;
    const mayFollow = envFollow ?? (!envGround && STUDIOS.some((name) => name === env));
    if (!mayFollow || !shot.scene.environment || !(envFollow || followsUnasked(shot, job))) return;
    (await import("./following.ts")).followCamera(shot, job, () => rotations.get(shot)!);
  },
};

export const environmentFeature: JobFeature<typeof ENVIRONMENT_OPTIONS, Texture | undefined> = {
  options: ENVIRONMENT_OPTIONS,
  phase: "stage",
  check({ env, background, envGround }) {
    if (envGround && background !== undefined && !SKY_NAMES.includes(background as string)) {
      throw new BacklotError(
        "INVALID_ARGUMENT",
        "`envGround` shows the environment, so it takes no other `background`",
      );
    }
    if (env !== "none" || !(envGround || SKY_NAMES.includes(background as string))) return;
    throw new BacklotError("INVALID_ARGUMENT", "the background cannot be an environment that is none");
  },
  async prepare({ env }, { texture, preload }) {
    if (env === "none") return undefined;
    const isFile = env !== undefined && !STUDIOS.some((name) => name === env);
    if (isFile) checkNameOrFile("studio", env, STUDIOS);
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
  update(shot, { envRotation = 0, envIntensity, envBlur }) {
    const { environment } = shot.scene;
    if (!environment) return;
    rotations.set(shot, environment.rotation = envRotation);
    environment.intensity = envIntensity ?? environment.intensity;
    environment.blur = envBlur ?? environment.blur;
  },
};
