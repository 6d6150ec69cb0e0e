// From a scene file to one asset, in which the copies of a model share its meshes and textures.
import {
  about,
  type AssetData,
  type AssetLight,
  type AssetNode,
  box,
  checkChoice,
  cone,
  cylinder,
  decodeText,
  euler,
  invalid,
  listAssignments,
  type LoadContext,
  Node,
  parseColor,
  parseJson,
  plane,
  quad,
  quote,
  sphere,
  torus,
} from "../../../../plugin.ts";
import { PICTURES } from "../edits/assignments.ts";
import { FITTED_SLOT, SLOT } from "../stage/slots.ts";
import { Assembly } from "./assembly.ts";
import { labelled, shapeName } from "./labels.ts";
import { placeModel } from "./models.ts";
import { type LightObject, type Placement, type SceneObject, sceneSchema, type ShapeObject } from "./schema.ts";

const SHAPES = { box, plane, quad, sphere, cylinder, cone, torus };
/** Each takes a map of its own on the device. */
const MOST_SHADOWS = 8;

function readObjects(bytes: Uint8Array): SceneObject[] {
  const { data, error } = sceneSchema.safeParse(parseJson(decodeText(bytes)));
  if (data) return data.objects;
  // A misspelt key also shows as a missing one, and says more.
  const { path, message } = error.issues.find(({ code }) => code === "unrecognized_keys") ?? error.issues[0];
  invalid(path.length > 0 ? `${quote(path.join("."))}: ${message}` : message);
}

function nodeAt({ name, position, rotation, target, scale }: Placement): AssetNode {
  if (rotation && target) invalid('it has both a "rotation" and a "target"');
  const node = new Node({ name, position, target, scale, rotation: rotation && euler(...rotation) });
  return { name, position: node.position, rotation: node.rotation, scale: node.scale };
}

function lightOf({ kind, color = "white", shadow = true, ...object }: LightObject): AssetLight {
  const { intensity, range, innerAngle, outerAngle } = object;
  return { type: kind, color: parseColor(color).slice(0, 3), intensity, range, innerAngle, outerAngle, shadow };
}

/** Its material has its name, for a job's edits. */
function placeShape(assembly: Assembly, object: ShapeObject, placed: AssetNode): AssetNode {
  const { type, name = type, shader: usual = "Standard", material: given = {}, class: kind, ...rest } = object;
  const { shader: named = usual, ...values } = given;
  const shader = checkChoice("a shader", named, ["Standard", "Unlit"]);
  const { position: _position, rotation: _rotation, target: _target, scale: _scale, ...measures } = rest;
  const mesh = assembly.mesh(JSON.stringify([type, measures]), () => SHAPES[type](measures).data);
  const material = assembly.asset.materials.push({ name, shader }) - 1;
  const edits = listAssignments(values, PICTURES).map((each) => ({ ...each, material: "*", property: each.key }));
  assembly.edit([material], edits);
  const node = { ...placed, name, parts: [{ mesh, material }] };
  return kind === undefined ? node : labelled(assembly, node, { class: kind, model: shapeName(type, measures) });
}

async function nodeOf(assembly: Assembly, object: SceneObject, path: string): Promise<AssetNode> {
  const placed = nodeAt(object);
  switch (object.type) {
    case "group":
      return { ...placed, children: await placeAll(assembly, object.objects, `${path}.objects`) };
    case "model":
      return await placeModel(assembly, object, placed);
    case "scatter":
      return await (await import("../scatter/place.ts")).placeScatter(assembly, object, placed);
    case "light":
      return { ...placed, light: lightOf(object) };
    case "camera": {
      const { name, fov, height } = object;
      if (fov && height) invalid('it has both a "fov" and a "height"');
      return {
        ...placed,
        camera: { name, lens: height ? { type: "orthographic", height } : { type: "perspective", fov: fov ?? 30 } },
      };
    }
    case "input": {
      const { fit } = object;
      return {
        ...placed,
        children: [assembly.add(fit ? { name: FITTED_SLOT, scale: [fit, fit, fit] } : { name: SLOT })],
      };
    }
    default:
      return placeShape(assembly, object, placed);
  }
}

function placeAll(assembly: Assembly, objects: SceneObject[], within: string): Promise<number[]> {
  return Array.fromAsync(objects, async (object, index) => {
    const path = `${within}.${index}`;
    try {
      return assembly.add(await nodeOf(assembly, object, path));
    } catch (error) {
      throw object.type === "group" ? error : about(quote(path), error, "INVALID_INPUT");
    }
  });
}

export async function parseScene(bytes: Uint8Array, context: LoadContext): Promise<AssetData> {
  const assembly = new Assembly(context);
  const roots = await placeAll(assembly, readObjects(bytes), "objects");
  if (assembly.asset.nodes.filter(({ light }) => light?.shadow).length > MOST_SHADOWS) {
    invalid(`at most ${MOST_SHADOWS} lights can cast shadows. Give the others "shadow": false.`);
  }
  if (assembly.asset.nodes.filter(({ extras }) => extras?.scatter).length > 1) {
    invalid('it may have one scatter, whose "from" can name several folders');
  }
  return { ...assembly.asset, roots };
}
