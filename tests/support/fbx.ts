// Writes FBX, as text or binary, from records of the form [name, values, children].
import { Buffer } from "node:buffer";
import { deflateSync } from "node:zlib";

export const SECOND = 46186158000;
export const TRIANGLE = [0, 0, 0, 1, 0, 0, 0, 1, 0];

const isArray = (value) => ArrayBuffer.isView(value) && !(value instanceof Uint8Array);

export function asText(records, depth = 0) {
  const spell = (value) =>
    isArray(value)
      ? `*${value.length} {\n a: ${
        value instanceof Float32Array && value.asBits ? new Int32Array(value.buffer) : value
      }\n}`
      : value instanceof Uint8Array
      ? `,\n${Buffer.from(value).toString("base64").match(/.{1,30}/g).map((piece) => `"${piece}"`).join(",\n")}`
      : typeof value === "string"
      ? `"${value.replaceAll('"', "&quot;")}"`
      : value.letter ?? String(value);
  return records.map(([name, values = [], children]) =>
    `${"\t".repeat(depth)}${name}: ${values.map(spell).join(",")}` +
    (children ? ` {\n${asText(children, depth + 1)}}\n` : "\n")
  ).join("");
}

function binaryValue(value) {
  const typed = (type, ...arrays) =>
    Buffer.concat([Buffer.from(type), ...arrays.map((array) => Buffer.from(array.buffer))]);
  const counted = (type, bytes) => Buffer.concat([typed(type, Uint32Array.of(bytes.length)), bytes]);
  if (isArray(value)) {
    const type = { Float64Array: "d", Float32Array: "f", Int32Array: "i", BigInt64Array: "l" }[value.constructor.name];
    const isDeflated = value.length > 4;
    const stored = isDeflated ? deflateSync(value) : Buffer.from(value.buffer);
    return Buffer.concat([typed(type, Uint32Array.of(value.length, isDeflated, stored.length)), stored]);
  }
  if (value instanceof Uint8Array) return counted("R", value);
  if (typeof value === "string") return counted("S", Buffer.from(value.split("::").reverse().join("\0\x01")));
  if (value.letter) return Buffer.from(`C${value.letter}`);
  const isWhole = typeof value === "bigint" || Number.isInteger(value);
  return isWhole ? typed("L", BigInt64Array.of(BigInt(value))) : typed("D", Float64Array.of(value));
}

export function asBinary(records, version = 7400) {
  const offsets = (...numbers) =>
    Buffer.from((version < 7500 ? Uint32Array.from(numbers) : BigUint64Array.from(numbers, BigInt)).buffer);
  const end = Buffer.alloc(offsets(0, 0, 0).length + 1);
  function list(records, at) {
    const written = records.map(([name, values = [], children]) => {
      const own = Buffer.concat(values.map(binaryValue));
      at += end.length + name.length + own.length;
      const below = children ? list(children, at) : Buffer.alloc(0);
      at += below.length;
      return Buffer.concat([
        offsets(at, values.length, own.length),
        Buffer.of(name.length),
        Buffer.from(name),
        own,
        below,
      ]);
    });
    return Buffer.concat([...written, end]);
  }
  const header = Buffer.concat([
    Buffer.from("Kaydara FBX Binary  \0\x1a\0"),
    Buffer.from(Uint32Array.of(version).buffer),
  ]);
  return Buffer.concat([header, list(records, header.length)]);
}

/** A file of version 7, or of 6, where names are ids and arrays are lists. Its unit is the metre. */
export class FbxBuilder {
  objects = [];
  connections = [];
  /** Further records at the top. */
  more = [];

  constructor({ version = 7400, creator = "a test", settings = {} } = {}) {
    Object.assign(this, { version, creator, settings, isOld: version < 7000 });
  }

  properties(values) {
    const blanks = this.isOld ? ["", ""] : ["", "", ""];
    const entries = Object.entries(values).map((
      [name, value],
    ) => [this.isOld ? "Property" : "P", [name, ...blanks, value].flat()]);
    return [this.isOld ? "Properties60" : "Properties70", [], entries];
  }

  array(name, values, Type = Float64Array) {
    return [name, this.isOld ? values : [Type.from(values)]];
  }

  /** Gives its id. These differ only beyond what a double holds. */
  add(kind, name, type, properties = {}, children = [], ...[parent, property]) {
    const id = this.isOld ? `${kind}::${name}` : 2n ** 60n + BigInt(this.objects.length);
    this.objects.push([kind, [...this.isOld ? [] : [id], `${kind}::${name}`, type], [
      this.properties(properties),
      ...children,
    ]]);
    if (parent) this.link(id, parent, property);
    return id;
  }

  link(from, to, property) {
    this.connections.push([this.isOld ? "Connect" : "C", property ? ["OP", from, to, property] : ["OO", from, to]]);
  }

  layer(kind, mapping, arrays, name = "") {
    const records = Object.entries(arrays).map(([name, values]) => this.array(name, values));
    return [`LayerElement${kind}`, [0], [["Name", [name]], ["MappingInformationType", [mapping]], ...records]];
  }

  /** A model with a mesh, by default one triangle. Gives both ids. */
  mesh(name, properties = {}, { vertices = TRIANGLE, corners = [0, 1, -3], layers = [], parent } = {}) {
    const shape = [this.array("Vertices", vertices), this.array("PolygonVertexIndex", corners, Int32Array), ...layers];
    const model = this.add("Model", name, "Mesh", properties, this.isOld ? shape : [], parent);
    return [model, this.isOld ? model : this.add("Geometry", name, "Mesh", {}, shape, model)];
  }

  texture(target, property, path, { content, ...properties } = {}) {
    const texture = this.add("Texture", path, "", properties, [["RelativeFilename", [path]]], target, property);
    if (content) this.add("Video", path, "Clip", {}, [["RelativeFilename", [path]], ["Content", [content]]], texture);
    return texture;
  }

  cluster(skin, bone, points, weights, [x, y, z]) {
    const matrix = this.array("Transform", [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, x, y, z, 1]);
    const arrays = [this.array("Indexes", points, Int32Array), this.array("Weights", weights), matrix];
    this.link(bone, this.add("Deformer", `cluster ${this.objects.length}`, "Cluster", {}, arrays, skin));
  }

  /** Gives the ids of its first layer and of itself. */
  take(name, start, end) {
    const stack = this.add("AnimationStack", name, "", { LocalStart: start * SECOND, LocalStop: end * SECOND });
    return [this.add("AnimationLayer", "base", "", {}, [], stack), stack];
  }

  /** `keys` are values by seconds. `data` has the slopes out of a key and into the next. */
  animate(layer, target, property, axis, keys, { flags = 4, data = [0, 0, 0, 0], more = [] } = {}) {
    const node = this.add("AnimationCurveNode", property, "", {}, [], layer);
    this.link(node, target, property);
    const times = Object.keys(keys).map(Number).sort((a, b) => a - b);
    this.add(
      "AnimationCurve",
      "",
      "",
      {},
      [
        ["KeyTime", [BigInt64Array.from(times, (time) => BigInt(time * SECOND))]],
        ["KeyValueFloat", [Float32Array.from(times, (time) => keys[time])]],
        ["KeyAttrFlags", [Int32Array.of(flags)]],
        ["KeyAttrDataFloat", [Object.assign(Float32Array.from(data), { asBits: true })]],
        ["KeyAttrRefCount", [Int32Array.of(times.length)]],
        ...more,
      ],
      node,
      `d|${axis}`,
    );
  }

  get records() {
    const settings = ["GlobalSettings", [], [this.properties({ UnitScaleFactor: 100, ...this.settings })]];
    return [
      ["FBXHeaderExtension", [], [["FBXVersion", [this.version]], ["Creator", [this.creator]]]],
      ...this.isOld ? [["Objects", [], [...this.objects, settings]]] : [settings, ["Objects", [], this.objects]],
      ["Connections", [], this.connections],
      ...this.more,
    ];
  }

  text() {
    return asText(this.records);
  }

  binary() {
    return asBinary(this.records, this.version);
  }
}

/** A key of version 6, whose bare letters say how it leads to the next. */
export const oldKey = (seconds, value, ...rest) => [
  seconds * SECOND,
  value,
  ...rest.map((item) => typeof item === "string" ? { letter: item } : item),
];

/** The takes of version 6, which move a model along X by some keys. */
export function oldTakes(model, keys, ...channels) {
  const x = ["Channel", ["X"], [["Default", [0]], ["KeyVer", [4005]], ["Key", keys.flat()]]];
  const transform = ["Channel", ["Transform"], [["Channel", ["T"], [x]]]];
  return ["Takes", [], [["Take", ["walk"], [["LocalTime", [0, 4 * SECOND]], ["Model", [model], [
    transform,
    ...channels,
  ]]]]]];
}
