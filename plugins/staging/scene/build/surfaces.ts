// Builds a scene's shapes and meshes.
import {
  box,
  cone,
  cylinder,
  euler,
  Instances,
  invalid,
  mat4,
  Mesh,
  type MeshData,
  Node,
  plane,
  quad,
  quote,
  sphere,
  torus,
  toVec3,
} from "../../../../plugin.ts";
import { setMorphs } from "../edits/editor.ts";
import { projectWhereNeeded } from "../edits/projection.ts";
import type { Rows } from "../file/arrays.ts";
import { shapeName } from "../file/names.ts";
import type { FetchedMesh, FetchedShape } from "../file/script.ts";
import type { Actor } from "./actor.ts";
import { place } from "./labels.ts";
import { addDecals, makeMaterial } from "./materials.ts";

const SHAPES = { box, plane, quad, sphere, cylinder, cone, torus };
const MEASURES = ["width", "height", "depth", "radius", "segments", "tube"];
const CORNERS = { triangles: [3, 4], lines: [2], points: [] as number[] };

function indicesOf({ indices, topology = "triangles" }: FetchedMesh): Uint32Array | undefined {
  if (!indices) return undefined;
  const { data, width } = indices;
  if (width && !CORNERS[topology].includes(width)) {
    invalid(`rows of ${width} indices are no ${topology}. Set its "topology".`);
  }
  if (width !== 4) return data as Uint32Array;
  const corners = [0, 1, 2, 0, 2, 3];
  return new Uint32Array(data.length / 4 * 6).map((_, at) => data[4 * Math.floor(at / 6) + corners[at % 6]]);
}

/** Each vertex's is the sum of its triangles' area vectors. */
function normalsOf({ positions: p, indices }: MeshData): Float32Array {
  const normals = new Float32Array(p.length);
  for (let at = 0; at < (indices?.length ?? p.length / 3); at += 3) {
    const a = 3 * (indices ? indices[at] : at);
    const b = 3 * (indices ? indices[at + 1] : at + 1);
    const c = 3 * (indices ? indices[at + 2] : at + 2);
    for (let x = 0, y = 1, z = 2; x < 3; x++, y = z, z = x - 1) {
      const area = (p[b + y] - p[a + y]) * (p[c + z] - p[a + z]) - (p[b + z] - p[a + z]) * (p[c + y] - p[a + y]);
      normals[a + x] += area;
      normals[b + x] += area;
      normals[c + x] += area;
    }
  }
  for (let at = 0; at < normals.length; at += 3) {
    const length = Math.sqrt(normals[at] ** 2 + normals[at + 1] ** 2 + normals[at + 2] ** 2);
    for (let axis = 0; axis < 3; axis++) {
      normals[at + axis] = length > 0 ? normals[at + axis] / length : Number(axis === 1);
    }
  }
  return normals;
}

function meshOf(object: FetchedMesh): Mesh {
  const { name, topology, smooth, targets } = object;
  const floats = (rows: Rows | undefined): Float32Array | undefined => rows?.data as Float32Array | undefined;
  const data: MeshData = {
    name,
    topology,
    positions: floats(object.positions)!,
    indices: indicesOf(object),
    normals: floats(object.normals),
    tangents: floats(object.tangents),
    uvs: floats(object.uvs),
    uvs1: floats(object.uvs1),
    uvOrigin: "bottom-left",
    colors: floats(object.colors),
    targets: targets?.map((rows) => ({ positions: floats(rows) })),
  };
  if (smooth && (topology ?? "triangles") === "triangles") data.normals ??= normalsOf(data);
  return new Mesh(data, { copy: false });
}

function instancesOf(arrays: NonNullable<FetchedShape["instances"]>): Instances {
  const { positions, rotations, scales, poses, colors } = arrays;
  if (poses && (positions || rotations || scales)) invalid('instances have either "poses" or their parts');
  const count = poses
    ? poses.data.length / 16
    : (positions ?? invalid('instances need "positions" or "poses"')).data.length / 3;
  const widths = { positions: [3], rotations: [3], scales: [1, 3], poses: [16], colors: [3, 4] };
  for (const [name, { data }] of Object.entries(arrays)) {
    const fits = Number.isInteger(count) && widths[name as "poses"].some((width) => data.length === width * count);
    if (!fits) invalid(`${quote(name)} has ${data.length} numbers for ${Math.floor(count)} instances`);
  }
  const rowOf = (rows: Rows | undefined, index: number): number[] | undefined => {
    const width = rows ? rows.data.length / count : 0;
    return rows && [...rows.data.subarray(width * index, width * (index + 1))];
  };
  return new Instances(count, (index) => {
    const [position, angles, scale, pose, color] = [positions, rotations, scales, poses, colors].map((rows) =>
      rowOf(rows, index)
    );
    return {
      position: position && toVec3(position),
      rotation: angles && euler(...toVec3(angles)),
      scale: scale && (scale.length === 1 ? scale[0] : toVec3(scale)),
      matrix: pose && mat4.transpose([], pose) as number[],
      color,
    };
  });
}

/** Its material has its name, for a job's edits, unless it is one of the scene's. */
export function buildSurface(actor: Actor, object: FetchedShape | FetchedMesh): void {
  const { type, name = type, shader, material: values = {}, castShadow, instances } = object;
  const { stock, shared } = actor.workshop;
  const measures = Object.fromEntries(Object.entries(object).filter(([key]) => MEASURES.includes(key)));
  let mesh: Mesh;
  if (object.type === "mesh") {
    const { positions, indices, normals, tangents, uvs, uvs1, colors, targets, topology, smooth } = object;
    const key = [positions, indices, normals, tangents, uvs, uvs1, colors, targets, topology, smooth];
    mesh = stock.mesh(key, () => meshOf(object), actor.use);
  } else mesh = stock.mesh([type, measures], () => SHAPES[object.type](measures), actor.use);

  // Arrays are wound either way, and are often open sheets.
  const usual = { ...shader && { shader }, ...type === "mesh" && values.preset === undefined && { doubleSided: true } };
  const isShared = typeof values.preset === "string" && Object.keys({ ...usual, ...values }).length === 1;
  const material = isShared ? shared(values.preset as string) : makeMaterial(actor, { ...usual, ...values }, name);
  const node = new Node({ name, mesh, material, castShadow, instances: instances && instancesOf(instances) });
  if (object.type === "mesh") {
    node.morphWeights = (object.targets ?? []).map(() => 0);
    if (object.morphs) setMorphs([node], object.morphs, actor.motion);
  }
  projectWhereNeeded(node, [material]);
  addDecals(actor, node, object.decals);
  const model = type === "mesh" ? name : shapeName(type, measures);
  place(actor, node, object, object.class === undefined ? undefined : { class: object.class, model });
}
