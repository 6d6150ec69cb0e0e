// One copy of a scene: its objects, its clock and its look.
import {
  type Camera,
  type Change,
  changed,
  type Clip,
  type DescribedFiles,
  type Description,
  type Material,
  type Model,
  type ModelBody,
  type Node,
  type PoseLayer,
  valueIn,
} from "../../../../plugin.ts";
import type { FetchedObject, Script } from "../file/script.ts";
import { JointDriver } from "../joints/driver.ts";
import { hasKeys, keysIn } from "../keys/keys.ts";
import type { Motion } from "../keys/motion.ts";
import { Actor, type Workshop } from "./actor.ts";
import { fetchChange, isPlacement, isPosture, isReplay, needsLoading } from "./changes.ts";
import type { FilmExtras } from "../film/extras.ts";
import { type Cut, Look } from "./look.ts";
import { makeMaterial } from "./materials.ts";
import { editModel, replay } from "./models.ts";
import { buildObject } from "./objects.ts";

/** An object, with those below it. */
interface Cast {
  object: FetchedObject;
  actor: Actor;
  below: Cast[];
}

const everyOf = (casts: Cast[]): Cast[] => casts.flatMap((cast) => [cast, ...everyOf(cast.below)]);

export class SceneBody implements ModelBody, Description {
  readonly description: Description = this;
  readonly #root: Node;
  readonly #workshop: Workshop;
  /** It owns the scene's named materials. */
  readonly #common: Actor;
  readonly #casts: Cast[] = [];
  #actors: Actor[] = [];
  #look: Look;
  #variant: string | undefined;

  constructor(script: Script, workshop: Omit<Workshop, "named" | "shared">, root: Node) {
    const made = new Map<string, Material>();
    const shared = (name: string): Material =>
      made.getOrInsertComputed(name, () => makeMaterial(this.#common, { preset: name }, name));
    this.#root = root;
    this.#workshop = { ...workshop, named: script.materials, shared };
    this.#common = new Actor(this.#workshop);
    this.#look = new Look(script.look, workshop.stock);
    try {
      this.#cast(script.objects, this.#casts, root, "objects");
    } catch (error) {
      this[Symbol.dispose]();
      throw error;
    }
    this.#survey();
  }

  get clips(): Clip[] {
    const ends = [this.#look, ...this.#motions].flatMap(({ duration }) => duration ?? []);
    const duration = this.#look.lengthFor(ends.reduce((last, end) => Math.max(last, end), 0));
    return ends.length > 0 ? [{ name: "scene", duration }] : [];
  }

  get variants(): string[] {
    return [...new Set(this.#actors.flatMap(({ open }) => open).flatMap(({ variants }) => variants))];
  }

  get cameras(): Camera[] {
    return this.#actors.flatMap(({ cameras }) => cameras);
  }

  get materials(): Material[] {
    return [...new Set(this.#actors.flatMap(({ materials }) => materials))];
  }

  get isTimed(): boolean {
    return this.#look.duration !== undefined || this.#motions.some(({ isTimed }) => isTimed);
  }

  get keyed(): string[] {
    return this.#look.keyed;
  }

  /** Nobody gives a camera keys without meaning to look through it. */
  lookAt(time: number): Record<string, unknown> {
    const isKeyed = ({ object }: Cast): boolean => object.type === "camera" && keysIn(object).length > 0;
    const keyed = everyOf(this.#casts).find(isKeyed);
    return { ...keyed && { camera: this.cameras.indexOf(keyed.actor.cameras[0]) }, ...this.#look.lookAt(time) };
  }

  get extras(): FilmExtras {
    const input = everyOf(this.#casts).map(({ object }) => object).find((object) => object.type === "input");
    return {
      ...this.#look.film,
      cuts: this.#look.cuts,
      variant: input?.variant,
      enter: (cut, product) => this.#enter(cut, product),
    };
  }

  /** A scene has one animation, so there is nothing to blend. */
  pose([layer]: readonly PoseLayer[]): void {
    const time = layer?.time ?? 0;
    for (const { motion } of this.#actors) motion.move(time, layer === undefined);
    for (const { motion } of this.#actors) motion.aim(time, true);
  }

  setVariant(name: string | undefined): void {
    this.#variant = name;
    for (const model of this.#actors.flatMap(({ open }) => open)) {
      model.setVariant(name !== undefined && model.variants.includes(name) ? name : null);
    }
  }

  place({ path, value }: Change): boolean {
    const [cast, within] = this.#find(path);
    if (!cast) return false;
    const { actor, object } = cast;
    const earlier = valueIn(object, within);
    if ([earlier, value].some((each) => hasKeys(each) || typeof each === "string" && within.at(-1) === "target")) {
      return false;
    }
    const next = changed(object, within, value);
    if (next.type === "model" && isReplay(within, value, earlier)) replay(actor, actor.model!, next);
    else if (next.type === "model" && isPosture(within, value, earlier)) {
      (actor.joints ??= new JointDriver(actor.model!, {}, actor.motion, this.#workshop.warn)).replace(next.joints);
    } else if (!isPlacement(within, value)) return false;
    else if (within.length === 1 && actor.placer) actor.placer.replace(next);
    else if (next.type === "model" && actor.nodePlacers.has(`${within[1]}`)) {
      for (const placer of actor.nodePlacers.get(`${within[1]}`)!) placer.replace(next.nodes![within[1]]);
    } else return false;
    cast.object = next;
    return true;
  }

  async change(given: readonly Change[], files: DescribedFiles): Promise<boolean> {
    const objects = new Map<Cast, FetchedObject>();
    let look = this.#look.values;
    for (const change of given) {
      const [cast, within] = this.#find(change.path);
      if (needsLoading(cast?.object, within)) return false;
      const value = await fetchChange(cast?.object.type, within, change.value, files);
      if (cast) objects.set(cast, changed(objects.get(cast) ?? cast.object, within, value));
      else look = changed(look, within, value);
    }
    using built = new DisposableStack();
    const actors = [...objects.values()].map((object) => built.use(buildObject(this.#workshop, object, "objects.0")));
    const newLook = new Look(look, this.#workshop.stock);
    built.move();
    [...objects].forEach(([cast, object], index) => this.#recast(cast, object, actors[index]));
    this.#look[Symbol.dispose]();
    this.#look = newLook;
    this.#survey();
    if (this.#variant !== undefined) this.setVariant(this.#variant);
    return true;
  }

  [Symbol.dispose](): void {
    for (const held of [...everyOf(this.#casts).map(({ actor }) => actor), this.#common, this.#look]) {
      held[Symbol.dispose]();
    }
  }

  get #motions(): Motion[] {
    return this.#actors.flatMap(({ motion, playing }) => [motion, playing]);
  }

  /** Makes this copy that of one cut. */
  #enter({ objects, path, set, nodes, only }: Cut, product: Model): void {
    this.#cast(objects, this.#casts, this.#root, `${path}.objects`);
    if (set || nodes || only) editModel(this.#common, product, { set, nodes, only });
    this.#survey();
  }

  #cast(objects: FetchedObject[], casts: Cast[], parent: Node, within: string): void {
    for (const [index, object] of objects.entries()) {
      const cast: Cast = { object, actor: buildObject(this.#workshop, object, `${within}.${index}`), below: [] };
      casts.push(cast);
      parent.add(cast.actor.node);
      if (object.type === "group") {
        this.#cast(object.objects ?? [], cast.below, cast.actor.node, `${within}.${index}.objects`);
      }
    }
  }

  /** Its new node takes the old one's place among its siblings, since ids are numbered in that order. */
  #recast(cast: Cast, object: FetchedObject, actor: Actor): void {
    const old = cast.actor.node;
    const parent = old.parent ?? this.#root;
    const later = parent.children.slice(parent.children.indexOf(old) + 1);
    if (object.type === "group") { for (const child of [...old.children]) actor.node.add(child); }
    old.remove();
    for (const node of [actor.node, ...later]) parent.add(node);
    cast.actor[Symbol.dispose]();
    Object.assign(cast, { object, actor });
  }

  #survey(): void {
    this.#actors = [...everyOf(this.#casts).map(({ actor }) => actor), this.#common];
    for (const { motion } of this.#actors) motion.aim(0, false);
  }

  /** The object that a path leads into, if any, and the rest of the path. */
  #find(path: Change["path"], cast?: Cast): [Cast | undefined, Change["path"]] {
    const inner = path[0] === "objects" ? (cast?.below ?? this.#casts)[path[1] as number] : undefined;
    return inner ? this.#find(path.slice(2), inner) : [cast, path];
  }
}
