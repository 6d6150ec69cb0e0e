// Moves a robot's joints. A format gives each as a node that stands at the joint's origin, with `extras.joint`.
import {
  addScaled,
  BacklotError,
  matching,
  type Node,
  quat,
  type Quaternion,
  quote,
  RADIANS_PER_DEGREE,
  refuse,
  rotate,
  toQuaternion,
  type Vec3,
} from "../../../../plugin.ts";

interface Description {
  name: string;
  type: "revolute" | "continuous" | "prismatic";
  axis: Vec3;
  limits?: readonly [number, number];
  mimic?: { joint: string; multiplier: number; offset: number };
}

/** As a part of its range. A recording strays a little beyond the limits. */
const SLACK = 0.02;

export class Joint {
  readonly name: string;
  readonly limits: Description["limits"];
  readonly slides: boolean;
  /** What a scene or a job says, in radians or metres. */
  given: number | undefined;
  /** What chance says, which counts only where they do not. */
  drawn: number | undefined;
  leader: Joint | undefined;
  readonly #description: Description;
  readonly #origin: { position: Vec3; rotation: Quaternion };
  #shown = 0;

  constructor(readonly node: Node) {
    const { name, limits, type } = this.#description = node.extras!.joint as Description;
    this.name = name;
    this.limits = limits;
    this.slides = type === "prismatic";
    this.#origin = { position: node.position, rotation: node.rotation };
  }

  get mimic(): Description["mimic"] {
    return this.#description.mimic;
  }

  get value(): number {
    const { given, leader, mimic, drawn = 0 } = this;
    return given ?? (leader ? mimic!.multiplier * leader.value + mimic!.offset : drawn);
  }

  /** It is drawn as it is given, since labels must agree with what was asked for. */
  give(value: number | undefined, warn: (message: string) => void): void {
    const { limits, name, slides } = this;
    this.given = value;
    if (!limits || value === undefined) return;
    const slack = SLACK * (limits[1] - limits[0]);
    if (value >= limits[0] - slack && value <= limits[1] + slack) return;
    warn(`joint ${quote(name)} is set beyond its limits, ${limits.join(" to ")} ${slides ? "metres" : "radians"}`);
  }

  /** From one of the units that a value or a column may state. */
  convert(value: number, unit = ""): number {
    const factors: Record<string, number> = this.slides
      ? { "": 1, m: 1, cm: 0.01, mm: 0.001 }
      : { "": 1, rad: 1, deg: RADIANS_PER_DEGREE, "°": RADIANS_PER_DEGREE };
    const short = unit.toLowerCase().replace(/^(rad|deg)(ians?|rees?)$/, "$1");
    if (Object.hasOwn(factors, short)) return value * factors[short];
    refuse(`joint ${quote(this.name)} ${this.slides ? "slides" : "turns"}, and takes no ${quote(unit)}`);
  }

  move(): void {
    const { node, value } = this;
    const { position, rotation } = this.#origin;
    const { axis } = this.#description;
    if (value === this.#shown) return;
    this.#shown = value;
    if (this.slides) {
      node.position = addScaled(position, rotate(axis, rotation), value);
    } else {
      const turn = quat.setAxisAngle([0, 0, 0, 1], axis, value);
      node.rotation = toQuaternion(quat.multiply(turn, rotation, turn));
    }
  }
}

export interface Robot {
  /** Its root link. */
  base: Node;
  /** In the order of the tree. */
  joints: Joint[];
  links: Node[];
}

/** By their bases, so that a scene and a job move the same joints. */
const robots = new WeakMap<Node, Robot>();

function robotAt(base: Node): Robot {
  const nodes = [...base.walk()];
  const joints = nodes.filter(({ extras }) => extras?.joint).map((node) => new Joint(node));
  const byName = new Map(joints.map((joint) => [joint.name, joint]));
  for (const joint of joints) joint.leader = joint.mimic && byName.get(joint.mimic.joint);
  return { base, joints, links: nodes.filter(({ extras }) => extras?.link !== undefined) };
}

export function robotsIn(root: Node): Robot[] {
  const isBase = ({ extras, parent }: Node): boolean =>
    extras?.link !== undefined && (parent?.extras?.joint ?? parent?.extras?.fixedJoint) === undefined;
  return root.walk().filter(isBase).map((base) => robots.getOrInsertComputed(base, robotAt)).toArray();
}

/** What a link shows itself, without the links after it. */
export const shapesOf = ({ children }: Node): Node[] =>
  children.filter(({ extras }) => (extras?.joint ?? extras?.fixedJoint) === undefined);

export const jointsIn = (root: Node): Joint[] => robotsIn(root).flatMap(({ joints }) => joints);

export function checkSome(joints: Joint[]): void {
  if (joints.length === 0) throw new BacklotError("INVALID_INPUT", "it has no joint that can move");
}

/** A pattern leaves a mimic to follow its leader. */
export function jointsNamed(joints: Joint[], pattern: string): Joint[] {
  checkSome(joints);
  return matching("movable joint", joints, pattern).filter(({ name, leader }) => !leader || name === pattern);
}
