// Writes OpenEXR in tiles, which neither Backlot nor hdrify does.
import { Buffer } from "node:buffer";

const FLOAT = 2;
const VERSION_WITH_TILES = 0x202;
/** In the file's order, each with its place in an RGBA pixel. */
const CHANNELS = { A: 3, B: 2, G: 1, R: 0 };

const ints = (...values) => Buffer.from(Int32Array.from(values).buffer);
const floats = (...values) => Buffer.from(Float32Array.from(values).buffer);
const text = (value) => Buffer.from(`${value}\0`);

function attribute(name, type, ...parts) {
  const value = Buffer.concat(parts);
  return Buffer.concat([text(name), text(type), ints(value.length), value]);
}

/** RGBA floats as one uncompressed tile. */
export function tiledExr({ width, height, data }) {
  const window = ints(0, 0, width - 1, height - 1);
  const channels = Object.keys(CHANNELS).flatMap((name) => [text(name), ints(FLOAT, 0, 1, 1)]);
  const header = Buffer.concat([
    ints(20000630, VERSION_WITH_TILES),
    attribute("channels", "chlist", ...channels, Buffer.of(0)),
    attribute("compression", "compression", Buffer.of(0)),
    attribute("dataWindow", "box2i", window),
    attribute("displayWindow", "box2i", window),
    attribute("lineOrder", "lineOrder", Buffer.of(0)),
    attribute("pixelAspectRatio", "float", floats(1)),
    attribute("screenWindowCenter", "v2f", floats(0, 0)),
    attribute("screenWindowWidth", "float", floats(1)),
    attribute("tiles", "tiledesc", ints(width, height), Buffer.of(0)),
    Buffer.of(0),
  ]);
  const values = [];
  for (let y = 0; y < height; y++) {
    for (const place of Object.values(CHANNELS)) {
      for (let x = 0; x < width; x++) values.push(data[4 * (y * width + x) + place]);
    }
  }
  const offsets = ints(header.length + 8, 0);
  return Buffer.concat([header, offsets, ints(0, 0, 0, 0, 4 * values.length), floats(...values)]);
}
