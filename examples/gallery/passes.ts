// One frame's colour, depth, normals and ids, coloured for the eye and laid out two by two.
import sharp, { type Sharp } from "sharp";
import { Camera, type Renderer, Scene } from "@backlot/backlot";

const NOTHING = [16, 21, 28];
const ID_COLORS = [[255, 200, 87], [231, 76, 92], [63, 181, 176], [130, 120, 240], [140, 205, 90], [245, 140, 60]];

export async function drawPasses(renderer: Renderer, model: string): Promise<Sharp> {
  const side = Math.ceil(renderer.size[0] / 2);
  const scene = new Scene({ background: `rgb(${NOTHING})` });
  scene.add(await renderer.load(model));
  const { color, depth, normal, id } = await renderer.render(scene, Camera.framing(scene, { margin: 0.08 }), {
    size: [side, side],
    channels: "rgb",
    normalSpace: "camera",
    passes: ["color", "depth", "normal", "id"],
  });
  const seen = depth.filter((distance) => distance > 0).sort();
  const near = seen[0];
  const far = seen.at(-1)!;
  const painters: ((pixel: number, channel: number) => number)[] = [
    (pixel, channel) => color[3 * pixel + channel],
    (pixel) => 255 - 200 * (depth[pixel] - near) / (far - near),
    (pixel, channel) => 127.5 * (normal[3 * pixel + channel] + 1),
    (pixel, channel) => ID_COLORS[id[pixel] % ID_COLORS.length][channel],
  ];
  const tiles = painters.map((paint, index) => {
    const bytes = Uint8Array.from(color, (_, at) => {
      const pixel = Math.floor(at / 3);
      const channel = at % 3;
      return index === 0 || id[pixel] ? paint(pixel, channel) : NOTHING[channel];
    });
    return sharp(bytes, { raw: { width: side, height: side, channels: 3 } }).png().toBuffer();
  });
  return sharp(await Promise.all(tiles), { join: { across: 2 } });
}
