// A check of each mechanism that a driver could get wrong, against answers that can be worked out.
import { join } from "node:path";
import { BacklotError } from "../base/errors.ts";
import { discard } from "../base/files.ts";
import { Material } from "../material/material.ts";
import { Shader } from "../material/shader.ts";
import { StorageBuffer } from "../material/storage_buffer.ts";
import { Texture } from "../material/texture.ts";
import type { Renderer } from "../renderer/renderer.ts";
import { Camera } from "../scene/camera.ts";
import { Environment } from "../scene/environment.ts";
import { Light } from "../scene/light.ts";
import { Node } from "../scene/node.ts";
import { quad, sphere } from "../scene/primitives.ts";
import type { Scene } from "../scene/scene.ts";
import { type Check, expectNear, frontCamera, pixelOf, plainScene, SIDE } from "./answers.ts";
import { checkUploads } from "./uploads.ts";

type Values = ConstructorParameters<typeof Material>[1];

const MATTE = { _Metallic: 0, _Smoothness: 0, _Specular: 0 };
const COMPUTE = `
  layout(local_size_x = 64) in;
  layout(std430) buffer Values { uint values[]; };
  void main() { values[gl_GlobalInvocationID.x] = 3u * values[gl_GlobalInvocationID.x] + gl_GlobalInvocationID.x; }`;

function materialOf({ shaders }: Renderer, shader: string, values: Values): Material {
  return new Material(shaders.find(({ name }) => name === shader)!, values);
}

/** Fills the front camera's view. */
const wall = (material: Material, z = 0): Node => new Node({ mesh: quad(), material, scale: 2, position: [0, 0, z] });

const evenLight = (): Environment =>
  new Environment(Texture.fromPixels({ width: 1, height: 1, data: Float32Array.of(1) }));

async function lightOf(renderer: Renderer, scene: Scene, camera = frontCamera()): Promise<Float32Array> {
  return (await renderer.render(scene, camera, { size: SIDE, passes: ["light"] })).light;
}

async function checkReadback(renderer: Renderer): Promise<string> {
  const count = 10;
  const scene = plainScene();
  const material = materialOf(renderer, "Unlit", {});
  scene.add(new Node({ mesh: quad(), material, scale: 4 }));
  await renderer.render(scene, frontCamera(), { size: SIDE, antialias: false }); // Compiles what is then timed.
  const began = performance.now();
  const frames = renderer.frames(scene, frontCamera(), {
    count,
    size: [1920, 1080],
    antialias: false,
    update: ({ frame }) => material.setColor("_Color", `rgb(${8 * frame}, 0, 255)`),
  });
  for await (const { frame, color } of frames) {
    const corners = [...color.subarray(0, 4), ...color.subarray(-4)];
    expectNear(`frame ${frame}`, corners, [8 * frame, 0, 255, 255, 8 * frame, 0, 255, 255], 1);
  }
  return `${count} frames of 1080p in order, ${((performance.now() - began) / count).toFixed(1)} ms each`;
}

async function checkMaterials(renderer: Renderer): Promise<string> {
  const scene = plainScene({ environment: evenLight() });
  const material = materialOf(renderer, "Standard", { ...MATTE, _Color: [0.2, 0.4, 0.8, 1] });
  // Software draws so fine a mesh in another way.
  scene.add(new Node({ mesh: sphere({ radius: 0.9, segments: 256 }), material }));
  expectNear("a matte ball in even light", pixelOf(await lightOf(renderer, scene)), [0.2, 0.4, 0.8], 0.02);
  return "a matte ball in even light shows its own colour";
}

async function checkPasses(renderer: Renderer): Promise<string> {
  const scene = plainScene();
  const node = scene.add(wall(materialOf(renderer, "Unlit", {}), 1));
  const frame = await renderer.render(scene, frontCamera(), { size: SIDE, passes: ["depth", "normal", "id"] });
  expectNear("a wall's depth", pixelOf(frame.depth), [4], 1e-4);
  expectNear("its normal", pixelOf(frame.normal), [0, 0, 1], 1e-3);
  expectNear("its id", pixelOf(frame.id), [frame.ids.find((entry) => entry.node === node)!.id], 0);
  return "depth, normal and id of a wall";
}

async function checkShadows(renderer: Renderer): Promise<string> {
  const scene = plainScene();
  const material = materialOf(renderer, "Standard", MATTE);
  scene.add(wall(material));
  scene.add(new Node({ mesh: quad(), material, position: [0, 0, 1] }));
  scene.add(new Light("directional", { position: [0, 0, 1], target: [0, 0, 0], intensity: Math.PI, shadow: true }));
  // The card is behind the camera.
  const light = await lightOf(renderer, scene, new Camera({ height: 2, position: [0, 0, 0.5] }));
  expectNear("the light beside a card's shadow", pixelOf(light, 2, 2), [1], 0.03);
  expectNear("the light within it", pixelOf(light), [0], 0.02);
  return "a card shades a wall";
}

async function checkGlass(renderer: Renderer): Promise<string> {
  const scene = plainScene();
  scene.add(wall(materialOf(renderer, "Unlit", { _Color: [0.8, 0.4, 0.2, 1] })));
  scene.add(wall(materialOf(renderer, "Standard", { _Metallic: 0, _Smoothness: 1, _Transmission: 1 }), 1));
  // Glass of index 1.5 reflects 4%.
  const expected = [0.8, 0.4, 0.2].map((value) => 0.96 * value);
  expectNear("a wall behind glass", pixelOf(await lightOf(renderer, scene)), expected, 0.02);
  return "a pane lets 96% through";
}

async function checkCompute(renderer: Renderer): Promise<string> {
  const count = 2 ** 16;
  const buffer = new StorageBuffer(new Uint32Array(count).fill(7));
  await renderer.compute(new Material(new Shader({ compute: COMPUTE }), { Values: buffer }), count);
  const values = new Uint32Array(await renderer.read(buffer));
  values.forEach((value, index) => expectNear(`value ${index}`, [value], [21 + index], 0));
  return `${count} values`;
}

async function checkTracer(renderer: Renderer): Promise<string> {
  const settings = { path: { samples: 16, denoise: false } };
  const scene = plainScene({ environment: evenLight(), technique: "path", settings });
  scene.add(wall(materialOf(renderer, "Standard", { ...MATTE, _Color: [0.2, 0.4, 0.8, 1] })));
  const light = await lightOf(renderer, scene);
  const meanOf = (channel: number): number =>
    light.reduce((sum, value, at) => at % 4 === channel ? sum + value : sum, 0) / SIDE ** 2;
  expectNear("a traced wall in even light", [0, 1, 2].map(meanOf), [0.2, 0.4, 0.8], 0.02);
  return "a traced wall in even light shows its own colour";
}

/** It is written and then played as a texture. */
async function checkVideo(renderer: Renderer): Promise<string> {
  const colors = [[200, 40, 40], [40, 200, 40], [40, 40, 200]];
  const folder = await Deno.makeTempDir({ prefix: "backlot-" });
  try {
    const path = join(folder, "test.mp4");
    const scene = plainScene();
    const material = materialOf(renderer, "Unlit", {});
    scene.add(wall(material));
    const run = { size: SIDE, count: colors.length, fps: 10 };
    await renderer.save(path, scene, frontCamera(), {
      ...run,
      update: ({ frame }) => material.setColor("_Color", `rgb(${colors[frame]})`),
    });
    using video = Texture.fromVideo(path);
    material.setColor("_Color", "white").setTexture("_MainTex", video);
    for await (const { frame, color } of renderer.frames(scene, frontCamera(), run)) {
      expectNear(`the video's frame ${frame}`, pixelOf(color), colors[frame], 5);
    }
    return "an MP4 keeps its colours";
  } finally {
    await discard(folder, { recursive: true });
  }
}

export const CHECKS: Record<string, Check> = {
  uploads: checkUploads,
  readback: checkReadback,
  materials: checkMaterials,
  passes: checkPasses,
  shadows: checkShadows,
  glass: checkGlass,
  compute: checkCompute,
  tracer: checkTracer,
  video: checkVideo,
};

/** Whether a check could not be made, for want of something that is no part of the device. */
export const isUnable = (error: unknown): boolean =>
  error instanceof BacklotError && error.code === "MISSING_DEPENDENCY";
