// For each WebAssembly decoder, a model that cannot be read without it. Each is a red square.
import draco from "draco3dgltf";
import { MeshoptEncoder } from "meshoptimizer/encoder";
import { enlarged, GltfBuilder, ktx2, QUAD, unlit } from "./gltf.ts";

const RED = [1, 0, 0, 1];
const positions = Float32Array.from(QUAD.positions.flat());
const POSITIONS = { type: "VEC3", componentType: 5126, count: 4 };

const BUILDERS = {
  async basis(file) {
    const source = file.add("images", { bufferView: file.view(await ktx2(enlarged([[[255, 0, 0, 255]]], 4))) });
    const index = file.add("textures", { extensions: { KHR_texture_basisu: { source } } });
    file.quad(unlit(undefined, { baseColorTexture: { index } }));
  },
  async draco(file) {
    const module = await draco.createEncoderModule();
    const mesh = new module.Mesh();
    const builder = new module.MeshBuilder();
    const encoded = new module.DracoInt8Array();
    builder.AddFacesToMesh(mesh, 2, Uint32Array.from(QUAD.indices));
    const POSITION = builder.AddFloatAttribute(mesh, module.POSITION, 4, 3, positions);
    const length = new module.Encoder().EncodeMeshToDracoBuffer(mesh, encoded);
    const bufferView = file.view(Int8Array.from({ length }, (_, i) => encoded.GetValue(i)));
    file.quad(unlit(RED), {
      attributes: { POSITION: file.add("accessors", POSITIONS), NORMAL: undefined, TEXCOORD_0: undefined },
      primitive: { extensions: { KHR_draco_mesh_compression: { bufferView, attributes: { POSITION } } } },
    });
  },
  async meshopt(file) {
    await MeshoptEncoder.ready;
    const bufferView = file.view(
      MeshoptEncoder.encodeGltfBuffer(new Uint8Array(positions.buffer), 4, 12, "ATTRIBUTES"),
    );
    const compression = { ...file.json.bufferViews[bufferView], count: 4, byteStride: 12, mode: "ATTRIBUTES" };
    const extensions = { EXT_meshopt_compression: compression };
    file.json.bufferViews[bufferView] = { buffer: 1, byteLength: positions.byteLength, byteStride: 12, extensions };
    file.quad(unlit(RED), { attributes: { POSITION: file.add("accessors", { ...POSITIONS, bufferView }) } });
  },
};

/** The bytes of a .glb for each decoder's name. */
export async function decoderModels() {
  const models = {};
  for (const [name, build] of Object.entries(BUILDERS)) {
    const file = new GltfBuilder();
    await build(file);
    models[name] = file.glb();
  }
  return models;
}
