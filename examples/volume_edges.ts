// Turns a volume, and finds the edges of each frame in TypeScript while the next frames are being drawn.
// Usage: deno run -A examples/volume_edges.ts [OUTPUT.png] [VOLUME.nii.gz]
import { dirname, join } from "node:path";
import sharp from "sharp";
import { Camera, createRenderer, euler, type Frame, Node, Scene, styleVolume } from "@backlot/backlot";

const [output = "out/volume_edges.png", input] = Deno.args;
const SIDE = 192;
const COUNT = 6;

/** A NIfTI-1 file of a ball with a ring around it and a bead on the ring, in voxels of 1 mm. */
function phantom(side = 64): Uint8Array {
  const file = new Uint8Array(352 + side ** 3);
  const header = new DataView(file.buffer);
  header.setInt32(0, 348); // The header's size.
  [3, side, side, side].forEach((value, i) => header.setInt16(40 + 2 * i, value));
  header.setInt16(70, 2); // Voxels are bytes,
  header.setInt16(72, 8); // of 8 bits,
  header.setFloat32(108, 352); // from here on.
  for (const at of [80, 84, 88]) header.setFloat32(at, 1);
  file.set(new TextEncoder().encode("n+1"), 344);
  for (let i = 0; i < side ** 3; i++) {
    const [x, y, z] = [1, side, side ** 2].map((stride) => Math.floor(i / stride) % side / side - 0.5);
    const ball = 0.2 - Math.hypot(x, y, z);
    const ring = 0.05 - Math.hypot(Math.hypot(x, z) - 0.36, y);
    const bead = 0.11 - Math.hypot(x - 0.25, y, z - 0.25);
    file[352 + i] = 255 * Math.min(Math.max(0.5 + 20 * Math.max(ball, ring, bead), 0), 1);
  }
  return file;
}

/** The strength of the Sobel gradient at each pixel of a frame with one channel. */
function sobel({ color, width, height }: Frame): Uint8ClampedArray {
  const edges = new Uint8ClampedArray(width * height);
  const line = (middle: number, step: number): number =>
    color[middle - step] + 2 * color[middle] + color[middle + step];
  for (let y = 1; y < height - 1; y++) {
    for (let at = y * width + 1; at < (y + 1) * width - 1; at++) {
      edges[at] = Math.hypot(line(at + 1, width) - line(at - 1, width), line(at + width, 1) - line(at - width, 1)) / 2;
    }
  }
  return edges;
}

await Deno.mkdir(dirname(output), { recursive: true });
const path = input ?? join(dirname(output), "phantom.nii");
if (!input) await Deno.writeFile(path, phantom());

await using renderer = await createRenderer({ size: [SIDE, SIDE] });
const scene = new Scene({ background: "black", environment: null });
const turntable = scene.add(new Node());
const volume = turntable.add(await renderer.load(path));
styleVolume(volume, { transfer: "mri" });
const [x, y, z] = volume.bounds().center;
volume.position = [-x, -y, -z];

const frames = renderer.frames(scene, Camera.framing(turntable), {
  count: COUNT,
  channels: "r",
  update({ frame }) {
    turntable.rotation = euler(0, 360 * frame / COUNT, 0);
  },
});

// A row for each frame: the picture, and its edges beside it.
const sheet = new Uint8Array(2 * SIDE * SIDE * COUNT);
for await (const frame of frames) {
  const edges = sobel(frame); // The Workers are drawing and reading back the next frames meanwhile.
  for (let row = 0; row < SIDE; row++) {
    const at = 2 * SIDE * (frame.frame * SIDE + row);
    sheet.set(frame.color.subarray(row * SIDE, (row + 1) * SIDE), at);
    sheet.set(edges.subarray(row * SIDE, (row + 1) * SIDE), at + SIDE);
  }
}
await sharp(sheet, { raw: { width: 2 * SIDE, height: SIDE * COUNT, channels: 1 } }).toFile(output);
console.log(`Wrote ${output}`);
