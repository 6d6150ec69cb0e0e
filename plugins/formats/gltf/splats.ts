// Hands each primitive of Gaussian splats to the plugin that draws them, as the PLY or the SPZ that it reads.
import type { GLTF } from "@gltf-transform/core";
import { type AssetData, type AssetNode, invalid, type LoadContext, quote } from "../../../plugin.ts";
import { allocate } from "../mesh_tools/mod.ts";
import type { Accessors } from "./accessors.ts";
import { at, type Gltf, isSplats, item, SPLATS } from "./json.ts";

interface Column {
  name: string;
  values: Float32Array;
  size: number;
  component: number;
  convert?(value: number): number;
}

const SPZ_VIEW = `extensions/${SPLATS}/extensions/${SPLATS}_compression_spz_2/bufferView`;
const CHOICES = {
  kernel: ["ellipse"],
  projection: ["perspective"],
  colorSpace: ["srgb_rec709_display", "lin_rec709_display"],
  sortingMethod: ["cameraDistance"],
};
const HARMONIC_0 = 0.5 / Math.sqrt(Math.PI);

const logit = (opacity: number): number => -Math.log(1 / Math.min(Math.max(opacity, 0), 1) - 1);

/** Drafts of the extension began its attributes with an underscore, and had colour and opacity in COLOR_0. */
function columnsOf({ attributes = {} }: GLTF.IMeshPrimitive, accessors: Accessors): Column[] {
  const indexOf = (name: string): number | undefined =>
    attributes[`${SPLATS}:${name}`] ?? attributes[`_${name}`] ?? attributes[name];
  const read = (semantic: string, names: string[], convert?: Column["convert"]): Column[] => {
    const index = indexOf(semantic) ?? invalid(`its splats have no ${semantic}`);
    const size = names.length;
    const values = accessors.floats(accessors.ofType(index, size > 1 ? `VEC${size}` : "SCALAR", semantic));
    return names.map((name, component) => ({ name, values, size, component, convert }));
  };
  const harmonics: string[] = [];
  for (let degree = 1; degree <= 3 && indexOf(`SH_DEGREE_${degree}_COEF_0`) !== undefined; degree++) {
    for (let order = 0; order <= 2 * degree; order++) harmonics.push(`SH_DEGREE_${degree}_COEF_${order}`);
  }
  const constant = ["f_dc_0", "f_dc_1", "f_dc_2"];
  return [
    ...read("POSITION", ["x", "y", "z"]),
    ...read("ROTATION", ["rot_1", "rot_2", "rot_3", "rot_0"]),
    ...read("SCALE", ["scale_0", "scale_1", "scale_2"], Math.log),
    ...indexOf("OPACITY") === undefined && "COLOR_0" in attributes
      ? read("COLOR_0", [...constant, "opacity"], (value) => (value - 0.5) / HARMONIC_0).map((column, i) =>
        i < 3 ? column : { ...column, convert: logit }
      )
      : [...read("SH_DEGREE_0_COEF_0", constant), ...read("OPACITY", ["opacity"], logit)],
    ...harmonics.flatMap((name, i) =>
      read(name, [0, 1, 2].map((channel) => `f_rest_${channel * harmonics.length + i}`))
    ),
  ];
}

function plyOf(primitive: GLTF.IMeshPrimitive, accessors: Accessors, context: LoadContext): Uint8Array {
  const comments = Object.entries(CHOICES).map(([key, known]) => {
    const chosen = at<string>(primitive, `extensions/${SPLATS}/${key}`) ?? known[0];
    if (!known.includes(chosen)) context.warn(`ignoring the ${key} of its splats, ${quote(chosen)}`);
    return `comment ${key} ${known.includes(chosen) ? chosen : known[0]}`;
  });
  const columns = columnsOf(primitive, accessors);
  const stored = columns[0].values.length / 3;
  if (columns.some(({ values, size }) => values.length !== size * stored)) {
    invalid("its splats' attributes differ in length");
  }
  const indices = primitive.indices === undefined ? undefined : accessors.indices(primitive.indices);
  const count = indices?.length ?? stored;
  const header = new TextEncoder().encode(
    ["ply", "format binary_little_endian 1.0", ...comments, `element vertex ${count}`]
      .concat(columns.map(({ name }) => `property float ${name}`), "end_header\n").join("\n"),
  );
  const bytes = allocate(Uint8Array, header.length + 4 * count * columns.length, context);
  const view = new DataView(bytes.buffer);
  bytes.set(header);
  for (let row = 0, offset = header.length; row < count; row++) {
    const index = indices ? indices[row] : row;
    if (!(index >= 0 && index < stored)) invalid(`index ${index} is out of range for ${stored} splats`);
    for (const { values, size, component, convert } of columns) {
      const value = values[size * index + component];
      view.setFloat32(offset, convert ? convert(value) : value, true);
      offset += 4;
    }
  }
  return bytes;
}

/** Moves another asset's lists into this one. Gives its one node. */
function adopt(
  asset: Required<Omit<AssetData, "up" | "hasNoUnit" | "roots" | "space" | "composition">>,
  { nodes: [node], ...other }: AssetData,
): AssetNode {
  const meshes = asset.meshes.length;
  const materials = asset.materials.length;
  const images = asset.images.length;
  asset.meshes.push(...other.meshes);
  asset.materials.push(...other.materials);
  asset.images.push(...other.images ?? []);
  for (const texture of other.materials.flatMap(({ textures = {} }) => Object.values(textures))) {
    texture.image += images;
  }
  return {
    ...node,
    parts: node.parts!.map(({ mesh, material }) => ({ mesh: meshes + mesh, material: materials + material })),
  };
}

export async function addSplats(
  asset: Parameters<typeof adopt>[0],
  json: Gltf,
  accessors: Accessors,
  views: Uint8Array[],
  context: LoadContext,
): Promise<void> {
  const clouds = new Map<GLTF.IMeshPrimitive, AssetNode>();
  for (const [index, { mesh }] of (json.nodes ?? []).entries()) {
    for (const primitive of mesh === undefined ? [] : json.meshes![mesh].primitives.filter(isSplats)) {
      if (!clouds.has(primitive)) {
        const view = at<number>(primitive, SPZ_VIEW);
        const file = view === undefined
          ? { name: "splats.ply", bytes: plyOf(primitive, accessors, context) }
          : { name: "splats.spz", bytes: item(views, view, "buffer view") };
        clouds.set(primitive, adopt(asset, await context.parse(file, { keepAxes: true })));
      }
      const cloud = clouds.get(primitive)!;
      const node = asset.nodes[index];
      const isPlaced = cloud.position?.some(Boolean) || cloud.scale;
      if (isPlaced) node.children = [...node.children ?? [], asset.nodes.push({ ...cloud }) - 1];
      else node.parts = [...node.parts!, ...cloud.parts!];
    }
  }
}
