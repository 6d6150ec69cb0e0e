// Has a shot show another arrangement in each frame.
import { type FramePlace, invalid, type JobValues, Light, type Node, type Shot } from "../../../../plugin.ts";
import { posers } from "../joints/posing.ts";
import { Arranger } from "./arranger.ts";
import { randomCamera } from "./camera.ts";
import { checkJob, checkTraceable } from "./checks.ts";
import { type State, USUAL_SECONDS } from "./flight.ts";
import { layFloor } from "./floor.ts";
import { addLights } from "./lights.ts";
import { Painter } from "./looks.ts";
import type { Plan } from "./plan.ts";

interface Clock {
  episode(moment: number): number;
  timeOf(place: FramePlace): number;
}

const STUDIO_INTENSITY = 0.5;

/** The usual studio is meant to be the only light, and would wash the shadows out. */
function dimStudio({ scene }: Shot, { env, envIntensity }: JobValues): void {
  if (!scene.environment || env !== undefined || envIntensity !== undefined) return;
  scene.environment.intensity = STUDIO_INTENSITY;
}

/** Which scene a frame shows, and how many seconds into that scene's motion. */
function clockOf({ motion }: Plan, { fps, frameLayout: { clock } }: JobValues): Clock {
  if (!motion) return { episode: (moment) => moment, timeOf: () => 0 };
  const { type, seconds = type === "rest" ? Infinity : USUAL_SECONDS } = motion;
  const frames = clock === "stopped" ? Infinity : Math.max(1, Math.round(seconds * fps));
  const episode = (moment: number): number => Math.floor(moment / frames);
  return { episode, timeOf: ({ moment, time }) => time - (episode(moment) && episode(moment) * frames / fps) };
}

/** A camera exposes for light that chance has chosen, and leaves alone what a user has set. */
function choosesLight({ lights }: Plan, isLit: boolean, job: JobValues): boolean {
  return !isLit && lights?.intensity === undefined && job.envIntensity === undefined && job.lights === undefined;
}

export async function dressScatter(shot: Shot, job: JobValues, [node, another]: Node[]): Promise<void> {
  if (another) invalid("both it and the stage have a scatter, and a shot may have one");
  const scales = [0, 4, 8].map((at) => Math.hypot(...node.worldMatrix.slice(at, at + 3)));
  if (!(Math.min(...scales) > 0.9999 * Math.max(...scales))) {
    invalid("its scatter is stretched, and so cannot be posed");
  }
  const plan = node.extras!.scatter as Plan;
  const { kinds } = plan;
  const { scene } = shot;
  const floor = node.children[kinds.length];
  const isClutter = !shot.model.walk().some((each) => each === node);
  const hasCamera = !isClutter || plan.camera !== undefined;
  const { motion } = plan;
  const { episode, timeOf } = clockOf(plan, job);
  const start = job.time as number | undefined ?? 0;
  const seconds = motion?.seconds ?? USUAL_SECONDS;
  checkJob(shot, job, hasCamera, motion !== undefined);
  const poser = isClutter ? undefined : posers.get(shot.model);
  // Flow looks a frame beyond the last.
  const arranger = new Arranger(shot, node, Math.max(0, start) + seconds + 1 / job.fps, poser);
  if (job.engine === "path") checkTraceable(arranger.copies.flat());
  await arranger.survey(isClutter ? shot.model : undefined);

  const painters = kinds.map(({ material }, kind) => material && shot.use(new Painter(material, plan.textures[kind])));
  const showFloor = layFloor(shot, floor, plan, arranger.ground);
  const hasFloor = floor.visible;
  const isLit = scene.walk().some((each) => each instanceof Light);
  const setLights = addLights(node, plan.lights ?? (isLit ? { count: 0 } : {}), plan.unit, job);
  if (node.children.at(-1) instanceof Light) dimStudio(shot, job);
  node.extras = { ...node.extras, isMetered: choosesLight(plan, isLit, job) };

  let shown: { index?: number; nodes: readonly Node[] } = {
    nodes: kinds.flatMap((_, kind) => node.children[kind].children),
  };
  function show(index: number): void {
    if (shown.index === index) return;
    const { lying, box } = arranger.get(index);
    const random = shot.random("scatter materials", index);
    for (const copy of shown.nodes) copy.visible = false;
    for (const { node, kind, position, rotation } of lying) {
      painters[kind]?.paint(node, random);
      Object.assign(node, { visible: true, position, rotation });
    }
    setLights(box, shot.random("scatter lights", index));
    shown = { index, nodes: lying.map(({ node }) => node) };
  }

  const states = new Map<Node, State>();
  function move(index: number, time: number): void {
    const { lying, flight } = arranger.get(index);
    states.clear();
    for (const [at, { node }] of flight ? lying.entries() : []) {
      const { position, rotation } = states.getOrInsert(node, flight!.stateOf(at, time));
      Object.assign(node, { position, rotation });
    }
  }

  // What measures the scene before it is drawn sees the first arrangement, on every shard. An angle frames no floor.
  show(0);
  floor.visible &&= job.angle === undefined;
  shot.episode = episode;
  shot.eachFrame((_, place) => {
    const index = episode(place.moment);
    show(index);
    move(index, timeOf(place));
    showFloor(index);
  });
  if (motion?.type === "rest") {
    Object.assign(shot, { isAnimated: true, duration: motion.seconds ?? shot.duration ?? seconds });
  } else if (motion) {
    const { describeMotion } = await import("./velocities.ts");
    Object.assign(shot, { isAnimated: true, duration: seconds });
    shot.frameNotes.motion = () => describeMotion(scene, node, states);
  }
  // A hidden floor needs a ground shadow under every arrangement, and a shown one none.
  if (hasFloor) shot.ground = null;
  else if (arranger.ground.floor && shot.ground !== null) {
    shot.ground = { center: floor.worldPosition, side: 2 * Math.max(...arranger.ground.reach) * plan.unit * scales[0] };
  }
  if (!hasCamera) return;
  const setting = { given: plan.camera ?? {}, job, picture: shot.size, calibrated: shot.view.fov };
  shot.camera = (frame, place) => {
    const index = episode(place.moment);
    const random = shot.random("scatter camera", ...motion ? [index, place.view] : [frame]);
    return randomCamera(arranger.get(index), node.worldMatrix, setting, random, timeOf(place));
  };
}
