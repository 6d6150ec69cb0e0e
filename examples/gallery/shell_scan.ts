// A made-up scan of a chambered shell, sawn open.
import { Camera, type Renderer, Scene, styleVolume } from "@backlot/backlot";
import type { Shot } from "./scenes.ts";

const SIDE = 192;
const DEPTH = 56;
/** Each turn is e^(2π × GROWTH) times as wide as the one before. */
const GROWTH = 0.15;
/** The tube's radius, as a part of its distance from the middle. At this one, turns just touch. */
const TUBE = Math.tanh(Math.PI * GROWTH);

/** From 0 to 1, at a place whose coordinates run from -1 to 1. The spiral ends at an angle of 0. */
function density(x: number, y: number, z: number): number {
  const radius = Math.hypot(x, y);
  let densest = 0;
  for (let angle = Math.atan2(y, x) - Math.PI; angle > -25; angle -= 2 * Math.PI) {
    const middle = 0.74 * Math.exp(GROWTH * angle);
    const fromTube = Math.hypot(radius - middle, z) / (TUBE * middle);
    const wall = Math.abs(fromTube - 1) * TUBE * middle;
    const phase = (angle - 0.25 * fromTube ** 2) / 0.45;
    const septum = fromTube < 1 && angle < -1 ? Math.abs(phase - Math.round(phase)) * 0.45 * radius : 1;
    densest = Math.max(densest, Math.min(1, 0.5 + 32 * (0.006 + 0.026 * middle - Math.min(wall, septum))));
  }
  return densest;
}

/** A NIfTI-1 file of bytes, in voxels of 1 mm. */
function scan(): Uint8Array {
  const file = new Uint8Array(352 + SIDE * DEPTH * SIDE);
  const header = new DataView(file.buffer);
  header.setInt32(0, 348);
  [3, SIDE, DEPTH, SIDE].forEach((value, i) => header.setInt16(40 + 2 * i, value));
  header.setInt16(70, 2);
  header.setInt16(72, 8);
  header.setFloat32(108, 352);
  for (const at of [80, 84, 88]) header.setFloat32(at, 1);
  file.set(new TextEncoder().encode("n+1"), 344);
  for (let i = 0; i < file.length - 352; i++) {
    const x = i % SIDE;
    const depth = Math.floor(i / SIDE) % DEPTH;
    const y = Math.floor(i / SIDE / DEPTH);
    const cut = Math.min(1, (DEPTH - 1 - depth) / 3);
    file[352 + i] = 255 * cut * density(2 * x / SIDE - 1.2, 2 * y / SIDE - 0.95, 2 * (DEPTH - 4 - depth) / SIDE);
  }
  return file;
}

export async function shellScan(renderer: Renderer): Promise<Shot> {
  const scene = new Scene({ background: "#10151c" });
  const shell = scene.add(await renderer.load({ name: "shell.nii", bytes: scan() }));
  styleVolume(shell, {
    transfer: [
      { value: 20, color: "#b3501e", opacity: 0 },
      { value: 130, color: "#f0b070", opacity: 0.35 },
      { value: 230, color: "ivory", opacity: 0.9 },
    ],
  });
  return { scene, camera: Camera.framing(shell, { azimuth: 22, elevation: 16, margin: 0.1 }) };
}
