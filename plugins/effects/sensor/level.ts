// Brings a panorama to the strength of the studios, whatever it was photographed at. It runs on a loader.
import { type Pixels, srgbToLinear } from "../../../plugin.ts";

const LUMINANCE = [0.2126, 0.7152, 0.0722];
const BRIGHTEST = 1e9;

/** A white matte surface that faces the sky or its brightest side then gives back about 1. */
export function levelled({ width, height, data }: Pixels): Pixels {
  const decoded = Float32Array.from({ length: 256 }, (_, byte) => srgbToLinear(byte / 255));
  const light = new Float32Array(data.length);
  for (let at = 0; at < light.length; at++) {
    light[at] = data instanceof Uint8Array ? decoded[data[at]] : data[at] > 0 ? Math.min(data[at], BRIGHTEST) : 0;
  }
  let [fromAbove, all, x, z] = [0, 0, 0, 0];
  const azimuths = Array.from({ length: width }, (_, column) => 2 * Math.PI * (column + 0.5) / width);
  const [cosines, sines] = [Math.cos, Math.sin].map((of) => azimuths.map((angle) => of(angle)));
  for (let row = 0; row < height; row++) {
    const down = Math.PI * (row + 0.5) / height;
    const [level, up] = [Math.sin(down), Math.max(0, Math.cos(down))];
    for (let column = 0, at = 4 * row * width; column < width; column++, at += 4) {
      const luminance = LUMINANCE[0] * light[at] + LUMINANCE[1] * light[at + 1] + LUMINANCE[2] * light[at + 2];
      const share = luminance * level * 2 * Math.PI / (width * height);
      fromAbove += share * up;
      all += share;
      x += share * level * cosines[column];
      z += share * level * sines[column];
    }
  }
  const fromSide = all / 4 + Math.hypot(x, z) / 2;
  const factor = 1 / (Math.max(fromAbove, fromSide) || 1);
  return { width, height, data: light.map((value, at) => at % 4 === 3 ? 1 : factor * value) };
}
