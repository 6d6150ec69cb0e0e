// Poses a shot's robots as its job asks, and tells datasets how they stand.
import {
  invalid,
  invert,
  listAssignments,
  type Matrix,
  multiply,
  Node,
  quote,
  refuse,
  type Shot,
} from "../../../../plugin.ts";
import { isShown } from "../../../datasets/objects/tools.ts";
import { type Keyed, keysIn, valueAt } from "../keys/keys.ts";
import { checkSome, type Joint, jointsNamed, type Robot, robotsIn, shapesOf } from "./joints.ts";
import type { JointJob } from "./mod.ts";
import { posers } from "./posing.ts";
import { keysOf, type Trajectory } from "./trajectory.ts";

const WITH_UNIT = /^([+-]?(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?)\s*([a-z°]*)$/i;

function statedValues(joints: Joint[], { joint = [] }: JointJob): [Joint, number][] {
  return listAssignments(joint, []).flatMap(({ key, value }) => {
    const [, number, unit] = String(value).match(WITH_UNIT) ??
      refuse(`\`joint\`: ${quote(key)} takes a number, and not ${quote(value)}`);
    return jointsNamed(joints, key).map((each): [Joint, number] => [each, each.convert(Number(number), unit)]);
  });
}

/** One that slides without limits has no range to draw from, and stays. */
function drawAll(joints: Joint[], random: () => number): void {
  for (const joint of joints) {
    const [least, most] = joint.limits ?? (joint.slides ? [0, 0] : [-Math.PI, Math.PI]);
    joint.drawn = least + (most - least) * random();
  }
}

/** A link holds the links after it, so its own shapes get a node to themselves, in its frame. */
function makeLinksObjects({ base, links }: Robot): void {
  for (let above = base.parent; above; above = above.parent) {
    if (above.extras?.class !== undefined) above.extras = { ...above.extras, class: undefined };
  }
  for (const link of links) {
    const shapes = shapesOf(link);
    if (shapes.length === 0 || shapes.some(({ extras }) => extras?.ofLink)) continue;
    const body = Object.assign(new Node({ name: link.name }), { extras: { class: link.name, ofLink: true } });
    for (const shape of shapes) body.add(shape);
    link.add(body);
  }
}

const rowsOf = (matrix: Matrix): number[][] =>
  [0, 1, 2, 3].map((row) => [0, 4, 8, 12].map((at) => matrix[at + row] + 0));

function describe({ base, joints, links }: Robot): object {
  const toBase = invert(base.worldMatrix);
  let model = base;
  while (model.parent && !("clips" in model)) model = model.parent;
  return {
    name: model.name,
    baseToWorld: rowsOf(base.worldMatrix),
    joints: Object.fromEntries(joints.map(({ name, value }) => [name, value])),
    links: Object.fromEntries(links.map(({ name, worldMatrix }) => [name, rowsOf(multiply(toBase, worldMatrix))])),
  };
}

export function poseRobots(shot: Shot, job: JointJob, trajectory: Trajectory | undefined): void {
  const { fps, randomJoints, time: start = 0 } = job as JointJob & { time?: number };
  const robots = robotsIn(shot.model);
  const joints = robots.flatMap((robot) => robot.joints);
  const said = new Set<string>();
  function warn(message: string): void {
    if (!said.has(message)) shot.warn(message);
    said.add(message);
  }
  const values = new Map<Joint, Keyed<number>>([
    ...trajectory ? keysOf(trajectory, joints, warn, fps) : [],
    ...statedValues(joints, job),
  ]);
  let posed: [time: number, moment: number];
  function pose(time: number, moment = Math.round((time - start) * fps)): void {
    posed = [time, moment];
    for (const [joint, value] of values) joint.give(valueAt(value, time), warn);
    if (randomJoints) drawAll(joints, shot.random("joints", moment));
    for (const joint of joints) joint.move();
  }

  if (randomJoints) checkSome(joints);
  if (job.linkObjects && robots.length === 0) invalid("it has no links to make objects of");
  for (const robot of job.linkObjects ? robots : []) makeLinksObjects(robot);
  pose(start);
  shot.frameNotes.robots = () => robots.filter(({ base }) => isShown(base)).map(describe);
  if (values.size > 0 || randomJoints) shot.eachPose((time) => pose(time));
  const ends = keysIn([...values.values()]).map(({ keys }) => keys.at(-1)![0]);
  if (ends.length === 0 && !randomJoints) return;
  shot.isAnimated = true;
  posers.set(shot.model, (moment) => {
    const before = posed;
    pose(start + moment / fps, moment);
    return { [Symbol.dispose]: () => pose(...before) };
  });
  // The last row has a frame too.
  if (ends.length > 0) shot.duration = Math.max(...ends) + 1 / fps;
  if (!randomJoints) return;
  shot.episode = (moment) => moment;
  shot.eachFrame((_, { time, moment }) => pose(time, Math.round(moment)));
}
