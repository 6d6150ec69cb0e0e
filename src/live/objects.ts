// What a client holds of a live scene: each object's description, and handles to change it by. Node loads this file too.
import { BacklotError, checkArgument, refuse } from "../base/errors.ts";
import type { Vec3 } from "../base/math.ts";
import { quote, suggest } from "../base/names.ts";
import { isPlainObject, withoutBlobs } from "../data/bytes.ts";
import { type Change, valueIn, type ValuePath } from "../data/description.ts";
import type { SceneMaterialValue, SceneNodeEdit, SceneObject } from "../data/scene_description.ts";
import type { Adding, Facts } from "./protocol.ts";

/** All that is needed to add an object again, after a crash. */
export interface Held extends Adding {
  facts?: Facts;
}

/** What a handle needs of its renderer. */
export interface Holder {
  /** Sends some changes, and keeps them if they are taken. */
  change(held: Held, changesOf: () => Promise<Change[]> | Change[]): Promise<void>;
  /** Keeps a change that cannot be wrong, for the next call to send. */
  queue(held: Held, change: Change): void;
}

/** Some of an object's fields, or of a node's. Null takes a field away. */
export type Settings<Fields> = Fields extends unknown ? { [Key in keyof Fields]?: Fields[Key] | null } : never;

/** The fields whose own keys are set one by one. */
const TABLES = /^(material|set|joints|instances|settings|materials|nodes(\n[^\n]*(\nmaterial)?)?)$/;

/** A copy, so that what was sent stays as it was. */
export function snapshotOf<Value>(value: Value): Value {
  if (ArrayBuffer.isView(value)) return Object.getPrototypeOf(Uint8Array).prototype.slice.call(value);
  if (Array.isArray(value)) return value.map(snapshotOf) as Value;
  if (typeof value === "number") checkArgument(!Number.isNaN(value), "a scene cannot hold NaN");
  if (!isPlainObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, field]) => [key, snapshotOf(field)])) as Value;
}

/** A material's name, or a list of `KEY=VALUE`, as the values that it stands for. */
function asTable(value: unknown): Record<string, unknown> {
  if (!Array.isArray(value)) return { preset: value };
  return Object.fromEntries(value.map((text) => String(text).split(/=(.*)/s, 2).map((half) => half.trim())));
}

/** The changes that give some data new fields at a path. */
export function changesFor(whole: unknown, path: ValuePath, fields: object): Change[] {
  const earlier = valueIn(whole, path);
  if (earlier !== undefined && (!isPlainObject(earlier) || "bytes" in earlier)) {
    const merged = Object.entries({ ...asTable(earlier), ...fields }).filter(([, value]) => value !== null);
    return [{ path, value: Object.fromEntries(merged) }];
  }
  return Object.entries(fields).filter(([, value]) => value !== undefined).flatMap(([key, value]) => {
    const isTable = isPlainObject(value) && !("bytes" in value) && TABLES.test([...path, key].join("\n"));
    return isTable ? changesFor(whole, [...path, key], value) : [{ path: [...path, key], value }];
  });
}

export function numbersOf(name: string, value: unknown, counts: number[]): number[] {
  const numbers = typeof value === "number" ? [value] : Array.from(Object(value) as ArrayLike<number>).flat();
  const isTransposed = name === "pose" && numbers.slice(12, 15).some((value) => Math.abs(value) > 1e-5);
  checkArgument(!isTransposed, "a pose goes row by row, with 0, 0, 0, 1 as its last. Transpose it.");
  if (counts.includes(numbers.length) && numbers.every(Number.isFinite)) return numbers;
  const wanted = name === "pose" ? "4 by 4" : counts.join(" or ");
  throw new BacklotError("INVALID_ARGUMENT", `\`${name}\` takes ${wanted} finite numbers. Keys are given by \`set\`.`);
}

function checkName(what: string, name: string, known: readonly string[]): void {
  if (name.includes("*") || known.includes(name)) return;
  throw new BacklotError("NOT_FOUND", `there is no ${what} ${quote(name)}. ${suggest(name, known)}`);
}

interface Target {
  held: Held;
  path: ValuePath;
  holder: Holder;
}

/** What each handle stands for. */
export const targets = new WeakMap<object, Target>();

const ASSIGNED = ["position", "rotation", "scale", "target", "pose", "visible", "joints"];

/** A misspelt property would otherwise change nothing, in silence. It lies at the end of a handle's prototypes. */
const STRICT = new Proxy({}, {
  set(_, key): never {
    const hint = `${suggest(String(key), ASSIGNED)} Any other field is given by \`set\`.`;
    throw new BacklotError("INVALID_ARGUMENT", `${quote(String(key))} cannot be assigned. ${hint}`);
  },
});

/**
 * An object of a live scene, or a node of a model. Its place can be assigned, which costs nothing until the next call
 * to its renderer. Anything else is changed by `set`.
 */
export class LiveNode<Fields = SceneNodeEdit> {
  /** A renderer makes them. */
  constructor(target: object) {
    targets.set(this, target as Target);
  }

  /** Relative to its parent. Each of these is undefined until it is given. */
  get position(): readonly number[] | undefined {
    return this.#read("position");
  }
  set position(value: ArrayLike<number>) {
    this.#place("position", numbersOf("position", value, [3]));
  }

  /** In degrees about X, Y and Z. */
  get rotation(): readonly number[] | undefined {
    return this.#read("rotation");
  }
  set rotation(value: ArrayLike<number>) {
    this.#place("rotation", numbersOf("rotation", value, [3]));
  }

  /** Along its own axes. */
  get scale(): readonly number[] | number | undefined {
    return this.#read("scale");
  }
  set scale(value: ArrayLike<number> | number) {
    this.#place(
      "scale",
      typeof value === "number" ? numbersOf("scale", value, [1])[0] : numbersOf("scale", value, [3]),
    );
  }

  /** A point to aim its -Z at. */
  get target(): readonly number[] | undefined {
    return this.#read("target");
  }
  set target(value: ArrayLike<number>) {
    this.#place("target", numbersOf("target", value, [3]));
  }

  /** A 4 by 4 matrix, row by row, which is applied after those. */
  get pose(): readonly number[] | undefined {
    return this.#read("pose");
  }
  set pose(value: ArrayLike<number> | readonly (readonly number[])[]) {
    this.#place("pose", numbersOf("pose", value, [16]));
  }

  /** False hides it with all below it. */
  get visible(): boolean {
    return this.#read("visible") ?? true;
  }
  set visible(value: boolean) {
    this.#place("visible", Boolean(value));
  }

  /** Changes some fields, as a scene would say them. Those within `material`, `set` and `nodes` change one by one. */
  set(fields: Settings<Fields>): Promise<void> {
    const { held, path, holder } = targets.get(this)!;
    const given = snapshotOf(fields) as object;
    return holder.change(held, async () => changesFor(held.object, path, await withoutBlobs(given) as object));
  }

  #read<Value>(name: string): Value | undefined {
    const { held, path } = targets.get(this)!;
    return Object.freeze(valueIn(held.object, [...path, name])) as Value;
  }

  #place(name: string, value: unknown): void {
    const { held, path, holder } = targets.get(this)!;
    holder.queue(held, { path: [...path, name], value });
  }
}
Object.setPrototypeOf(LiveNode.prototype, STRICT);

/** One of a model's materials, or all that a pattern names. */
export interface LiveMaterial {
  /** Changes some values, such as `color` or `texture`. Null takes an earlier change back. */
  set(values: Readonly<Record<string, SceneMaterialValue | null>>): Promise<void>;
}

/** In radians or metres: some joints by name, or all of them in the order of `jointLimits`. */
export type JointValues = Readonly<Record<string, number>> | ArrayLike<number>;

/** A model's `joints` as they are once it has these values. */
export function jointsWith({ object, facts }: Held, given: JointValues): Record<string, unknown> {
  const names = facts!.joints.map(({ name }) => name);
  checkArgument(names.length > 0, "that object has no joint that can move");
  const isList = Array.isArray(given) || ArrayBuffer.isView(given);
  const pairs = isList
    ? numbersOf("joints", given, [names.length]).map((value, index) => [names[index], value] as const)
    : Object.entries(given);
  for (const [name, value] of pairs) {
    checkName("joint", name, names);
    numbersOf(name, [value], [1]);
  }
  const kept = Object.entries(object.joints ?? {}).filter(([name]) => !pairs.some(([other]) => other === name));
  return Object.fromEntries([...kept, ...pairs]);
}

/** An object of a live scene. */
export class LiveObject extends LiveNode<SceneObject> {
  /** Its least and greatest corners as it was added. */
  get bounds(): readonly [Vec3, Vec3] | null {
    return this.#facts.bounds;
  }

  /** The names of a model's material variants. */
  get variants(): readonly string[] {
    return this.#facts.variants;
  }

  /** A model's animations. */
  get animations(): readonly { name: string; duration: number }[] {
    return this.#facts.animations;
  }

  /** A robot's joints, in radians or metres. Assign one of them, some by name, or a list of all. */
  get joints(): Record<string, number> {
    const given = Object(targets.get(this)!.held.object.joints);
    const values = Object.fromEntries(this.#facts.joints.map(({ name }) => [name, given[name] ?? 0]));
    return new Proxy(values, {
      set: (_, name, value) => {
        this.joints = { [name]: value };
        return Reflect.set(values, name, value);
      },
    });
  }
  set joints(values: JointValues) {
    const { held, holder } = targets.get(this)!;
    holder.queue(held, { path: ["joints"], value: jointsWith(held, values) });
  }

  /** The least and the greatest value of each of a robot's joints, but for those that mimic another. */
  get jointLimits(): Record<string, readonly [number, number]> {
    return Object.fromEntries(this.#facts.joints.map(({ name, limits }) => [name, limits ?? [-Infinity, Infinity]]));
  }

  /** A model's node of some name, in which `*` matches anything; or the `index` of one that has none. */
  node(nameOrIndex: string | number): LiveNode {
    const name = String(nameOrIndex);
    checkName("node", name, this.#facts.nodes);
    return new LiveNode({ ...targets.get(this)!, path: ["nodes", name] });
  }

  /** A model's material of some name, in which `*` matches anything. */
  material(name = "*"): LiveMaterial {
    checkName("material", name, this.#facts.materials);
    const isModel = targets.get(this)!.held.object.type === "model";
    const material: LiveMaterial = {
      set: (values) => {
        const named = Object.entries(values).map(([property, value]) => [`${name}.${property}`, value]);
        return this.set(isModel ? { set: Object.fromEntries(named) } : { material: values } as Settings<SceneObject>);
      },
    };
    return new Proxy(material, {
      set: (_, key) => refuse(`a material's values are given by \`set\`, as in set({ ${String(key)}: … })`),
    });
  }

  get #facts(): Facts {
    return targets.get(this)!.held.facts!;
  }
}
