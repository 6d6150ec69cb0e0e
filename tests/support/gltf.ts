// Builds small glTF files, and draws them. It shares no code with the reader, so the two cannot agree on a mistake.
import { Buffer } from "node:buffer";
import { createRenderer } from "../../mod.ts";
import { frontCamera, plainScene, tempFolder, test } from "./mod.ts";

const COMPONENT_TYPES = {
  Int8Array: 5120,
  Uint8Array: 5121,
  Int16Array: 5122,
  Uint16Array: 5123,
  Uint32Array: 5125,
  Float32Array: 5126,
};
const TYPES = { 1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4" };

/** The square from -1 to 1, facing +Z, from its top left corner anticlockwise. An image on it is upright. */
export const QUAD = {
  positions: [[-1, 1, 0], [-1, -1, 0], [1, -1, 0], [1, 1, 0]],
  uvs: [[0, 0], [0, 1], [1, 1], [1, 0]],
  indices: [0, 1, 2, 0, 2, 3],
};

/** One value for each corner of the square. */
export const corners = (value) => Array(4).fill(value);

export const unlit = (color = [1, 1, 1, 1], pbr = {}) => ({
  pbrMetallicRoughness: { baseColorFactor: color, ...pbr },
  extensions: { KHR_materials_unlit: {} },
});

/** sharp, holding rows of grey, RGB or RGBA pixels. */
export async function imageOf(rows) {
  const { default: sharp } = await import("sharp");
  const raw = { width: rows[0].length, height: rows.length, channels: [rows[0][0]].flat().length };
  return sharp(Uint8Array.from(rows.flat(2)), { raw });
}

export const png = async (rows) => await (await imageOf(rows)).png().toBuffer();

/** Rows of pixels, each enlarged to a square, so that lossy formats keep them. */
export const enlarged = (rows, side = 16) =>
  rows.flatMap((row) => Array(side).fill(row.flatMap((color) => Array(side).fill(color))));

let encoder;

/** Rows of RGBA pixels as a KTX2 file with mipmaps. */
export async function ktx2(rows, { uastc = false, zstandard = false } = {}) {
  const { NodeBasisEncoder } = await import("ktx2-encoder");
  const basis = new (await (encoder ??= new NodeBasisEncoder().init())).BasisEncoder();
  basis.setCreateKTX2File(true);
  basis.setStatusOutput(false);
  basis.setUASTC(uastc);
  basis.setKTX2UASTCSupercompression(zstandard);
  basis.setQualityLevel(255);
  basis.setMipGen(true);
  basis.setSliceSourceImage(0, Uint8Array.from(rows.flat(2)), rows[0].length, rows.length, 0);
  const bytes = new Uint8Array(65536);
  const length = basis.encode(bytes);
  basis.delete();
  return bytes.slice(0, length);
}

const padded = (bytes, filler = 0) => Buffer.concat([bytes, Buffer.alloc(-bytes.length & 3, filler)]);
const words = (...values) => Buffer.from(Uint32Array.from(values).buffer);

/** Each method that adds something gives its index. Anything else is set on `json`. */
export class GltfBuilder {
  json = { asset: { version: "2.0" } };
  binary = Buffer.alloc(0);

  add(list, item) {
    return (this.json[list] ??= []).push(item) - 1;
  }

  view({ buffer, byteOffset, byteLength }, fields = {}) {
    const index = this.add("bufferViews", { buffer: 0, byteOffset: this.binary.length, byteLength, ...fields });
    this.binary = padded(Buffer.concat([this.binary, new Uint8Array(buffer, byteOffset, byteLength)]));
    return index;
  }

  /** Takes a list of numbers or of vectors. */
  accessor(elements, Type = Float32Array, fields = {}) {
    return this.add("accessors", {
      bufferView: this.view(Type.from(elements.flat())),
      componentType: COMPONENT_TYPES[Type.name],
      type: TYPES[[elements[0]].flat().length],
      count: elements.length,
      ...fields,
    });
  }

  /** Each attribute is a list of vectors, the index of an accessor, or undefined to leave it out. */
  attributes(attributes) {
    const given = Object.entries(attributes).filter(([, values]) => values !== undefined);
    return Object.fromEntries(
      given.map(([name, values]) => [name, Array.isArray(values) ? this.accessor(values) : values]),
    );
  }

  /** Takes an image's bytes or its URI. It is not filtered unless a sampler says so. */
  texture(image, sampler = { magFilter: 9728, minFilter: 9728 }) {
    const source = this.add("images", typeof image === "string" ? { uri: image } : { bufferView: this.view(image) });
    return this.add("textures", { source, sampler: this.add("samplers", sampler) });
  }

  /** A material's reference to a new texture of these pixels. */
  async map(rows, fields = {}, sampler = undefined) {
    return { index: this.texture(await png(rows), sampler), ...fields };
  }

  /** A node with a mesh of its own: the square, but for what is given. */
  quad(material = unlit(), { attributes, primitive, mesh, ...node } = {}) {
    const standard = { POSITION: QUAD.positions, NORMAL: corners([0, 0, 1]), TEXCOORD_0: QUAD.uvs };
    const primitives = [{
      attributes: this.attributes({ ...standard, ...attributes }),
      indices: this.accessor(QUAD.indices, Uint16Array),
      material: material ? this.add("materials", material) : undefined,
      ...primitive,
    }];
    return this.add("nodes", { mesh: this.add("meshes", { primitives, ...mesh }), ...node });
  }

  /** A node that holds a light. */
  light(light, node = {}) {
    const { lights } = (this.json.extensions ??= {}).KHR_lights_punctual ??= { lights: [] };
    return this.add("nodes", { ...node, extensions: { KHR_lights_punctual: { light: lights.push(light) - 1 } } });
  }

  /** An animation of one channel. The target is `{ node, path }` or a JSON pointer; `values` may be an accessor. */
  animate(target, times, values, interpolation = "LINEAR") {
    if (typeof target === "string") {
      target = { path: "pointer", extensions: { KHR_animation_pointer: { pointer: target } } };
    }
    const samplers = [{ ...this.attributes({ input: times, output: values }), interpolation }];
    return this.add("animations", { samplers, channels: [{ sampler: 0, target }] });
  }

  /** The text of a .gltf, whose buffer is a data URI unless it is given a name. */
  gltf(uri = `data:application/octet-stream;base64,${this.binary.toString("base64")}`) {
    return JSON.stringify(this.#whole(uri), null, 2);
  }

  glb() {
    const json = padded(Buffer.from(JSON.stringify(this.#whole())), " ");
    const chunks = Buffer.concat([
      ...[words(json.length), Buffer.from("JSON"), json],
      ...[words(this.binary.length), Buffer.from("BIN\0"), this.binary],
    ]);
    return Buffer.concat([Buffer.from("glTF"), words(2, 12 + chunks.length), chunks]);
  }

  #whole(uri) {
    return { buffers: [{ byteLength: this.binary.length, uri }], ...this.json };
  }
}

/** Draws a model's linear light, with depth, normals and ids if `passes` asks. Other options are the scene's. */
function draw(renderer, model, { passes = ["light"], camera = frontCamera(), size, ...options } = {}) {
  const scene = plainScene(options);
  scene.add(model);
  return renderer.render(scene, camera, { passes, size, antialias: false });
}

/**
 * Gives a function like `test`, whose tests share one renderer of 16 by 16, and so its compiled shaders. Each gets a
 * new builder and these tools: `load(builder, options)`, `draw(model or builder, options)`, a folder and the warnings.
 */
export function gltfTests(options = {}) {
  const warnings = [];
  let opening;
  Deno.test.afterAll(async () => await (await opening)?.close());
  return (name, fn) =>
    test(name, async () => {
      const onWarning = (message) => warnings.push(message);
      const renderer = await (opening ??= createRenderer({ size: [16, 16], loaders: 1, onWarning, ...options }));
      warnings.length = 0;
      using folder = tempFolder();
      using models = new DisposableStack();
      const load = async (source, options) => {
        const path = typeof source === "string" ? source : folder.write("model.glb", source.glb());
        return models.use(await renderer.load(path, options));
      };
      const show = async (source, options) => draw(renderer, source.pose ? source : await load(source), options);
      await fn(new GltfBuilder(), { renderer, folder, warnings, load, draw: show });
    });
}

/** A pass's values at a place in the square from -1 to 1 that the front camera sees. */
export function valueAt(frame, x = 0, y = 0, pass = "light") {
  const column = Math.floor((1 + x) / 2 * frame.width);
  const row = Math.floor((1 - y) / 2 * frame.height);
  const channels = frame[pass].length / (frame.width * frame.height);
  const start = channels * (row * frame.width + column);
  return [...frame[pass].subarray(start, start + channels)];
}

/** The light in the middle of each quarter, in reading order. */
export const quarters = (frame) => [0.5, -0.5].flatMap((y) => [-0.5, 0.5].flatMap((x) => valueAt(frame, x, y)));

/** The left, bottom, right and top of all that is drawn. */
export function extent({ light, width, height }) {
  const covered = [...Array(width * height).keys()].filter((i) => light[4 * i + 3] > 0);
  if (covered.length === 0) return [];
  const xs = covered.map((i) => 2 * (i % width) / width - 1);
  const ys = covered.map((i) => 1 - 2 * Math.floor(i / width) / height);
  return [Math.min(...xs), Math.min(...ys) - 2 / height, Math.max(...xs) + 2 / width, Math.max(...ys)];
}

/** The light that an sRGB byte stands for. */
export const linear = (byte) => byte <= 10 ? byte / 255 / 12.92 : ((byte / 255 + 0.055) / 1.055) ** 2.4;

/** Red, green, blue and white quarters: as an image's rows, and as `quarters` gives them. */
export const FLAG = [[[255, 0, 0, 255], [0, 255, 0, 255]], [[0, 0, 255, 255], [255, 255, 255, 255]]];
export const FLAG_LIGHT = FLAG.flat(2).map(linear);

/** A square in a file that is larger by some bytes which nothing uses. */
export function paddedGlb(bytes, color = [1, 0, 0, 1]) {
  const gltf = new GltfBuilder();
  gltf.quad(unlit(color));
  const plain = new Uint8Array(gltf.glb());
  const padded = new Uint8Array(plain.length + 8 + bytes).fill(7);
  padded.set(plain);
  const view = new DataView(padded.buffer);
  view.setUint32(8, padded.length, true);
  view.setUint32(plain.length, bytes, true);
  return padded;
}
