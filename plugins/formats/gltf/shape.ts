// The shape of the JSON that the reader looks at, checked once so that the rest can trust its types. Values that the
// reader never uses are not checked: real files get those wrong and still render.
// It is written by hand because zod is slower here: importing it on a loader and building the schema add about 45 ms of
// CPU time to the first model, and it takes half as long again over a file of 100,000 nodes.
import { invalid } from "../../../plugin.ts";
import type { Gltf } from "./json.ts";
import { TEXTURES, VALUES } from "./material_map.ts";

/** Gives the value to keep, or refuses it by its path. */
type Check = (value: unknown, path: string) => unknown;

/** Each key is a path within the object. One that ends in "!" is required. */
type Fields = Record<string, Check>;

const LONGEST_SHOWN = 40;

function is(kind: string, valid: (value: unknown) => boolean): Check {
  return (value, path) => {
    if (valid(value)) return value;
    const text = typeof value === "number" ? String(value) : JSON.stringify(value);
    const shown = text.length > LONGEST_SHOWN ? `${text.slice(0, LONGEST_SHOWN)}...` : text;
    return invalid(`${path} must be ${kind}, not ${shown}`);
  };
}

const number = is("a number", Number.isFinite);
const whole = is("a whole number", (value) => Number.isSafeInteger(value) && value as number >= 0);
const text = is("text", (value) => typeof value === "string");
const flag = is("true or false", (value) => typeof value === "boolean");
const anyObject = is("an object", (value) => typeof value === "object" && value !== null && !Array.isArray(value));
const name: Check = (value, path) => typeof value === "number" ? String(value) : text(value, path);
const oneOf = (...choices: unknown[]): Check => is(`one of ${choices.join(", ")}`, (value) => choices.includes(value));

function list(item: Check, ...lengths: number[]): Check {
  const check = is(
    lengths.length > 0 ? `a list of ${lengths.join(" or ")}` : "a list",
    (value) => Array.isArray(value) && (lengths.length === 0 || lengths.includes(value.length)),
  );
  return (value, path) => (check(value, path) as unknown[]).map((inner, index) => item(inner, `${path}[${index}]`));
}

/** Exporters write null for what they leave out. */
function object(fields: Fields): Check {
  const nested = Map.groupBy(Object.entries(fields), ([key]) => key.split("/")[0]);
  const checks = [...nested].map(([key, group]) => {
    const inner = Object.fromEntries(group.map(([path, check]) => [path.slice(key.length + 1), check]));
    return { key: key.replace(/!$/, ""), required: key.endsWith("!"), check: fields[key] ?? object(inner) };
  });
  return (value, path) => {
    const result = anyObject(value, path) as Record<string, unknown>;
    for (const { key, required, check } of checks) {
      if (result[key] === null) delete result[key];
      if (result[key] !== undefined) result[key] = check(result[key], path ? `${path}.${key}` : key);
      else if (required) invalid(`${path}.${key} is missing`);
    }
    return result;
  };
}

const objects = (fields: Fields): Check => list(object({ name, ...fields }));
const attributes: Check = (value, path) => {
  for (const [key, index] of Object.entries(anyObject(value, path) as object)) {
    whole(index, `${path}[${JSON.stringify(key)}]`);
  }
  return value;
};

/** Exporters give alpha where none is wanted, and leave it out where it is. */
const color = list(number, 3, 4);
const span = { "buffer!": whole, byteOffset: whole, "byteLength!": whole, byteStride: whole };
const meshopt = object({
  ...span,
  "byteStride!": whole,
  "count!": whole,
  "mode!": oneOf("ATTRIBUTES", "TRIANGLES", "INDICES"),
  filter: oneOf("NONE", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL", "COLOR"),
});
const sparsePart = { "bufferView!": whole, byteOffset: whole };

const material: Fields = {
  alphaMode: oneOf("OPAQUE", "MASK", "BLEND"),
  ...Object.fromEntries([...TEXTURES.keys()].flatMap((path) => [
    [`${path}/index!`, whole],
    [`${path}/texCoord`, whole],
    [`${path}/extensions/KHR_texture_transform/texCoord`, whole],
  ])),
  ...Object.fromEntries(
    [...VALUES].map(([path, { size = 1 }]) => [path, size === 1 ? number : size === 2 ? list(number, 2) : color]),
  ),
};

const primitive: Fields = {
  attributes,
  indices: whole,
  material: whole,
  mode: whole,
  targets: list(attributes),
  "extensions/KHR_draco_mesh_compression": object({ "bufferView!": whole, "attributes!": attributes }),
  "extensions/KHR_materials_variants/mappings": objects({ "material!": whole, "variants!": list(whole) }),
};

const gltf = object({
  accessors: objects({
    bufferView: whole,
    byteOffset: whole,
    "componentType!": oneOf(5120, 5121, 5122, 5123, 5125, 5126),
    "type!": oneOf("SCALAR", "VEC2", "VEC3", "VEC4", "MAT2", "MAT3", "MAT4"),
    "count!": whole,
    normalized: flag,
    "sparse/count!": whole,
    "sparse/indices!": object({ ...sparsePart, "componentType!": oneOf(5121, 5123, 5125) }),
    "sparse/values!": object(sparsePart),
  }),
  animations: objects({
    "channels!": objects({
      "sampler!": whole,
      "target!": object({ node: whole, "path!": text, "extensions/KHR_animation_pointer/pointer!": text }),
    }),
    samplers: objects({ "input!": whole, "output!": whole, interpolation: text }),
  }),
  buffers: objects({ uri: text }),
  bufferViews: objects({
    ...span,
    "extensions/EXT_meshopt_compression": meshopt,
    "extensions/KHR_meshopt_compression": meshopt,
  }),
  cameras: objects({
    perspective: object({ "yfov!": number, aspectRatio: number, znear: number, zfar: number }),
    orthographic: object({ "xmag!": number, "ymag!": number, znear: number, zfar: number }),
  }),
  images: objects({ uri: text, bufferView: whole }),
  materials: objects(material),
  meshes: objects({ "primitives!": objects(primitive), weights: list(number) }),
  nodes: objects({
    camera: whole,
    children: list(whole),
    matrix: list(number, 16),
    mesh: whole,
    rotation: list(number, 4),
    scale: list(number, 3),
    skin: whole,
    translation: list(number, 3),
    weights: list(number),
    "extensions/EXT_mesh_gpu_instancing/attributes": attributes,
    "extensions/KHR_lights_punctual/light": whole,
    "extensions/KHR_node_visibility/visible": flag,
  }),
  samplers: objects({ magFilter: number, minFilter: number, wrapS: number, wrapT: number }),
  scene: whole,
  scenes: objects({ nodes: list(whole) }),
  skins: objects({ "joints!": list(whole), inverseBindMatrices: whole }),
  textures: objects({ sampler: whole, source: whole }),
  extensionsRequired: list(text),
  "extensions/CESIUM_RTC/center": list(number, 3),
  "extensions/KHR_lights_punctual/lights": objects({
    "type!": oneOf("directional", "point", "spot"),
    color,
    intensity: number,
    range: number,
    spot: object({ innerConeAngle: number, outerConeAngle: number }),
  }),
  "extensions/KHR_materials_variants/variants": objects({ "name!": name }),
});

/** Refuses JSON of the wrong shape, and drops its nulls in place. */
export function checkShape(json: Gltf): void {
  gltf(json, "");
}
