// Sets each frame's exposure as a meter of incident light would, so that it holds still while things move.
import {
  Environment,
  Light,
  type Node,
  parseColor,
  type Shot,
  STUDIOS,
  Texture,
  type Vec3,
  vec3,
} from "../../../plugin.ts";
import { surroundingsOf } from "./faults.ts";
import type { SensorJob } from "./mod.ts";
import { LEVELLED } from "./names.ts";

/** What a white matte surface is brought to, and the stops by which a frame may miss that. */
const WHITE = 1.25;
const STOPS = 0.3;
/** The part of a lamp's light that the surfaces which face it get, on average. */
const FACING = 0.85;
const KEPT_PANORAMAS = 8;

/** A panorama's strength is known only to a loader, so each is replaced by one of a known strength. */
class Levelled implements Disposable {
  readonly #twins = new Map<Texture, Environment>();

  of(environment: Environment): Environment {
    const { panorama, intensity, rotation, blur } = environment;
    const { source } = panorama;
    if ("generator" in source && [LEVELLED, ...STUDIOS].includes(source.generator)) return environment;
    const make = (): Environment =>
      new Environment(new Texture(panorama.name, { generator: LEVELLED, input: source as never }));
    const twin = this.#twins.get(panorama) ?? make();
    this.#twins.delete(panorama);
    this.#twins.set(panorama, twin);
    for (const [key, old] of [...this.#twins].slice(0, -KEPT_PANORAMAS)) {
      old.panorama.dispose();
      this.#twins.delete(key);
    }
    return Object.assign(twin, { intensity, rotation, blur });
  }

  [Symbol.dispose](): void {
    for (const { panorama } of this.#twins.values()) panorama.dispose();
  }
}

/** What a white matte surface at a place gives back of a lamp that it faces. */
function brightnessOf(light: Light, place: Vec3): number {
  const { type, intensity, color, width, height, worldPosition } = light;
  const strength = intensity * Math.max(...parseColor(color).slice(0, 3)) / Math.PI;
  if (type === "directional") return strength;
  const square = vec3.squaredDistance(worldPosition, place);
  return type === "area" ? strength * width * height / (square + width * height / Math.PI) : strength / square;
}

function shownLights(node: Node): Light[] {
  return node.visible ? [...node instanceof Light ? [node] : [], ...node.children.flatMap(shownLights)] : [];
}

/** The light is measured at `meter`, or else in the middle of the subject. */
export function exposeAutomatically(shot: Shot, job: SensorJob, meter: Node | undefined): void {
  const { scene } = shot;
  const levelled = shot.use(new Levelled());
  const place = meter?.worldPosition ?? shot.bounds().center;
  let exposure = job.exposure as number;
  shot.eachPose((_, now) => exposure = now.exposure as number);
  shot.eachFrame((_, frame) => {
    scene.environment &&= levelled.of(scene.environment);
    const lamps = shownLights(scene).reduce((sum, light) => sum + brightnessOf(light, place), 0);
    const measured = (scene.environment?.intensity ?? 0) + FACING * lamps;
    const miss = 2 ** (STOPS * (2 * shot.random("exposure", ...surroundingsOf(shot, frame))() - 1));
    scene.exposure = exposure * (measured > 0 && measured < Infinity ? miss * WHITE / measured : 1);
  });
}
