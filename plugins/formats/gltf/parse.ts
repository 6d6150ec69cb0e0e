import { type AssetData, BacklotError, type LoadContext, quote, suggest } from "../../../plugin.ts";
import { Accessors } from "./accessors.ts";
import { reachIn, readTracks } from "./animations.ts";
import { openContainer, readBufferViews } from "./container.ts";
import { checkDemands, checkLists } from "./demands.ts";
import { at, type Gltf, isSplats, item } from "./json.ts";
import { dimLights } from "./light_units.ts";
import { Materials } from "./materials.ts";
import { Meshes } from "./meshes.ts";
import { readNode } from "./nodes.ts";
import { packOcclusion } from "./packing.ts";
import { checkShape } from "./shape.ts";
import { hideCoveredBacks } from "./sides.ts";
import { countAppearances, placeAtCentre, topsOf, unfold } from "./tree.ts";

const MATERIAL_EXTENSIONS = [
  "anisotropy",
  "clearcoat",
  "diffuse_transmission",
  "dispersion",
  "emissive_strength",
  "ior",
  "iridescence",
  "pbrSpecularGlossiness",
  "sheen",
  "specular",
  "transmission",
  "unlit",
  "variants",
  "volume",
];

/** Those that are honoured, and those that have no bearing on a picture. */
const KNOWN_EXTENSIONS = new Set([
  ...MATERIAL_EXTENSIONS.map((name) => `KHR_materials_${name}`),
  "CESIUM_RTC",
  "EXT_mesh_gpu_instancing",
  "EXT_meshopt_compression",
  "EXT_texture_avif",
  "EXT_texture_webp",
  "KHR_animation_pointer",
  "KHR_draco_mesh_compression",
  "KHR_gaussian_splatting",
  "KHR_gaussian_splatting_compression_spz_2",
  "KHR_lights_punctual",
  "KHR_mesh_quantization",
  "KHR_meshopt_compression",
  "KHR_node_hoverability",
  "KHR_node_selectability",
  "KHR_node_visibility",
  "KHR_texture_basisu",
  "KHR_texture_transform",
  "KHR_xmp_json_ld",
]);

/** Undefined for a file with no scenes, all of whose nodes are then shown. */
function rootsOf({ scenes = [], scene = 0 }: Gltf, wanted: number | string | undefined): number[] | undefined {
  if (wanted === undefined) return scenes.length === 0 ? undefined : item(scenes, scene, "scene").nodes ?? [];
  const found = scenes.find(({ name }) => name === wanted) ??
    (/^\d+$/.test(String(wanted)) ? scenes[Number(wanted)] : undefined);
  if (found) return found.nodes ?? [];
  const names = scenes.map(({ name }, index) => name ?? String(index));
  throw new BacklotError("NOT_FOUND", `there is no scene ${quote(wanted)}. ${suggest(String(wanted), names)}`);
}

/** A model knows its variants by name, so a name that is already taken gets a number. */
function variantNames(json: Gltf): string[] {
  const names = at<{ name: string }[]>(json, "extensions/KHR_materials_variants/variants")?.map(({ name }) => name) ??
    [];
  const taken = new Set(names);
  const counts = new Map<string, number>();
  return names.map((name) => {
    let count = (counts.get(name) ?? 0) + 1;
    while (count > 1 && taken.has(`${name} ${count}`)) count++;
    counts.set(name, count);
    return count > 1 ? `${name} ${count}` : name;
  });
}

export async function parseGltf(bytes: Uint8Array, context: LoadContext): Promise<AssetData> {
  const { json, binary } = openContainer(bytes, context.limits);
  checkLists(json, context.limits);
  checkShape(json);
  const unknown = json.extensionsRequired?.filter((name) => !KNOWN_EXTENSIONS.has(name)) ?? [];
  if (unknown.length > 0) {
    throw new BacklotError("UNSUPPORTED", `it requires ${unknown.map(quote).join(" and ")}, which cannot be read`);
  }
  const roots = placeAtCentre(json, topsOf(json.nodes ?? [], rootsOf(json, context.options.scene)));
  checkDemands(json, countAppearances(json.nodes ?? []), context.limits);
  const reach = reachIn(json, unfold(json, roots));

  const views = await readBufferViews(json, binary, context);
  const accessors = await Accessors.decode(json, views, context);
  const materials = new Materials(json, views);
  const variants = variantNames(json);
  const meshes = new Meshes(json, accessors, materials, variants, context);
  const nodes = (json.nodes ?? []).map((node) => readNode(node, json, accessors, meshes));
  const clips = (json.animations ?? []).map((animation) => ({
    name: animation.name ?? "",
    tracks: readTracks(animation, json, reach, accessors, context),
  }));
  packOcclusion(materials.list, materials.images, context);
  const asset = {
    nodes,
    roots,
    meshes: meshes.list,
    materials: materials.list,
    images: materials.images,
    clips,
    variants,
  };
  dimLights(asset, json.asset.generator, context);
  hideCoveredBacks(asset, context);
  if (json.meshes?.some(({ primitives }) => primitives?.some(isSplats))) {
    await (await import("./splats.ts")).addSplats(asset, json, accessors, views, context);
  }
  return asset;
}
