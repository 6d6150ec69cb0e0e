// Builds one copy of a model in a scene, with its variant, its edits and its animations.
import { posix } from "node:path";
import { about, type Model, Node, quote, uprightRotation } from "../../../../plugin.ts";
import { Editor } from "../edits/editor.ts";
import { plainPath, shapeName, stemOf } from "../file/names.ts";
import type { FetchedModel, ModelEdits } from "../file/script.ts";
import { JointDriver } from "../joints/driver.ts";
import { valueAt } from "../keys/keys.ts";
import { Motion } from "../keys/motion.ts";
import type { Actor } from "./actor.ts";
import { isEven, place } from "./labels.ts";
import { addDecals, editOf } from "./materials.ts";
import { play } from "./playing.ts";

/** A file that has objects of its own keeps them, unless it is given a class or denied one. Gives whether it has any. */
function relabel(copy: Model, object: FetchedModel): boolean {
  const objects = copy.walk().filter(({ extras }) => typeof extras?.class === "string").toArray();
  for (const node of objects) {
    const { class: name, model, ...others } = node.extras!;
    if (object.class !== undefined) node.extras = others;
    else if (typeof model === "string") {
      node.extras = { ...others, class: name, model: posix.join(posix.dirname(plainPath(object.file)), model) };
    }
  }
  return objects.length > 0;
}

/** A `preset` that names one of the scene's materials stands for that and all its values. */
function expanded(actor: Actor, [key, value]: [string, unknown]): [string, unknown][] {
  if (!key.endsWith(".preset") || typeof value !== "string") return [[key, actor.revive(value)]];
  const { preset, shader: _, ...values } = editOf(actor, { preset: value });
  const owner = key.slice(0, -"preset".length);
  return [[key, preset], ...Object.entries(values).map(([name, each]): [string, unknown] => [owner + name, each])];
}

export function editModel(actor: Actor, copy: Model, { set = {}, nodes = {}, hide, only }: ModelEdits): void {
  const editor = new Editor(copy, actor);
  editor.set(Object.entries(set).flatMap((entry) => expanded(actor, entry)));
  for (const [name, { material, ...rest }] of Object.entries(nodes)) {
    try {
      editor.editNodes(name, { ...rest, material: material && editOf(actor, material) });
    } catch (error) {
      throw about(`node ${quote(name)}`, error, "INVALID_INPUT");
    }
  }
  if (hide || only) editor.hide({ hide, only });
  actor.nodePlacers = editor.placers;
  actor.materials.push(...editor.materials);
}

export function buildModel(actor: Actor, object: FetchedModel): Model {
  const { file, scene, entry, animation, time, hide, only, variant, castShadow } = object;
  const { models, ownMaterials } = actor.workshop;
  const copy = actor.use(models[object.model].clone({ materials: ownMaterials || object.set !== undefined }));
  const { name = stemOf(file), up: given = copy.up } = object;
  const up = given === "stated" ? "y" : given;
  if (variant === undefined) actor.open.push(copy);
  else {
    let shown: unknown;
    actor.motion.follow(variant, (now) => {
      const wanted = valueAt(variant, now, "steps");
      if (wanted !== shown) copy.setVariant(shown = wanted);
    });
  }
  if (castShadow !== undefined) { for (const node of copy.walk()) node.castShadow = castShadow; }
  // An edit starts from the rest pose, and one with keys overrules an animation.
  actor.motion.play((now, isAtRest) => actor.playing.move(now, isAtRest), undefined, false);
  if (object.joints || object.trajectory) {
    actor.joints = new JointDriver(copy, object, actor.motion, actor.workshop.warn);
  }
  editModel(actor, copy, object);
  const { rotation } = copy;
  addDecals(actor, Object.assign(copy, { rotation: uprightRotation(up) }), object.decals);
  copy.rotation = rotation;
  replay(actor, copy, object);
  actor.cameras.push(...copy.cameras);

  const holdsObjects = relabel(copy, object);
  const isLabelled = object.class !== null && (object.class !== undefined || !holdsObjects);
  const model = shapeName(plainPath(file), { scene, entry, animation, time, hide, only });
  const label = isLabelled ? { class: object.class ?? stemOf(file), model } : undefined;
  copy.name = name;
  if (up === "y") place(actor, copy, object, label);
  else {
    // Poses are of the file's own axes.
    const isOwn = label && isEven(object);
    Object.assign(copy, { rotation: uprightRotation(up), extras: isOwn ? label : { upright: true } });
    place(actor, new Node({ name }).add(copy).parent!, object, isOwn ? undefined : label);
  }
  return copy;
}

/** Has a model play what its object now says. */
export function replay(actor: Actor, copy: Model, object: FetchedModel): void {
  const playing = new Motion();
  copy.pose(null);
  play(copy, object, playing);
  actor.playing = playing;
}
