import { type AssetData, type AssetNode, invalid, type LoadContext } from "../../../plugin.ts";
import { Assembly, Baker } from "../mesh_tools/kit.ts";
import { readCamera } from "./cameras.ts";
import { Chunk } from "./chunks.ts";
import { conventionOf } from "./conventions.ts";
import { readHierarchy, readSpan } from "./keyframer.ts";
import { readMaterial } from "./materials.ts";
import { readMesh, type TriangleMesh } from "./meshes.ts";
import { Scene } from "./scene.ts";

/** The chunk that holds a model, and the one that holds a project. */
const MAIN_IDS = [0x4d4d, 0xc23d];
const MAIN = { editor: 0x3d3d, keyframer: 0xb000 };
const EDITOR = { object: 0x4000, material: 0xafff };
const OBJECT = { isHidden: 0x4010, mesh: 0x4100, light: 0x4600, camera: 0x4700 };

interface Objects {
  meshes: TriangleMesh[];
  cameras: AssetNode[];
  hasLights: boolean;
}

function readObjects(editor: Chunk, context: LoadContext): Objects {
  const objects: Objects = { meshes: [], cameras: [], hasLights: false };
  for (const object of editor.childrenOf(EDITOR.object)) {
    const name = object.text();
    const isHidden = object.child(OBJECT.isHidden) !== undefined;
    const triangles = object.child(OBJECT.mesh);
    const mesh = triangles && readMesh(name, isHidden, triangles, context);
    if (mesh) objects.meshes.push(mesh);
    const lens = object.child(OBJECT.camera);
    const camera = lens && readCamera(name, lens);
    if (camera) objects.cameras.push(camera);
    if (object.child(OBJECT.light)) objects.hasLights = true;
  }
  return objects;
}

export async function parse3ds(bytes: Uint8Array, context: LoadContext): Promise<AssetData> {
  // Nintendo's cartridges have the same extension.
  if (!MAIN_IDS.includes(bytes[0] | bytes[1] << 8)) invalid("it does not start as a 3D Studio file does");
  const [main = invalid("it ends within its header")] = new Chunk(0, bytes, context).children;
  // Some writers miscount the whole file, so only what it holds can tell.
  if (main.isCutShort && main.children.at(-1)?.isCutShort) invalid(`it is cut short, after ${bytes.length} bytes`);
  const editor = main.child(MAIN.editor) ?? invalid("it has no faces to draw");
  const { meshes, cameras, hasLights } = readObjects(editor, context);
  if (meshes.length === 0) invalid("it has no faces to draw");
  const surfaces = editor.childrenOf(EDITOR.material).map(readMaterial);
  const keyframer = main.child(MAIN.keyframer);
  const parents = readHierarchy(keyframer, context);
  const convention = conventionOf(meshes, [...parents.keys()]);

  const assembly = new Assembly(context);
  const scene = new Scene(meshes, convention, new Map(surfaces.map((surface) => [surface.name, surface])), assembly);
  scene.addHierarchy(parents, readSpan(keyframer, parents.keys()), new Baker(bytes.length, context));
  scene.addRest();
  for (const camera of cameras) assembly.add(camera, scene.root);

  for (const map of surfaces.flatMap(({ maps }) => Object.values(maps))) if (map) context.mention(map.file.paths[0]);
  if (hasLights) context.warn("its lights are left out");
  if (parents.keys().some(({ hasOtherKeys }) => hasOtherKeys)) {
    context.warn("the keys that morph or hide its objects are left out");
  }
  const asset = await assembly.finish([{ name: "default", tracks: scene.tracks }]);
  return { ...asset, space: { axes: convention === "assimp" ? "y" : "z" }, hasNoUnit: true };
}
