import { type AssetData, BacklotError, type FileSpace, invalid, type LoadContext, type Vec3 } from "../../../plugin.ts";
import { Assembly, Baker } from "../mesh_tools/kit.ts";
import { isBinary, readBinary } from "./binary.ts";
import { cameraNode } from "./cameras.ts";
import { type FbxDocument, readDocument } from "./document.ts";
import { Meshes } from "./meshes.ts";
import { Scene } from "./scene.ts";
import { readTakes } from "./takes.ts";
import { readText } from "./text.ts";
import { isFromBlender } from "./textures.ts";
import { addVersion5Objects } from "./version5.ts";

const OLDEST_VERSION = 3000;
const FREE_FORM = /^(Nurb|Patch|TrimNurbs|Line$)/;
/** By the kind of object, what to call its animation where that is left out. */
const UNANIMATED = new Map([["Material", "materials"], ["Texture", "textures"], [
  "NodeAttribute",
  "lenses and lights",
]]);

/** A unit is a centimetre unless the file says otherwise. */
const metresOf = ({ settings }: FbxDocument): number => (Math.abs(settings.number("UnitScaleFactor", 1)) || 1) / 100;

function spaceOf(document: FbxDocument): FileSpace {
  const { settings } = document;
  const names = ["CoordAxis", "UpAxis", "FrontAxis"];
  const axes = names.map((name, usual) => settings.number(name, usual));
  const [right, up, front] = names.map((name, index): Vec3 => {
    const sign = settings.number(`${name}Sign`, 1) < 0 ? -1 : 1;
    const along = (axis: number): number => axis === axes[index] ? sign : 0;
    return [along(0), along(1), along(2)];
  });
  const isSound = axes.toSorted().join() === "0,1,2";
  return { axes: isSound ? [right, up, front] : "y", metres: metresOf(document) };
}

export async function parseFbx(bytes: Uint8Array, context: LoadContext): Promise<AssetData> {
  const document = readDocument((isBinary(bytes) ? readBinary : readText)(bytes, context));
  if (document.version < OLDEST_VERSION) {
    throw new BacklotError("UNSUPPORTED", `FBX version ${document.version} is too old. Export it again.`);
  }
  if (document.version < 6000) addVersion5Objects(document);
  const assembly = new Assembly(context);
  const baker = new Baker(bytes.length, context);
  const takes = readTakes(document, baker);
  const scene = new Scene(document, takes, assembly, baker);
  const meshes = new Meshes(document, assembly, context);
  scene.addModels(assembly.add({}), context);
  scene.addMeshes(meshes);
  for (const path of meshes.textures.outsidePaths(document)) context.mention(path);

  const models = [...scene.nodeOf.keys()];
  const hasFreeForms = models.some(({ type }) => FREE_FORM.test(type));
  const problem = "its NURBS, patches and curves cannot be drawn. Export them as polygons.";
  if (assembly.isEmpty && hasFreeForms) throw new BacklotError("UNSUPPORTED", problem);
  if (assembly.isEmpty) {
    invalid(`it has ${takes.length > 0 && models.length > 0 ? "animation but " : ""}no faces to draw`);
  }
  if (hasFreeForms) context.warn(problem);
  if (models.some(({ type }) => type === "Light")) context.warn("its lights are left out");
  // The views of the program's own windows are saved as cameras too.
  for (const model of models.filter(({ type, name }) => type === "Camera" && !name.startsWith("Producer "))) {
    const [camera = model] = model.linked("NodeAttribute");
    assembly.add(cameraNode(model.name, camera, metresOf(document), isFromBlender(document)), scene.nodeOf.get(model));
  }
  for (const kind of takes.flatMap((take) => take.ignored())) {
    if (UNANIMATED.has(kind)) assembly.warn(`the animation of its ${UNANIMATED.get(kind)} is left out`);
  }
  const asset = await assembly.finish(takes.map(({ name }, i) => ({ name, tracks: scene.tracks[i] })));
  return { ...asset, space: spaceOf(document) };
}
