// A turntable of Gaussian splats in three.js, written to be as fast as it allows. This runs in the browser.
import * as THREE from "three/webgpu";
import { GaussianSplatPLYLoader } from "three/addons/loaders/GaussianSplatPLYLoader.js";
import { GaussianSplat } from "three/addons/objects/GaussianSplat.js";

const VIEW = { eye: [0, 1.6, 4], target: [0, 0, 0], fov: 30 };

const gl = document.createElement("canvas").getContext("webgl2", { alpha: false, antialias: false });
if (!gl) throw new Error("this browser gives no WebGL 2");

/** Sends raw bottom-up RGBA frames in order, and gives the first view. Each uploads while the next draws. */
export async function turntable(model, width, height, frames) {
  const renderer = new THREE.WebGPURenderer({ canvas: gl.canvas, context: gl, forceWebGL: true });
  // Splats blend in display colour, so the frame needs no conversion, and so no second pass.
  THREE.ColorManagement.enabled = false;
  renderer.outputColorSpace = THREE.LinearSRGBColorSpace;
  const [geometry] = await Promise.all([new GaussianSplatPLYLoader().loadAsync(model), renderer.init()]);
  renderer.setSize(width, height, false);
  const scene = new THREE.Scene().add(new GaussianSplat(geometry, { antialiased: false }));
  scene.background = new THREE.Color(0x808080);
  const camera = new THREE.PerspectiveCamera(VIEW.fov, width / height, 0.1, 100);
  const pixels = new Uint8Array(4 * width * height);
  let upload;
  for (let i = 0; i < frames; i++) {
    camera.position.fromArray(VIEW.eye).applyAxisAngle(camera.up, 2 * Math.PI * i / frames);
    camera.lookAt(...VIEW.target);
    renderer.render(scene, camera);
    gl.readPixels(0, 0, width, height, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
    if (gl.isContextLost()) throw new Error("the WebGL context was lost");
    await upload;
    upload = fetch(`/${i}`, { method: "POST", body: new Blob([pixels]) });
  }
  await upload;
  return VIEW;
}

export function versions() {
  const { UNMASKED_RENDERER_WEBGL } = gl.getExtension("WEBGL_debug_renderer_info");
  return { revision: THREE.REVISION, driver: gl.getParameter(UNMASKED_RENDERER_WEBGL) };
}
