import draco from "draco3dgltf";
import { MeshoptEncoder } from "meshoptimizer/encoder";
import { corners, extent, FLAG, FLAG_LIGHT, gltfTests, QUAD, quarters, unlit, valueAt } from "../../support/gltf.ts";
import { assertFails, assertNear } from "../../support/mod.ts";

const test = gltfTests();
const DRACO = "KHR_draco_mesh_compression";
const bytesOf = (values) => new Uint8Array(values.buffer);

/** Adds the square with the flag on it, in Draco, and gives its primitive. */
async function dracoFlag(file, positions = QUAD.positions) {
  const module = await draco.createEncoderModule();
  const mesh = new module.Mesh();
  const builder = new module.MeshBuilder();
  const encoded = new module.DracoInt8Array();
  builder.AddFacesToMesh(mesh, 2, Uint32Array.from(QUAD.indices));
  const attributes = {
    POSITION: builder.AddFloatAttribute(mesh, module.POSITION, 4, 3, Float32Array.from(positions.flat())),
    TEXCOORD_0: builder.AddFloatAttribute(mesh, module.TEX_COORD, 4, 2, Float32Array.from(QUAD.uvs.flat())),
  };
  const length = new module.Encoder().EncodeMeshToDracoBuffer(mesh, encoded);
  const bufferView = file.view(Int8Array.from({ length }, (_, i) => encoded.GetValue(i)));
  const primitive = { extensions: { [DRACO]: { bufferView, attributes } } };
  const material = unlit(undefined, { baseColorTexture: await file.map(FLAG) });
  file.quad(material, { primitive, attributes: { NORMAL: undefined } });
  for (const accessor of file.json.accessors) delete accessor.bufferView;
  file.json.extensionsRequired = [DRACO];
  return file.json.meshes.at(-1).primitives[0];
}

test("Draco gives the mesh, whatever counts its accessors claim", async (file, { draw }) => {
  await dracoFlag(file);
  assertNear(quarters(await draw(file)), FLAG_LIGHT, 1e-3);
  for (const count of [3, 9]) {
    for (const accessor of file.json.accessors) accessor.count = count;
    assertNear(quarters(await draw(file)), FLAG_LIGHT, 1e-3, `count ${count}`);
  }
});

test("Draco's own triangles are drawn, for a strip and for a primitive without indices", async (file, { draw }) => {
  const primitive = await dracoFlag(file);
  const whole = (await draw(file)).light;
  primitive.mode = 5;
  assertNear((await draw(file)).light, whole, 0);
  Object.assign(primitive, { mode: 4, indices: undefined });
  assertNear((await draw(file)).light, whole, 0);
});

test("an attribute outside the Draco data is read as usual", async (file, { draw }) => {
  (await dracoFlag(file)).attributes.COLOR_0 = file.accessor(corners([0.5, 0.5, 0.5]));
  assertNear(valueAt(await draw(file), 0.5, -0.5), [0.5, 0.5, 0.5, 1], 1e-3);
});

test("Draco primitives that share accessors keep their own vertices", async (file, { draw }) => {
  const half = (middle) => QUAD.positions.map(([x, y, z]) => [middle + x / 2, y, z]);
  const left = await dracoFlag(file, half(-0.5));
  const right = await dracoFlag(file, half(0.5));
  right.attributes = left.attributes;
  assertNear(extent(await draw(file)), [-1, -1, 1, 1], 0);
});

test("a meshopt filter that does not fit its stride or mode is refused", async (file, { load }) => {
  await MeshoptEncoder.ready;
  file.quad();
  const cases = [["QUATERNION", 4], ["OCTAHEDRAL", 12], ["COLOR", 12], ["EXPONENTIAL", 2, "INDICES"]];
  for (const [filter, byteStride, mode = "ATTRIBUTES"] of cases) {
    const view = file.view(MeshoptEncoder.encodeGltfBuffer(new Uint8Array(4 * byteStride), 4, byteStride, mode));
    const packed = { ...file.json.bufferViews[view], count: 4, byteStride, mode, filter };
    file.json.bufferViews[view].extensions = { KHR_meshopt_compression: packed };
    await assertFails(load(file), "INVALID_INPUT", /damaged meshopt data/);
    file.json.bufferViews.pop();
  }
});

test("damaged Draco data is refused", async (file, { load }) => {
  const compression = (await dracoFlag(file)).extensions[DRACO];
  compression.attributes.TEXCOORD_0 = 7;
  await assertFails(load(file), "INVALID_INPUT", /Draco data is damaged/);
  compression.attributes.TEXCOORD_0 = 1;
  file.json.bufferViews[compression.bufferView].byteLength -= 20;
  await assertFails(load(file), "INVALID_INPUT", /Draco data is damaged/);
  compression.bufferView = 99;
  await assertFails(load(file), "INVALID_INPUT", /buffer view 99/);
});

for (const [extension, version] of [["EXT_meshopt_compression", 0], ["KHR_meshopt_compression", 1]]) {
  test(`${extension} is decoded, filters too, without its fallback buffer`, async (file, { draw, load }) => {
    await MeshoptEncoder.ready;
    const packed = (bytes, count, accessor, mode = "ATTRIBUTES", filter) => {
      const byteStride = bytes.length / count;
      const view = file.view(MeshoptEncoder.encodeGltfBuffer(bytes, count, byteStride, mode, version));
      const extensions = { [extension]: { ...file.json.bufferViews[view], count, byteStride, mode, filter } };
      const stride = mode === "ATTRIBUTES" ? { byteStride } : {};
      file.json.bufferViews[view] = { buffer: 1, byteLength: bytes.length, ...stride, extensions };
      return file.add("accessors", { bufferView: view, count, ...accessor });
    };
    const floats = (rows) => Float32Array.from(rows.flat());
    const filtered = (bytes, filter, accessor) => packed(bytes, 4, accessor, "ATTRIBUTES", filter);
    const positions = MeshoptEncoder.encodeFilterExp(floats(QUAD.positions), 4, 12, 15);
    const normals = MeshoptEncoder.encodeFilterOct(floats(corners([0.6, 0, 0.8, 0])), 4, 4, 8);
    const attributes = {
      POSITION: filtered(positions, "EXPONENTIAL", { type: "VEC3", componentType: 5126 }),
      NORMAL: filtered(normals, "OCTAHEDRAL", { type: "VEC3", componentType: 5120, normalized: true }),
    };
    const color = version === 1 ? [0.2, 0.4, 0.8, 1] : [1, 1, 1, 1];
    if (version === 1) {
      const colors = MeshoptEncoder.encodeFilterColor(floats(corners(color)), 4, 4, 8);
      attributes.COLOR_0 = filtered(colors, "COLOR", { type: "VEC4", componentType: 5121, normalized: true });
    }
    const indices = packed(
      bytesOf(Uint16Array.from(QUAD.indices)),
      6,
      { type: "SCALAR", componentType: 5123 },
      "TRIANGLES",
    );
    file.quad(unlit(), { attributes, primitive: { indices } });
    file.json.extensionsRequired = [extension];
    file.json.buffers = [{ byteLength: file.binary.length }, { byteLength: 99, uri: "absent.bin" }];

    const frame = await draw(file, { passes: ["light", "normal"] });
    assertNear(quarters(frame), corners(color).flat(), 0.01);
    assertNear(valueAt(frame, 0, 0, "normal"), [0.6, 0, 0.8], 0.02);

    const first = file.json.bufferViews[0].extensions[extension];
    for (const fault of [{ byteLength: 9 }, { byteStride: 7 }, { mode: "ZIP" }, { filter: "BLUR" }]) {
      file.json.bufferViews[0].extensions[extension] = { ...first, ...fault };
      await assertFails(
        load(file),
        "INVALID_INPUT",
        /buffer view 0 has damaged meshopt|meshopt_compression.(mode|filter) must be/,
      );
    }
  });
}
