// The nodes that read pictures and primvars, and that place pictures: USD's own, MaterialX's and RealityKit's.
import { isEncoded, type Node, type Pattern } from "./network.ts";
import {
  add,
  type Affine,
  componentOf,
  decodeNormal,
  divide,
  isLost,
  lost,
  multiply,
  primvarOf,
  rotate,
  subtract,
  type Texture,
  type Vector,
} from "./signals.ts";

const RGBA = [0, 1, 2, 3];
const USUAL_COORDINATES = primvarOf("", 2);
/** USD's name for each of MaterialX's and RealityKit's ways to wrap. */
const WRAPS = new Map([
  ["constant", "black"],
  ["clamp_to_zero", "black"],
  ["clamp_to_border", "black"],
  ["clamp_to_edge", "clamp"],
  ["mirrored_repeat", "mirror"],
]);

/** A picture's red, green, blue and alpha, at coordinates that must be linear in one primvar. */
export function sample(node: Node, image: Pick<Texture, "file" | "srgb" | "wraps">, coordinates: Vector): Vector {
  const s = componentOf(coordinates, 0);
  const t = componentOf(coordinates, 1);
  if (typeof s === "number" || typeof t === "number" || s.kind !== "primvar" || t.kind !== "primvar") {
    return RGBA.map(() => coordinates.find(isLost) ?? lost("a picture at computed coordinates"));
  }
  if (s.name !== t.name) return RGBA.map(() => lost("a picture at two sets of coordinates"));
  const [a, c] = s.weights.map((weight) => s.scale * weight + 0);
  const [b, d] = t.weights.map((weight) => t.scale * weight + 0);
  const transform: Affine = [a, b, c, d, s.bias, t.bias];
  const texture = node.network.share({ ...image, primvar: s.name, transform });
  return RGBA.map((channel) => ({ kind: "texel", texture, channel, scale: 1, bias: 0 }));
}

/** Exporters write a value such as (0, 0) for coordinates that they leave to the mesh. */
function coordinatesOf(node: Node, name = "texcoord"): Vector {
  return node.upstream(name) ? node.input(name) : USUAL_COORDINATES;
}

export const numberedCoordinates = (index: number): Vector => primvarOf(index > 0 ? `st${index}` : "", 2);

function wrapsOf(node: Node, names: string[], usual = ""): string[] {
  return names.map((name) => node.text(name) || usual).map((wrap) => WRAPS.get(wrap) ?? wrap);
}

/** Its red, green, blue and alpha. */
function uvTextureColor(node: Node): Vector {
  const given = node.file("file");
  const fallback = node.numbers("fallback");
  if (!given) return RGBA.map((i) => fallback ? fallback[i] ?? 1 : lost("a texture that names no file"));
  const srgb = isEncoded(node.text("sourceColorSpace")) ?? given.srgb;
  const coordinates = coordinatesOf(node, "st");
  const cause = coordinates.find(isLost)?.cause;
  if (cause) node.network.warn(`places a texture by the mesh's own coordinates, and not by ${cause}`);
  const image = { file: given.file, srgb, wraps: wrapsOf(node, ["wrapS", "wrapT"]) };
  const color = sample(node, image, cause ? USUAL_COORDINATES : coordinates);
  const four = (name: string, usual: number): Vector => {
    const vector = node.input(name, usual);
    return RGBA.map((i) => vector[vector.length > 1 ? i : 0] ?? usual);
  };
  return add(multiply(color, four("scale", 1)), four("bias", 0));
}

function uvTexture(node: Node, output: string): Vector {
  const color = uvTextureColor(node);
  const channel = ["r", "g", "b", "a"].indexOf(output);
  return channel >= 0 ? [color[channel]] : color.slice(0, output === "rgba" ? 4 : 3);
}

/** Only a picture of a colour type has a colour space. */
function image(node: Node, coordinates: Vector, wraps = wrapsOf(node, ["uaddressmode", "vaddressmode"])): Vector {
  const given = node.file("file");
  if (!given) return node.input("default", 0);
  const isData = /^(float|half|vector)/.test(node.type) && !node.kind.startsWith("RealityKit");
  const color = sample(node, { file: given.file, srgb: isData ? false : given.srgb, wraps }, coordinates);
  return node.type ? color.slice(0, node.width) : color;
}

function tiledImage(node: Node): Vector {
  const tiled = subtract(multiply(coordinatesOf(node), node.input("uvtiling", 1)), node.input("uvoffset", 0));
  const share = divide(node.input("realworldtilesize", 1), node.input("realworldimagesize", 1));
  return image(node, multiply(tiled, share));
}

function hexTiledImage(node: Node): Vector {
  node.network.warn("repeats its pictures in a plain grid, and not in shuffled hexagons");
  return image(node, multiply(coordinatesOf(node), node.input("tiling", 1)));
}

function realityKitTexture(node: Node): Vector {
  const given = coordinatesOf(node);
  const coordinates = node.number("no_flip_v", 0) ? add(multiply(given, [1, -1]), [0, 1]) : given;
  return image(node, coordinates, wrapsOf(node, ["u_wrap_mode", "v_wrap_mode"], "clamp"));
}

interface Placing {
  pivot: Vector;
  scale: Vector;
  degrees: Vector;
  offset: Vector;
}

/** MaterialX's place2d moves the picture, so the coordinates go the other way. */
function place(node: Node, { pivot, scale, degrees, offset }: Placing): Vector {
  const centred = subtract(coordinatesOf(node), pivot);
  const back = multiply(degrees, [-1]);
  const placed = node.number("operationorder", 0)
    ? divide(rotate(subtract(centred, offset), back), scale)
    : subtract(rotate(divide(centred, scale), back), offset);
  return add(placed, pivot);
}

function place2d(node: Node): Vector {
  return place(node, {
    pivot: node.input("pivot", 0),
    scale: node.input("scale", 1),
    degrees: node.input("rotate", 0),
    offset: node.input("offset", 0),
  });
}

/** glTF moves the coordinates, and measures them from the top. */
function gltfImage(node: Node): Vector {
  const coordinates = place(node, {
    pivot: node.input("pivot", 0, 1),
    scale: divide([1], node.input("scale", 1)),
    degrees: multiply(node.input("rotate", 0), [-1]),
    offset: multiply(node.input("offset", 0), [-1, 1]),
  });
  return multiply(image(node, coordinates), node.input("factor", 1));
}

function gltfColorImage(node: Node, output: string): Vector {
  const color = multiply(multiply(gltfImage(node), node.input("color", 1)), node.input("geomcolor", 1));
  return output === "outa" ? [componentOf(color, 3)] : color.slice(0, 3);
}

function transform2d(node: Node): Vector {
  const scaled = multiply(coordinatesOf(node, "in"), node.input("scale", 1));
  return add(rotate(scaled, node.input("rotation", 0)), node.input("translation", 0));
}

const primvarReader = (name: string, fallback: string): Pattern => (node) =>
  primvarOf(node.text(name) ?? "", /^(vector|)$/.test(node.type) ? 3 : node.width, node.numbers(fallback));

function geometryColor(node: Node): Vector {
  const color = primvarOf("displayColor", 3, [1, 1, 1]);
  return node.width === 4 ? [...color, ...primvarOf("displayOpacity", 1, [1])] : color.slice(0, node.width);
}

export const TEXTURE_PATTERNS: Record<string, Pattern> = {
  UsdUVTexture: uvTexture,
  UsdTransform2d: transform2d,
  UsdPrimvarReader: primvarReader("varname", "fallback"),
  UsdPrimvarReader_normal: primvarReader("varname", "fallback"),
  UsdPrimvarReader_point: primvarReader("varname", "fallback"),
  geompropvalue: primvarReader("geomprop", "default"),
  geomcolor: geometryColor,
  texcoord: (node) => numberedCoordinates(node.number("index", 0)),
  place2d,
  image: (node) => image(node, coordinatesOf(node)),
  tiledimage: tiledImage,
  hextiledimage: hexTiledImage,
  gltf_image: gltfImage,
  gltf_colorimage: gltfColorImage,
  gltf_normalmap: (node) => node.file("file") ? decodeNormal(gltfImage(node), node.input("strength", 1)) : [0, 0, 1],
  RealityKitTexture2D: realityKitTexture,
  RealityKitTexture2DLOD: realityKitTexture,
  realitykit_image: (node) => image(node, coordinatesOf(node), wrapsOf(node, ["s_address", "t_address"])),
};
