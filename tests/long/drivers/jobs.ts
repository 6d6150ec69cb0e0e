// Runs every kind of job on a GPU, and fails if one does. It looks at no picture, so the GPU may be a stub.
import { join } from "node:path";
import { FIGURES } from "../../../examples/figures/list.ts";
import { render } from "../../../mod.ts";
import { FLAG, GltfBuilder, png } from "../../support/gltf.ts";
import { EXAMPLE_MODEL, ROOT, tempFolder } from "../../support/mod.ts";
import { randomSplats, splatPly } from "../../support/splats.ts";

using folder = tempFolder();
const example = (name) => join(ROOT, "examples", name);
const picture = folder.write("flag.png", await png(FLAG));

/** Squares with each of glTF's kinds of material, whose maps share one picture. One of them turns. */
async function materials() {
  const gltf = new GltfBuilder();
  const map = await gltf.map(FLAG, {}, {});
  const mapped = {
    pbrMetallicRoughness: { baseColorTexture: map, metallicRoughnessTexture: map },
    normalTexture: map,
    occlusionTexture: map,
    emissiveTexture: map,
    emissiveFactor: [1, 1, 1],
  };
  const extensions = {
    KHR_materials_clearcoat: { clearcoatFactor: 1, clearcoatTexture: map },
    KHR_materials_sheen: { sheenColorFactor: [1, 1, 1] },
    KHR_materials_iridescence: { iridescenceFactor: 1 },
    KHR_materials_anisotropy: { anisotropyStrength: 1 },
    KHR_materials_transmission: { transmissionFactor: 1 },
    KHR_materials_unlit: {},
  };
  const kinds = [
    ...["OPAQUE", "MASK", "BLEND"].map((alphaMode) => ({ ...mapped, alphaMode })),
    ...Object.entries(extensions).map(([name, values]) => ({ ...mapped, extensions: { [name]: values } })),
  ];
  const [node] = kinds.map((material, index) => gltf.quad(material, { translation: [index, 0, index / 4] }));
  gltf.animate({ node, path: "rotation" }, [0, 1], [[0, 0, 0, 1], [0, 0, Math.SQRT1_2, Math.SQRT1_2]]);
  return folder.write("materials.glb", gltf.glb());
}

const LIGHTS = ["directional", "spot", "point", "area"];
const lit = {
  backlot: "scene",
  objects: [
    { type: "plane", width: 4, depth: 4 },
    { type: "box", position: [0, 0.5, 0] },
    ...LIGHTS.map((kind) => ({ type: "light", kind, position: [1, 3, 2], target: [0, 0, 0], shadow: true })),
  ],
};

const lamp = { input: EXAMPLE_MODEL };
const mapped = { input: await materials() };
const lights = { input: folder.write("lit.json", JSON.stringify(lit)) };
const splats = { input: folder.write("splats.ply", splatPly(randomSplats(2000, 3))) };
const traced = { engine: "path", samples: 2 };
const DATA = ["light", "depth", "distance", "normal", "geometric-normal", "id", "albedo", "position", "roughness"];
const FLOW = ["flow", "back-flow", "flow-occlusion", "back-flow-occlusion"];

const jobs = {
  "materials": mapped,
  "materials with a shadow": { ...mapped, shadow: true },
  "one sample a pixel": { ...mapped, antialias: false },
  "lights' shadows": lights,
  "glass behind glass": { ...lamp, set: ["*.preset=glass"], shadow: true },
  "a decal": { ...lamp, decal: picture },
  "depth of field": { ...lamp, fStop: 2 },
  "motion blur": { ...mapped, animation: 0, frames: 2, shutter: 0.5 },
  "supersampling": { ...lamp, supersample: 2 },
  "tiles": { ...lamp, size: [300, 200], tile: 128, shadow: true },
  "a sensor": { ...lamp, sensor: true, autoExposure: true },
  "data passes": { ...mapped, pass: DATA, extension: "npy" },
  "flow": { ...mapped, animation: 0, frames: 2, pass: FLOW, extension: "npy" },
  "passes through a lens": { ...lamp, lens: "fisheye", pass: ["color", "depth", "id"], extension: "npy" },
  "splats": splats,
  "splats' passes": { ...splats, pass: ["depth", "id"], extension: "npy" },
  "splats on a stage": { ...splats, stage: "plinth" },
  "a shader": { input: example("waves.frag") },
  "overlays": { ...lamp, title: "Lamp", watermark: picture, callout: ["base"] },
  "video": { ...lamp, turntable: true, frames: 3, extension: "mp4" },
  "video with alpha": { ...lamp, turntable: true, frames: 3, extension: "webm" },
  "a film": { ...lamp, stage: example("film/advert.json"), fps: 2, extension: "mp4" },
  "traced materials": { ...mapped, ...traced },
  "traced lights": { ...lights, ...traced, denoise: false },
  "a traced shadow": { ...lamp, ...traced, shadow: true },
};
// The manual's figures add shadows, occlusion, glass, effects, lenses, stages, scatters and volumes.
for (const [figure, { input, options, tiles }] of Object.entries(FIGURES)) {
  for (const [tile, own] of Object.entries(tiles)) jobs[`${figure}: ${tile}`] = { input, ...options, ...own };
}

let failed = 0;
for (const [index, [name, { extension = "png", ...job }]] of Object.entries(jobs).entries()) {
  const isVideo = extension === "mp4" || extension === "webm";
  const file = isVideo ? "film" : job.views ? "{view}" : "{pass}-{frame}";
  try {
    const output = folder.path(String(index), `${file}.${extension}`);
    const { results } = await render({ size: [96, 64], device: "gpu", output, ...job });
    const error = results.find(({ error }) => error)?.error;
    if (error) throw error;
  } catch (error) {
    failed++;
    console.log(`FAILED ${name}: ${error.message}`);
  }
}
console.log(`jobs: ${Object.keys(jobs).length}, of which ${failed} failed`);
Deno.exitCode = failed > 0 ? 1 : 0;
