/** Writes any pass as a NumPy array, and flow as .flo, exactly as it was read back. Reads an array as a texture. */
import {
  copyAsRgba,
  definePlugin,
  type ImageDecoder,
  invalid,
  isNpy,
  npyHeader,
  type OutputFormat,
  type Plugin,
  readNpy,
} from "../../../plugin.ts";

/** An array of height by width, with up to four channels: bytes as a picture's file has them, or linear floats. */
const decoder: ImageDecoder = {
  matches: isNpy,
  decode(bytes, { reserve }) {
    const { data, shape } = readNpy(bytes);
    const [height, width, channels = 1] = shape;
    const isFloat = data instanceof Float32Array || data instanceof Float64Array;
    if (![2, 3].includes(shape.length) || channels > 4 || !(isFloat || data instanceof Uint8Array)) {
      invalid("an array that is a picture has a height, a width and up to 4 channels, of uint8 or floats");
    }
    reserve(width, height, isFloat ? 16 : 4);
    return copyAsRgba({ width, height, data: data instanceof Float64Array ? new Float32Array(data) : data });
  },
};

const format: OutputFormat = {
  alpha: true,
  accepts: {
    color: { channels: "rgba", type: "uint8" },
    light: { channels: "rgba", type: "float32" },
    scalar: { channels: "r", type: "float32" },
    offset: { channels: "rg", type: "float32" },
    vector: { channels: "rgb", type: "float32" },
    label: { channels: "r", type: "uint32" },
  },
  stream: (write) => ({
    async write({ width, height, channels, data }) {
      const { buffer, byteOffset, byteLength } = data;
      await write(npyHeader(data, channels.length === 1 ? [height, width] : [height, width, channels.length]));
      await write(new Uint8Array(buffer, byteOffset, byteLength));
    },
  }),
};

/** Middlebury's: a tag, the width and the height, and then the floats. */
const flo: OutputFormat = {
  alpha: true,
  accepts: { offset: format.accepts.offset },
  stream: (write) => ({
    async write({ width, height, data: { buffer, byteOffset, byteLength } }) {
      await write(new TextEncoder().encode("PIEH"));
      await write(new Uint8Array(Int32Array.of(width, height).buffer));
      await write(new Uint8Array(buffer, byteOffset, byteLength));
    },
  }),
};

const npy: () => Plugin = definePlugin(import.meta, () => ({
  name: "npy",
  lazy: true,
  load: (assets) => assets.image(decoder),
  output(sinks) {
    sinks.format(".npy", format);
    sinks.format(".flo", flo);
  },
}));

export default npy;
