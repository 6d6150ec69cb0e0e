// Sets up one input as one take or, where a plugin cuts it, as several with a scene each.
import { about, checkArgument } from "../base/errors.ts";
import { quote } from "../base/names.ts";
import { changeLimits, checkLimit, DEFAULT_LIMITS } from "../data/limits.ts";
import type { Texture } from "../material/texture.ts";
import type { Run, Shot, Take } from "../plugin/shot.ts";
import { Camera } from "../scene/camera.ts";
import type { Model } from "../scene/model.ts";
import { Direction } from "./direction.ts";
import type { ShotContext } from "./input.ts";
import type { Look } from "./look.ts";
import type { Plan } from "./plan.ts";
import { type ReadyTake, setUpTake } from "./take.ts";
import { takeAt } from "./timeline.ts";

/** A shot that plugins have dressed, and that can be drawn. */
export interface ReadyShot extends Omit<ReadyTake, "cameraFor"> {
  /** That of the take which was posed last. */
  readonly shot: Shot;
  /** Likewise. All takes agree on the number, the time and the size of each frame. */
  readonly plan: Plan;
  /**
   * Poses a scene for a frame, whatever frame came before, and gives its camera, which is the same object for all.
   * `time` is the frame's own by default.
   */
  cameraFor(frame: number, time?: number): Camera;
  /** The take that shows in a whole frame, and the one before it while that still shows too. */
  takesOf(frame: number): { current: ReadyTake; outgoing?: ReadyTake };
}

function takesOf({ job, scene }: ShotContext, model: Model, look: Look): readonly Take[] | undefined {
  const directed = new Direction(job, model, look).jobAt(0);
  const scenes = [model, ...look.directors];
  const takes = look.catalog.features.map((feature) => feature.takes?.(directed, scenes)).findLast(Boolean);
  if (!takes) return undefined;
  const areInOrder = takes.length > 0 && takes.every(({ start }, at) => at === 0 || start > takes[at - 1].start);
  checkArgument(areInOrder, "a shot's takes must start one after another");
  checkArgument(takes.length === 1 || !scene, "a scene that stays open has no cuts. Give it to `render`.");
  const nodes = scenes.reduce((count, each) => count + each.walk().toArray().length, 0);
  checkLimit(changeLimits(DEFAULT_LIMITS, job.limit), "nodes", takes.length * nodes);
  return takes;
}

async function setUp(context: ShotContext, model: Model, look: Look, run: Run): Promise<ReadyShot> {
  using stack = new DisposableStack();
  const given = takesOf(context, model, look);
  const said = new Set<string>();
  const onWarning = (message: string): void => {
    if (!said.has(message)) context.onWarning(message);
    said.add(message);
  };
  const takes: ReadyTake[] = [];
  for (const [index, { name }] of (given ?? [{ name: undefined }]).entries()) {
    const own = index === 0 ? model : stack.use(model.clone({ materials: true }));
    try {
      takes.push(stack.use(await setUpTake({ ...context, onWarning }, own, look, { run, takes: given, index })));
    } catch (error) {
      throw name === undefined ? error : about(quote(name), error, "INVALID_INPUT");
    }
  }
  const [first] = takes;
  const indexAt = (time: number): number => given ? takeAt(given, time) : 0;
  let posed = takes[indexAt(first.plan.timeOf(0))];
  // One camera follows that of each frame, so that a run may jump between any.
  const follower = stack.adopt(new Camera(), (camera) => camera.remove());

  const kept = stack.move();
  return {
    get shot(): Shot {
      return posed.shot;
    },
    get plan(): Plan {
      return posed.plan;
    },
    get isMeasured(): boolean {
      return takes.some(({ isMeasured }) => isMeasured);
    },
    up: first.up,
    depthScale: Math.min(...takes.map(({ depthScale }) => depthScale)),
    sources: [...new Set(takes.flatMap(({ sources }) => sources))],
    moves: given !== undefined || first.moves,
    textureSides: (): Map<Texture, number> => takes.length === 1 ? first.textureSides() : new Map(),
    cameraFor(frame, time) {
      // An open shutter stays in the take of its frame.
      posed = takes[indexAt(time ?? first.plan.timeOf(Math.round(frame)))];
      const camera = posed.cameraFor(frame, time);
      if (follower.parent !== camera) camera.add(follower);
      return Object.assign(follower, { lens: camera.lens });
    },
    takesOf(frame) {
      const time = first.plan.timeOf(frame);
      const index = indexAt(time);
      const overlaps = index > 0 && time < given![index].start + (given![index].overlap ?? 0);
      return { current: takes[index], outgoing: overlaps ? takes[index - 1] : undefined };
    },
    [Symbol.dispose]: () => kept.dispose(),
  };
}

export function setUpShot(context: ShotContext, model: Model, look: Look, run: Run): Promise<ReadyShot> {
  return setUp(context, model, look, run).catch((error) =>
    Promise.reject(about(quote(model.name), error, "INVALID_INPUT"))
  );
}
