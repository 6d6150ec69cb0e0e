// Writes USD, as text and as a binary crate, and finds where an asset's vertices end up.
import { Buffer } from "node:buffer";
import { mat4, vec3 } from "gl-matrix";
import { parseUsd } from "../../plugins/formats/usd/parse.ts";
import { sample } from "../../src/scene/animation.ts";
import { parseWith } from "./meshes.ts";

export const parse = (data, options) => parseWith(parseUsd, data, { name: "model.usd", ...options });

/** A text layer, in metres. */
export const usda = (body, metadata = "") => `#usda 1.0\n(\nmetersPerUnit = 1\n${metadata}\n)\n${body}\n`;

/** The square from -1 to 1 that faces +Z, with the whole picture on it. */
export const square = (name = "Square", more = "", metadata = "") =>
  `def Mesh "${name}" (${metadata}) {
    point3f[] points = [(-1, -1, 0), (1, -1, 0), (1, 1, 0), (-1, 1, 0)]
    int[] faceVertexCounts = [4]
    int[] faceVertexIndices = [0, 1, 2, 3]
    texCoord2f[] primvars:st = [(0, 0), (1, 0), (1, 1), (0, 1)] (interpolation = "vertex")
    ${more}
  }\n`;

/** Operations, each as its type, its name and its value or samples, with their order. */
export const placed = (...operations) =>
  operations.map(([type, name, value]) =>
    value ? `${type} xformOp:${name}${value.startsWith("{") ? ".timeSamples" : ""} = ${value}\n` : ""
  ).join("") +
  `uniform token[] xformOpOrder = [${
    operations.map(([, name, value]) => `"${value ? "" : "!invert!"}xformOp:${name}"`)
  }]`;

/** The material /Paint, whose surface has these inputs, beside these shaders. */
export const paint = (inputs, shaders = "", name = "Paint") =>
  `def Material "${name}" {
    token outputs:surface.connect = <Surface.outputs:surface>
    def Shader "Surface" {
      uniform token info:id = "UsdPreviewSurface"
      ${inputs}
    }
    ${shaders}
  }\n`;

export const shader = (name, id, inputs) => `def Shader "${name}" {\nuniform token info:id = "${id}"\n${inputs}\n}\n`;

/** The vertices of each mesh that shows at a time, in the world: morphed, skinned and repeated. */
export function drawnAt({ nodes: resting, roots, meshes, materials, clips }, time) {
  const nodes = structuredClone(resting);
  for (const track of time === undefined ? [] : clips[0].tracks) {
    const { kind, index, property, offset } = track.target;
    const value = sample(track, time);
    if (kind === "morph") nodes[index].morphWeights[offset] = value[0];
    else nodes[index][property] = property === "visible" ? value[0] === 1 : value;
  }
  const worlds = [];
  const shown = [];
  (function place(index, parent, visible) {
    const { position = [0, 0, 0], rotation = [0, 0, 0, 1], scale = [1, 1, 1], children = [] } = nodes[index];
    worlds[index] = mat4.multiply([], parent, mat4.fromRotationTranslationScale([], rotation, position, scale));
    visible &&= nodes[index].visible !== false;
    if (visible) shown.push(index);
    for (const child of children) place(child, worlds[index], visible);
  })(roots[0], mat4.create(), true);

  return shown.flatMap((index) => {
    const { name, parts = [], morphWeights = [], skin, instances = mat4.create() } = nodes[index];
    const pointOf = ({ positions, targets, joints, weights }, vertex, copy) => {
      const point = [...positions.subarray(3 * vertex, 3 * vertex + 3)];
      morphWeights.forEach((weight, i) =>
        vec3.scaleAndAdd(point, point, targets[i].positions.subarray(3 * vertex), weight)
      );
      const moved = (outer, inner) => vec3.transformMat4([], point, mat4.multiply([], outer, inner));
      if (!skin) return moved(worlds[index], instances.subarray(16 * copy));
      const size = 3 * joints.length / positions.length;
      return joints.subarray(size * vertex, size * (vertex + 1)).reduce((sum, joint, i) => {
        const place = moved(worlds[skin.joints[joint]], skin.inverseBindMatrices.subarray(16 * joint));
        return vec3.scaleAndAdd(sum, sum, place, weights[size * vertex + i]);
      }, [0, 0, 0]);
    };
    return Array.from({ length: instances.length / 16 }, (_, copy) =>
      parts.map(({ mesh, material }) => ({
        name,
        mesh: meshes[mesh],
        material: materials[material],
        points: Array.from({ length: meshes[mesh].positions.length / 3 }, (_, i) => pointOf(meshes[mesh], i, copy)),
      }))).flat();
  });
}

export const bytes = (...parts) =>
  Buffer.concat(
    parts.map((part) =>
      typeof part === "string" ? Buffer.from(part) : new Uint8Array(part.buffer, part.byteOffset, part.byteLength)
    ),
  );
export const int64 = (...values) => BigInt64Array.from(values, BigInt);

/** LZ4 that repeats runs of one byte, with its size in front. */
function deflated(data) {
  const output = [0];
  const more = (length) =>
    length < 15 ? [] : [...Array(Math.floor((length - 15) / 255)).fill(255), (length - 15) % 255];
  const put = (literals, run) =>
    output.push(Math.min(literals.length, 15) << 4 | Math.min(run ?? 0, 15), ...more(literals.length), ...literals);
  let start = 0;
  for (let at = 1, end = 1; at < data.length; at = end = Math.max(end, at + 1)) {
    while (end < data.length - 5 && data[end] === data[at - 1]) end++;
    if (end - at < 4) continue;
    put(data.subarray(start, at), end - at - 4);
    output.push(1, 0, ...more(end - at - 4));
    start = end;
  }
  put(data.subarray(start));
  return bytes(int64(output.length), Uint8Array.from(output));
}

/** Integers as steps from one to the next, of which 1 is the usual. */
export function packed(integers) {
  const codes = new Uint8Array(Math.ceil(integers.length / 4));
  const steps = integers.flatMap((value, i) => {
    const step = value - (integers[i - 1] ?? 0);
    const code = step === 1 ? 0 : Math.abs(step) < 128 ? 1 : Math.abs(step) < 32768 ? 2 : 3;
    codes[i >> 2] |= code << 2 * (i & 3);
    return code ? [[Int8Array, Int16Array, Int32Array][code - 1].of(step)] : [];
  });
  return deflated(bytes(Int32Array.of(1), codes, ...steps));
}

/** A binary layer. Its methods give the eight bytes that name a value. */
export class Crate {
  #body = Buffer.alloc(88);
  #tokens = [""];
  #specs = new Map([["/", {}]]);
  #paths = ["/", ""];

  constructor(version = 8) {
    this.version = version;
  }

  #indexIn = (list, item) => list.includes(item) ? list.indexOf(item) : list.push(item) - 1;
  /** Strings are listed just as tokens are. */
  text = (text) => this.#indexIn(this.#tokens, text);
  path = (path) => this.#indexIn(this.#paths, path);
  #handle = (type, flags, payload) => Uint32Array.of(payload, flags << 24 | type << 16);
  #append = (...parts) => [this.#body.length, this.#body = bytes(this.#body, ...parts)][0];

  inline = (type, value) => this.#handle(type, 0x40, bytes(value, new Uint8Array(4)).readUInt32LE());
  token = (text, type = 11) => this.inline(type, Uint32Array.of(this.text(text)));
  stored = (type, ...parts) => this.#handle(type, 0, this.#append(...parts));
  array(type, length, contents, isPacked = false) {
    const size = this.version < 7 ? Uint32Array.of(length) : int64(length);
    return this.#handle(type, isPacked ? 0xa0 : 0x80, this.#append(size, contents));
  }
  samples(times, handles) {
    const timesHandle = this.stored(48, int64(times.length), Float64Array.from(times));
    return this.stored(46, int64(8), timesHandle, int64(8, handles.length), ...handles);
  }
  /** A list to prepend. */
  edit = (type, ...items) => this.stored(type, Uint8Array.of(32), int64(items.length), ...items);

  /** Parents come before their children. */
  spec(path, fields) {
    this.#specs.set(path, fields);
    return this;
  }
  prim = (path, type, fields) =>
    this.spec(path, { specifier: this.inline(42, Int32Array.of(0)), typeName: this.token(type), ...fields });
  attribute = (path, type, value, fields) =>
    this.spec(path, { typeName: this.token(type), ...value && { default: value }, ...fields });

  file() {
    const split = (path) => path.match(/^(.*?)([/.]?)(\{[^{]*\}|\w[\w:]*)$/);
    const rows = (path, hasSibling) => {
      const children = [...this.#specs.keys()].filter((other) => other !== "/" && (split(other)[1] || "/") === path);
      const below = children.flatMap((child, i) => rows(child, i + 1 < children.length));
      const [, , mark, name = ""] = split(path) ?? [];
      const jump = below.length ? hasSibling ? below.length + 1 : -1 : hasSibling ? 0 : -2;
      return [[this.path(path), this.text(name) * (mark === "." ? -1 : 1), jump], ...below];
    };
    const tree = rows("/", false);
    const names = [];
    const handles = [];
    const sets = [];
    const firsts = [];
    for (const fields of this.#specs.values()) {
      firsts.push(sets.length);
      for (const [name, handle] of Object.entries(fields)) {
        sets.push(names.push(this.text(name)) - 1);
        handles.push(handle);
      }
      sets.push(-1);
    }
    const tokens = bytes(...this.#tokens.map((token) => `${token}\0`));
    const count = this.#tokens.length;
    const paths = [...this.#specs.keys()];
    const kinds = paths.map((path) => path === "/" ? 7 : path.includes(".") ? 1 : path.endsWith("}") ? 10 : 6);
    const sections = Object.entries({
      TOKENS: [int64(count, tokens.length), deflated(tokens)],
      STRINGS: [int64(count), Uint32Array.from(this.#tokens.keys())],
      FIELDS: [int64(names.length), packed(names), deflated(bytes(...handles))],
      FIELDSETS: [int64(sets.length), packed(sets)],
      PATHS: [int64(this.#paths.length, tree.length), ...[0, 1, 2].map((i) => packed(tree.map((row) => row[i])))],
      SPECS: [int64(paths.length), packed(paths.map(this.path)), packed(firsts), packed(kinds)],
    }).map(([name, parts]) => bytes(name.padEnd(16, "\0"), int64(this.#append(...parts), bytes(...parts).length)));
    const contents = this.#append(int64(sections.length), ...sections);
    this.#body.set(bytes("PXR-USDC", Uint8Array.of(0, this.version, 0, 0, 0, 0, 0, 0), int64(contents)));
    return new Uint8Array(this.#body);
  }
}

/**
 * A binary layer that uses each way of storing a value. In half metres and with Z up, /Top refers to a strip of 16
 * squares along X. It moves from (1, 2, 3) to (1.5, 2, 3) in 24 time codes, is turned a quarter about Z, and is
 * stretched to twice its height. The variant that it chooses makes it red.
 */
export function sampleCrate(version = 8) {
  const crate = new Crate(version);
  const { inline, token, stored, edit, text, path } = crate;
  const tokens = (...names) => crate.array(11, names.length, Uint32Array.from(names, text));
  const corners = Array.from({ length: 16 }, (_, i) => [2 * i, 2 * i + 2, 2 * i + 3, 2 * i + 1]).flat();
  const points = Float32Array.from(Array.from({ length: 34 }, (_, i) => [i >> 1, i & 1, 0]).flat());
  const opacities = bytes("t", Uint32Array.of(2), Float32Array.of(0.25, 0.5), packed(Array(16).fill(1)));
  const moves = [inline(23, Int8Array.of(1, 2, 3)), stored(23, Float64Array.of(1.5, 2, 3))];
  const reference = bytes(Uint32Array.of(text(""), path("/Strip")), Float64Array.of(0, 1), int64(0));
  return crate.spec("/", { upAxis: token("Z"), metersPerUnit: inline(9, Float32Array.of(0.5)) })
    .spec("/Strip", { specifier: inline(42, Int32Array.of(2)) })
    .prim("/Strip/Faces", "Mesh")
    .attribute("/Strip/Faces.points", "point3f[]", crate.array(24, 34, points))
    .attribute("/Strip/Faces.faceVertexCounts", "int[]", crate.array(3, 16, packed(Array(16).fill(4)), true))
    .attribute("/Strip/Faces.faceVertexIndices", "int[]", crate.array(3, 64, packed(corners), true))
    .attribute("/Strip/Faces.primvars:displayOpacity", "float[]", crate.array(8, 16, opacities, true), {
      interpolation: token("uniform"),
    })
    .prim("/Top", "Xform", {
      references: edit(35, reference),
      variantSetNames: edit(33, Uint32Array.of(text("look"))),
      variantSelection: stored(45, int64(1), Uint32Array.of(text("look"), text("red"))),
    })
    .attribute("/Top.xformOp:translate", "double3", undefined, { timeSamples: crate.samples([0, 24], moves) })
    .attribute("/Top.xformOp:orient", "quath", stored(18, Float16Array.of(0, 0, Math.SQRT1_2, Math.SQRT1_2)))
    .attribute("/Top.xformOp:transform", "matrix4d", inline(15, Int8Array.of(1, 2, 1, 1)))
    .attribute("/Top.xformOpOrder", "token[]", tokens("xformOp:translate", "xformOp:orient", "xformOp:transform"))
    .spec("/Top{look=red}", {})
    .attribute("/Top{look=red}.primvars:displayColor", "color3f[]", crate.array(24, 1, Float32Array.of(1, 0, 0)))
    .file();
}

/** Two joints up the Y axis, whose second turns a quarter about Z in a second, and a square that follows them. */
export const rigged = (mesh = "", more = "") =>
  `def SkelRoot "Body" {
    ${placed(["double3", "translate", "(10, 0, 0)"])}
    rel skel:skeleton = <Bones>
    ${
    square(
      "Skin",
      `${placed(["double3", "translate", "(0, 0, 99)"])}
      uniform token[] skel:joints = ["hip/knee", "hip"]
      int[] primvars:skel:jointIndices = [1, 0, 1, 0, 0, 1, 0, 1] (interpolation = "vertex"; elementSize = 2)
      float[] primvars:skel:jointWeights = [1, 0, 1, 0, 1, 0, 0.5, 0.5] (interpolation = "vertex"; elementSize = 2)
      matrix4d primvars:skel:geomBindTransform = ((1, 0, 0, 0), (0, 1, 0, 0), (0, 0, 1, 0), (0, 1, 0, 1))
      ${mesh}`,
    )
  }
    def Skeleton "Bones" {
      token visibility = "invisible"
      rel skel:animationSource = <Bend>
      uniform token[] joints = ["hip", "hip/knee"]
      uniform matrix4d[] bindTransforms = [((1, 0, 0, 0), (0, 1, 0, 0), (0, 0, 1, 0), (0, 0, 0, 1)),
        ((1, 0, 0, 0), (0, 1, 0, 0), (0, 0, 1, 0), (0, 1, 0, 1))]
      def SkelAnimation "Bend" {
        uniform token[] joints = ["hip/knee"]
        float3[] translations = [(0, 1, 0)]
        quatf[] rotations.timeSamples = { 0: [(1, 0, 0, 0)], 24: [(0.70710678, 0, 0, 0.70710678)] }
        half3[] scales = [(1, 1, 1)]
        ${more}
      }
    }
  }\n`;
