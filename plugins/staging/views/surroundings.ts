// Gives each frame a random light and background.
import {
  Environment,
  euler,
  type FramePlace,
  joinFrame,
  Light,
  Material,
  numberedViews,
  Shader,
  type Shot,
  STUDIOS,
  Texture,
} from "../../../plugin.ts";
import backdrop from "./backdrop.glsl" with { type: "text" };
import { picturesIn, RecentFiles } from "./folders.ts";
import type { ViewsJob as Job } from "./options.ts";

type Random = () => number;
type Change = (random: Random) => void;

const BACKDROP = new Shader({ name: "Backdrop", fragment: backdrop, keywords: ["DISPLAY_COLORS"] });
/** Filtering a panorama is slow, while a picture is only decoded. */
const KEPT_PANORAMAS = 8;
const KEPT_PICTURES = 2;
/** The light is up to this many stops brighter or darker. */
const STOPS = 0.5;
const SUN = { share: 0.5, elevation: [20, 80], intensity: [1, 3], skyBeside: 0.5 } as const;
/** The least part of a picture's side that a background is cut to. */
const LEAST_CROP = 0.6;
/** The tangent of half the angle from which a distorted view counts as wide. */
const WIDE = 1;

const oneOf = <Item>(items: readonly Item[], random: Random): Item => items[Math.floor(random() * items.length)];
const between = ([least, most]: readonly [number, number], random: Random): number => least + random() * (most - least);

/** A wide curved lens is drawn as the faces of a cube, and each would show the whole of a flat picture. */
function isWide({ plan, size }: Shot, { lens, distortion, fov, fovRange }: Job): boolean {
  const isCurved = (type: unknown): boolean => type === "fisheye" || type === "equirectangular";
  const spread = (degrees: number): number => Math.tan(degrees * Math.PI / 360) * Math.max(1, size[0] / size[1]);
  if (isCurved(lens) || (distortion && spread(fovRange?.[1] ?? fov as number) > WIDE)) return true;
  const given = Array.from({ length: plan.isGiven ? plan.count : 0 }, (_, frame) => plan.at(frame).camera.lens);
  return given.some((lens) =>
    isCurved(lens.type) ||
    (lens.type === "pinhole" && lens.dist?.some(Boolean) && Math.max(lens.cx / lens.fx, lens.cy / lens.fy) > WIDE)
  );
}

/** What a job's shots share. */
export class Surroundings implements Disposable {
  readonly #job: Job;
  readonly #panoramas = new RecentFiles(KEPT_PANORAMAS, (path) => new Environment(path));
  readonly #pictures = new RecentFiles(KEPT_PICTURES, (path) => Texture.fromFile(path));

  /** A wrong folder fails the job here, once. Each shot lists it anew, since a service keeps this for long. */
  constructor(job: Job) {
    this.#job = job;
    for (const option of ["randomLight", "randomBackground"] as const) picturesIn(job, option);
  }

  dress(shot: Shot): void {
    const { frameLayout, randomPer, randomLight, randomBackground } = this.#job;
    // A view keeps its surroundings while an animation plays. Without one, each frame may be a scene of its own.
    const isPerView = Object.keys(frameLayout.views).length > 0 &&
      (shot.animation !== null || shot.plan.span !== undefined);
    // The cameras of a rig see one world.
    const apart = shot.plan.isGiven ? {} : numberedViews(frameLayout.views);
    function keyOf({ moment, views }: FramePlace): number {
      const scene = shot.episode?.(Math.round(moment)) ?? (isPerView ? 0 : moment);
      return randomPer === "model" ? 0 : joinFrame(apart, { moment: scene, views });
    }
    const each = (name: string, change: Change): void =>
      shot.eachFrame((_, place) => change(shot.random(name, keyOf(place))));
    if (randomLight) each("light", this.#lighting(shot));
    if (randomBackground) each("background", this.#backgrounds(shot));
  }

  [Symbol.dispose](): void {
    this.#panoramas[Symbol.dispose]();
    this.#pictures[Symbol.dispose]();
  }

  #lighting({ scene, use }: Shot): Change {
    const files = picturesIn(this.#job, "randomLight");
    const { env, envIntensity = 1, envBlur = 0 } = this.#job as {
      env?: string;
      envIntensity?: number;
      envBlur?: number;
    };
    const own = env ? [scene.environment!] : STUDIOS.map((name) => use(new Environment(name)));
    // A panorama has whatever sun belongs to it.
    const sun = files || env ? undefined : scene.add(new Light("directional", { name: "sun", shadow: true }));
    return (random) => {
      const environment = files ? this.#panoramas.get(oneOf(files, random)) : oneOf(own, random);
      const rotation = 360 * random();
      const strength = envIntensity * 2 ** between([-STOPS, STOPS], random);
      if (sun) {
        sun.visible = random() < SUN.share;
        sun.rotation = euler(-between(SUN.elevation, random), 360 * random(), 0);
        sun.intensity = strength * between(SUN.intensity, random);
      }
      const intensity = strength * (sun?.visible ? SUN.skyBeside : 1);
      scene.environment = Object.assign(environment, { rotation, intensity, blur: envBlur });
    };
  }

  #backgrounds(shot: Shot): Change {
    const { scene, use } = shot;
    const files = picturesIn(this.#job, "randomBackground");
    if (this.#job.randomBackground === "env") return () => scene.background = "environment";
    if (!files) {
      return (random) => scene.background = `#${Math.floor(random() * 2 ** 24).toString(16).padStart(6, "0")}`;
    }
    const material = use(new Material(BACKDROP, { keywords: ["DISPLAY_COLORS"] }));
    material.setFloat("uAround", Number(isWide(shot, this.#job)));
    return (random) => {
      material.setTexture("uPicture", this.#pictures.get(oneOf(files, random)), { wrap: "clamp" });
      material.setVector("uCrop", [random(), random(), between([LEAST_CROP, 1], random), random() < 0.5 ? -1 : 1]);
      scene.background = material;
    };
  }
}
