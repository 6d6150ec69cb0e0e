import { Camera } from "../../../mod.ts";
import {
  corners,
  extent,
  FLAG,
  FLAG_LIGHT,
  GltfBuilder,
  gltfTests,
  QUAD,
  quarters,
  unlit,
  valueAt,
} from "../../support/gltf.ts";
import { assert, assertFails, assertNear } from "../../support/mod.ts";

const test = gltfTests();
const RED = [1, 0, 0, 1];
const GREEN = [0, 1, 0, 1];
const NOTHING = [0, 0, 0, 0];
const HALF = [0.5, 0.5, 0.5];
const QUARTER_TURN = [0, 0, Math.SQRT1_2, Math.SQRT1_2];
const UNINDEXED = { indices: undefined };
const only = (POSITION) => ({ POSITION, NORMAL: undefined, TEXCOORD_0: undefined });

test("transforms compose from parent to child, as parts or as a matrix", async (file, { draw }) => {
  const child = file.quad(unlit(), { translation: [0.5, 0, 0.25], scale: [0.5, 0.25, 1] });
  const parent = file.add("nodes", { children: [child], rotation: QUARTER_TURN, translation: [0.25, 0, 1] });
  const frame = await draw(file, { passes: ["light", "depth"] });
  assertNear(extent(frame), [0, 0, 0.5, 1], 0);
  assertNear(valueAt(frame, 0.25, 0.5, "depth"), 5 - 1.25, 1e-5);
  file.json.nodes[parent] = { children: [child], matrix: [0, 1, 0, 0, -1, 0, 0, 0, 0, 0, 1, 0, 0.25, 0, 1, 1] };
  assertNear(extent(await draw(file)), [0, 0, 0.5, 1], 0);
});

test("an attribute with an accessor of nothing counts as absent", async (file, { draw }) => {
  file.quad(unlit(RED));
  const { attributes } = file.json.meshes[0].primitives[0];
  for (const name of ["NORMAL", "TEXCOORD_0"]) file.json.accessors[attributes[name]].count = 0;
  assertNear(valueAt(await draw(file)), RED, 0);
});

test("a back face is culled unless it is double-sided, and then its normal is turned", async (file, { draw }) => {
  file.quad(unlit(RED), { rotation: [0, 1, 0, 0] });
  assertNear(valueAt(await draw(file)), NOTHING, 0);
  file.json.materials[0].doubleSided = true;
  const frame = await draw(file, { passes: ["light", "normal"] });
  assertNear([...valueAt(frame), ...valueAt(frame, 0, 0, "normal")], [...RED, 0, 0, 1], 1e-3);
});

test("a mirrored node keeps its front, beside a plain node with the same mesh", async (file, { draw }) => {
  const attributes = { NORMAL: corners([0.6, 0, 0.8]) };
  file.quad(unlit(), { attributes, translation: [-0.5, 0, 0], scale: HALF });
  file.add("nodes", { mesh: 0, matrix: [-0.5, 0, 0, 0, 0, 0.5, 0, 0, 0, 0, 0.5, 0, 0.5, 0, 0, 1] });
  const frame = await draw(file, { passes: ["normal", "id"] });
  assertNear([-0.5, 0.5].flatMap((x) => valueAt(frame, x, 0, "normal")), [0.6, 0, 0.8, -0.6, 0, 0.8], 2e-3);
  assert.equal(new Set(frame.id).size, 3);
});

test("a mesh without normals is flat", async (file, { draw }) => {
  const roof = [[-1, 1, 0], [-1, -1, 0], [0, 0, 1], [1, -1, 0], [1, 1, 0]];
  file.quad({}, { attributes: only(roof), primitive: { indices: file.accessor([0, 1, 2, 2, 3, 4], Uint8Array) } });
  const frame = await draw(file, { passes: ["normal"] });
  for (const x of [-0.8, -0.3, 0.3, 0.8]) {
    assertNear(valueAt(frame, x, 0, "normal"), [Math.sign(x) * Math.SQRT1_2, 0, Math.SQRT1_2], 2e-3);
  }
});

test("triangle lists, strips and fans cover the same square, with any type of index", async (file, { draw }) => {
  file.quad();
  const [primitive] = file.json.meshes[0].primitives;
  for (const [mode, order] of [[4, QUAD.indices], [5, [0, 1, 3, 2]], [6, [0, 1, 2, 3]]]) {
    for (const Type of [Uint8Array, Uint16Array, Uint32Array, undefined]) {
      const positions = Type ? QUAD.positions : order.map((corner) => QUAD.positions[corner]);
      const indices = Type && file.accessor(order, Type);
      Object.assign(primitive, { mode, indices, attributes: file.attributes(only(positions)) });
      assert.ok((await draw(file)).light.every((value) => value === 1), `mode ${mode}, ${Type?.name}`);
    }
  }
});

test("points, lines, loops and strips draw the corners and sides that they should", async (file, { draw }) => {
  const reach = 9 / 16; // The middle of a pixel.
  file.quad(unlit(), { attributes: only(QUAD.positions), primitive: UNINDEXED, scale: [reach, reach, 1] });
  // The left, bottom, right and top sides, and the middle.
  const places = [[-reach, 0], [0, -reach], [reach, 0], [0, reach], [0, 0]];
  const drawn = { 0: [0, 0, 0, 0, 0], 1: [1, 0, 1, 0, 0], 2: [1, 1, 1, 1, 0], 3: [1, 1, 1, 0, 0] };
  for (const [mode, expected] of Object.entries(drawn)) {
    file.json.meshes[0].primitives[0].mode = Number(mode);
    const frame = await draw(file);
    assert.deepEqual(places.map(([x, y]) => valueAt(frame, x, y)[3]), expected, `mode ${mode}`);
    if (mode === "0") { for (const [x, y] of QUAD.positions) assert.equal(valueAt(frame, reach * x, reach * y)[3], 1); }
  }
});

test("interleaved attributes are read by their stride", async (file, { draw }) => {
  const vertices = QUAD.positions.flatMap((position, i) => [99, ...position, ...QUAD.uvs[i]]);
  const common = { bufferView: file.view(Float32Array.from(vertices), { byteStride: 24 }), componentType: 5126 };
  const POSITION = file.add("accessors", { ...common, count: 4, type: "VEC3", byteOffset: 4 });
  const TEXCOORD_0 = file.add("accessors", { ...common, count: 4, type: "VEC2", byteOffset: 16 });
  file.quad(unlit(undefined, { baseColorTexture: await file.map(FLAG) }), { attributes: { POSITION, TEXCOORD_0 } });
  assertNear(quarters(await draw(file)), FLAG_LIGHT, 1e-3);
});

test("a sparse accessor replaces some values, of a buffer view or of zeros", async (file, { draw }) => {
  const sparse = {
    count: 3,
    indices: { bufferView: file.view(Uint8Array.of(1, 2, 3)), componentType: 5121 },
    values: { bufferView: file.view(Float32Array.of(0, -0.5, 0, 1, -0.5, 0, 1, 0, 0)) },
  };
  const POSITION = file.accessor([[9, 9, 9], ...QUAD.positions], Float32Array, { sparse, byteOffset: 12, count: 4 });
  file.quad(unlit(), { attributes: { POSITION } });
  assert.equal(valueAt(await draw(file), -0.3, 0.4)[3], 1);
  Object.assign(file.json.accessors[POSITION], { bufferView: undefined, byteOffset: undefined });
  assertNear(extent(await draw(file)), [0, -0.5, 1, 0], 0);
});

test("quantised attributes are scaled only if they are normalised", async (file, { draw }) => {
  const normalized = { normalized: true };
  const attributes = {
    POSITION: file.accessor(QUAD.positions.map((position) => position.map((value) => 1000 * value)), Int16Array),
    NORMAL: file.accessor(corners([-128, 0, 127]), Int8Array, normalized),
    TEXCOORD_0: file.accessor(QUAD.uvs.map((uv) => uv.map((value) => 65535 * value)), Uint16Array, normalized),
  };
  file.quad(unlit(undefined, { baseColorTexture: await file.map(FLAG) }), { attributes, scale: [1e-3, 1e-3, 1e-3] });
  file.json.extensionsRequired = ["KHR_mesh_quantization"];
  const frame = await draw(file, { passes: ["light", "normal"] });
  assertNear(quarters(frame), FLAG_LIGHT, 1e-3);
  assertNear(valueAt(frame, 0, 0, "normal"), [-Math.SQRT1_2, 0, Math.SQRT1_2], 1e-3);
});

test("instances are placed within their node, and a mirrored one keeps its front", async (file, { draw }) => {
  const attributes = file.attributes({
    TRANSLATION: [[-1, 1, 0], [1, -1, 0]],
    ROTATION: file.accessor([[0, 0, 0, 127], [0, 0, 90, 90]], Int8Array, { normalized: true }),
    SCALE: [[1, 0.25, 1], [-1, 0.25, 1]],
  });
  file.quad(unlit(), { scale: HALF, extensions: { EXT_mesh_gpu_instancing: { attributes } } });
  const frame = await draw(file);
  const places = [[-0.9, 0.5], [-0.5, 0.9], [0.5, -0.9], [0.9, -0.5], [0, 0]];
  assert.deepEqual(places.map(([x, y]) => valueAt(frame, x, y)[3]), [1, 0, 1, 0, 0]);
});

test("a hidden node hides all below it, lights too", async (file, { draw }) => {
  file.quad({ emissiveFactor: [0, 1, 0] });
  const children = [file.quad(unlit(RED), { translation: [0, 0, 1] }), file.light({ type: "directional" })];
  file.add("nodes", { children, extensions: { KHR_node_visibility: { visible: false } } });
  assertNear(valueAt(await draw(file)), GREEN, 1e-3);
});

test("the default scene is shown, or the one asked for by name or index", async (file, { draw, load }) => {
  file.add("scenes", { name: "day", nodes: [file.quad(unlit(RED))] });
  file.json.scene = file.add("scenes", { name: "night", nodes: [file.quad(unlit(GREEN))] });
  file.add("scenes", {});
  for (const [scene, color] of [[undefined, GREEN], ["day", RED], [0, RED], ["1", GREEN], [2, NOTHING]]) {
    assertNear(valueAt(await draw(await load(file, { scene }))), color, 0);
  }
  await assertFails(load(file, { scene: "nigt" }), "NOT_FOUND", /no scene "nigt". Did you mean "night"/);
});

test("the file's cameras project and clip as it says", async (file, { draw, load }) => {
  file.quad(unlit(), { scale: HALF });
  const perspective = { yfov: 2 * Math.atan(0.5), znear: 0.1 };
  const lenses = {
    endless: { perspective },
    short: { perspective: { ...perspective, zfar: 1.5 } },
    flat: { orthographic: { xmag: 2, ymag: 2, znear: 0, zfar: 10 } },
  };
  for (const [name, lens] of Object.entries(lenses)) {
    const camera = file.add("cameras", { name, type: Object.keys(lens)[0], ...lens });
    file.add("nodes", { camera, translation: [0.5, 0, 2] });
  }
  const model = await load(file);
  const seen = async (key) => extent(await draw(model, { camera: model.camera(key) }));
  assert.deepEqual(await seen(0), [-1, -0.5, 0, 0.5]);
  assert.deepEqual(await seen("short"), []);
  assert.deepEqual(await seen("flat"), [-0.5, -0.25, 0, 0.25]);
});

test("framing holds a model that is tiny, vast or far from the origin", async (file, { draw, load }) => {
  file.quad();
  for (const [size, distance] of [[1e-4, 0], [1e5, 0], [1, 1e8]]) {
    Object.assign(file.json.nodes[0], { scale: [size, size, size], translation: [distance, distance, distance] });
    const model = await load(file);
    const camera = Camera.framing(model, { azimuth: 0, elevation: 0, margin: 0.125 });
    assertNear(extent(await draw(model, { camera })), [-0.75, -0.75, 0.75, 0.75], 0);
  }
});

test("tangents are ignored where there are no normals", async (file, { draw }) => {
  const attributes = { NORMAL: undefined, TANGENT: corners([0, 1, 0, 1]) };
  file.quad({ normalTexture: await file.map([[[204, 128, 230]]]) }, { attributes });
  assertNear(valueAt(await draw(file, { passes: ["normal"] }), 0, 0, "normal"), [0.6, 0, 0.8], 0.01);
});

test("a matrix that collapses all but one axis keeps that one's direction", async (file, { load }) => {
  file.add("nodes", { name: "tip", translation: [1, 1, 1] });
  const parent = file.add("nodes", { children: [0] });
  for (const axis of [0, 1, 2]) {
    for (const column of [[3, -4, 12], [-2, 0, 0], [0, 0, 0]]) {
      file.json.nodes[parent].matrix = [...Array(15).fill(0), 1].toSpliced(4 * axis, 3, ...column);
      assertNear((await load(file)).find("tip").worldPosition, column, 1e-5, `axis ${axis}`);
    }
  }
});

test("double-sided faces that lie back to back each show their own side, unless they lie apart", async (_, tools) => {
  const red = [1, 0, 0, 1];
  const blue = [0, 0, 1, 1];
  for (const [order, shift] of [[[red, blue], 0], [[blue, red], 0], [[red, blue], 5]]) {
    const file = new GltfBuilder();
    for (const color of order) {
      const back = {
        primitive: { indices: file.accessor([3, 2, 1, 3, 1, 0], Uint16Array) },
        translation: [shift, 0, 0],
      };
      file.quad({ ...unlit(color), doubleSided: true }, color === blue ? back : {});
    }
    const model = await tools.load(file);
    assert.deepEqual(model.materials.map(({ doubleSided }) => doubleSided), [shift > 0, shift > 0]);
    assertNear(valueAt(await tools.draw(model)), red, 0);
    model.rotation = [0, 1, 0, 0];
    assertNear(valueAt(await tools.draw(model)), shift ? red : blue, 0);
  }
});
