// What the tests of detection and pose share.
import { fileURLToPath } from "node:url";
import { QUICK, run } from "../batch/support.ts";
import { GltfBuilder, unlit } from "../support/gltf.ts";
import { assert } from "../support/mod.ts";

export const readJson = (path) => JSON.parse(Deno.readTextFileSync(path));

/** Runs one of the checkers beside this file. */
export async function python(script, ...args) {
  const path = fileURLToPath(new URL(script, import.meta.url));
  const { code, stderr } = await run(["/usr/bin/python3", "-B", path, ...args]);
  assert.equal(code, 0, stderr);
}

const turn = (degrees, axis) => [
  ...axis.map((value) => value / Math.hypot(...axis) * Math.sin(degrees * Math.PI / 360)),
  Math.cos(degrees * Math.PI / 360),
];

/** A tetrahedron with no symmetry, away from its origin. Its first vertex is not drawn. */
const WEDGE = {
  positions: [[9, 9, 9], [0.1, 0, 0], [0.5, 0, 0], [0.1, 0.3, 0], [0.1, 0, 0.2]],
  indices: [1, 3, 2, 1, 2, 4, 1, 4, 3, 2, 3, 4],
};

/** Wedges that are turned, scaled, mirrored, sheared, joined, instanced, skinned and hidden. It has an animation. */
export function wedges() {
  const gltf = new GltfBuilder();
  const meshOf = (more) =>
    gltf.add("meshes", {
      primitives: [{
        attributes: gltf.attributes({ POSITION: WEDGE.positions, ...more }),
        indices: gltf.accessor(WEDGE.indices, Uint16Array),
        material: gltf.add("materials", unlit([1, 0.5, 0, 1])),
      }],
    });
  const mesh = meshOf();
  const node = (fields) => gltf.add("nodes", fields);
  const object = (name, label, fields) => node({ name, extras: { class: label }, ...fields });
  object("plain", "wedge", { mesh, rotation: turn(40, [1, 2, 3]) });
  object("copy", "wedge", { mesh, translation: [-0.3, 0.1, 0.3], rotation: turn(100, [0, 1, 1]) });
  object("large", "wedge", { mesh, translation: [-0.4, -0.2, -0.4], scale: [2, 2, 2] });
  object("mirrored", "wedge", {
    mesh,
    translation: [0.2, 0.3, 0.1],
    scale: [1, -1.5, 1],
    rotation: turn(30, [1, 0, 0]),
  });
  node({ scale: [1.6, 1, 1], children: [object("sheared", "wedge", { mesh, rotation: turn(130, [0, 0, 1]) })] });
  const instancing = { attributes: gltf.attributes({ TRANSLATION: [[0, 0.3, 0], [0, 0, 0.3]] }) };
  const children = [
    object("inner", "ignored", { mesh, scale: [-1, 1, 1] }),
    node({ mesh, extensions: { EXT_mesh_gpu_instancing: instancing } }),
  ];
  object("joined", "cluster", { children, translation: [0, -0.5, 0.2], rotation: turn(70, [1, 1, 0]) });
  const joints = [node({}), node({ translation: [0.1, 0.1, 0.2] })];
  const skinned = node({
    skin: gltf.add("skins", { joints }),
    mesh: meshOf({
      JOINTS_0: gltf.accessor([0, 0, 0, 1, 0].map((joint) => [joint, 0, 0, 0]), Uint8Array),
      WEIGHTS_0: Array(5).fill([1, 0, 0, 0]),
    }),
  });
  object("skinned", "arm", { children: [skinned, ...joints], translation: [0.1, 0.2, -0.5] });
  object("hidden", "spare", { mesh, extensions: { KHR_node_visibility: { visible: false } } });
  node({ name: "clutter", mesh, translation: [0, 0, 0.45] });
  gltf.animate({ node: joints[1], path: "translation" }, [0, 1], [[0.1, 0.1, 0.2], [0, 0.4, 0]]);
  gltf.animate({ node: 0, path: "scale" }, [0, 1], [[1, 1, 1], [2, 2, 2]]);
  gltf.animate({ node: 0, path: "rotation" }, [0, 1], [turn(0, [0, 1, 0]), turn(170, [0, 1, 0])]);
  return gltf.glb();
}

export const SMALL = { ...QUICK, size: [48, 32], views: 4, dataset: ["bop", "coco"] };
