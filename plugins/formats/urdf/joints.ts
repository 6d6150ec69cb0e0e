// A robot's joints: where each lies, how it moves, and which other it follows.
import { about, invalid, quote, suggest, toVec3, type Vec3, vec3 } from "../../../plugin.ts";
import { child, type Element } from "../mesh_tools/xml.ts";
import { nameOf, numberOf, numbersOf, type Origin, originOf } from "./values.ts";

const MOVABLE_TYPES = ["revolute", "continuous", "prismatic"] as const;
/** No one number sets these, so they stay at their origins. Bullet adds the last. */
const HELD_TYPES = ["fixed", "floating", "planar", "spherical"];

/** What the node of a movable joint has as `extras.joint`. Values are in radians or metres. */
export interface Motion {
  name: string;
  type: (typeof MOVABLE_TYPES)[number];
  /** A unit vector in the joint's frame. */
  axis: Vec3;
  limits?: [lower: number, upper: number];
  /** Its value is `multiplier` times that of another movable joint, plus `offset`. */
  mimic?: { joint: string; multiplier: number; offset: number };
}

export interface Joint {
  name: string;
  parent: string;
  child: string;
  origin: Origin;
  motion?: Motion;
}

type Warn = (message: string) => void;

function axisOf(joint: Element): Vec3 {
  const axis = numbersOf(child(joint, "axis"), "xyz", 3) ?? [1, 0, 0];
  if (vec3.length(axis) === 0) invalid("it moves, but its axis is 0 0 0");
  return toVec3(vec3.normalize([0, 0, 0], axis));
}

function limitsOf(joint: Element): Motion["limits"] {
  const limit = child(joint, "limit");
  const isEndless = [limit?.attributes.lower, limit?.attributes.upper].some((text) => /^[+-]?inf/i.test(text ?? ""));
  if (isEndless) return undefined;
  const lower = numberOf(limit, "lower") ?? 0;
  const upper = numberOf(limit, "upper") ?? 0;
  // For a joint with no limits, CAD exporters write 0 and 0, and Bullet a lower one above the upper.
  const isUnset = (lower === 0 && upper === 0) || lower > upper;
  return isUnset ? undefined : [lower, upper];
}

function mimicOf(joint: Element): Motion["mimic"] {
  const mimic = child(joint, "mimic");
  if (!mimic) return undefined;
  return {
    joint: mimic.attributes.joint || invalid("its <mimic> names no joint"),
    multiplier: numberOf(mimic, "multiplier") ?? 1,
    offset: numberOf(mimic, "offset") ?? 0,
  };
}

function motionOf(joint: Element): Motion | undefined {
  const given = joint.attributes.type || invalid("it has no type");
  if (HELD_TYPES.includes(given)) return undefined;
  const type = MOVABLE_TYPES.find((known) => known === given);
  if (!type) invalid(`there is no type ${quote(given)}. ${suggest(given, [...MOVABLE_TYPES, ...HELD_TYPES])}`);
  const limits = type === "continuous" ? undefined : limitsOf(joint);
  const mimic = mimicOf(joint);
  return { name: nameOf(joint), type, axis: axisOf(joint), ...limits && { limits }, ...mimic && { mimic } };
}

function readJoint(joint: Element): Joint {
  const name = nameOf(joint);
  const linkOf = (tag: string): string => child(joint, tag)?.attributes.link || invalid(`it names no ${tag} link`);
  try {
    return { name, parent: linkOf("parent"), child: linkOf("child"), origin: originOf(joint), motion: motionOf(joint) };
  } catch (error) {
    throw about(`joint ${quote(name)}`, error, "INVALID_INPUT");
  }
}

/** Leaves only mimics of joints that can move. */
function checkLeaders(joints: Map<string, Joint>, warn: Warn): void {
  for (const { name, motion } of joints.values()) {
    if (!motion?.mimic) continue;
    const wanted = motion.mimic.joint;
    const leader = joints.get(wanted);
    const claim = `joint ${quote(name)} mimics ${quote(wanted)}`;
    if (!leader) invalid(`${claim}, which is no joint. ${suggest(wanted, joints.keys())}`);
    if (leader.motion) continue;
    warn(`${claim}, which cannot move, so it is set on its own`);
    delete motion.mimic;
  }
}

function checkMimicCircles(joints: Map<string, Joint>): void {
  const cleared = new Set<string>();
  for (const first of joints.keys()) {
    const chain = new Set<string>();
    let name: string | undefined = first;
    while (name !== undefined && !cleared.has(name)) {
      if (chain.has(name)) invalid(`joints mimic each other in a circle: ${[...chain, name].map(quote).join(", ")}`);
      chain.add(name);
      name = joints.get(name)!.motion?.mimic?.joint;
    }
    for (const follower of chain) cleared.add(follower);
  }
}

/** In the file's order. */
export function readJoints(elements: Element[], warn: Warn): Joint[] {
  const joints = new Map<string, Joint>();
  for (const joint of elements.map(readJoint)) {
    if (joints.has(joint.name)) invalid(`two joints are named ${quote(joint.name)}`);
    joints.set(joint.name, joint);
  }
  checkLeaders(joints, warn);
  checkMimicCircles(joints);
  return [...joints.values()];
}
