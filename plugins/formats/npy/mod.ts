/** Writes any pass as a NumPy array, and flow as .flo, exactly as it was read back. */
import { definePlugin, type OutputFormat, type Picture, type Plugin } from "../../../plugin.ts";

const DTYPES = { uint8: "|u1", uint16: "<u2", uint32: "<u4", float32: "<f4" };
/** "\x93NUMPY", and version 1.0. */
const MAGIC = [0x93, 0x4e, 0x55, 0x4d, 0x50, 0x59, 1, 0];
/** The samples must start at a multiple of 64 bytes, and this is room for any shape. */
const HEADER_BYTES = 128;

function header({ width, height, channels, type }: Picture): Uint8Array {
  const shape = channels.length === 1 ? [height, width] : [height, width, channels.length];
  const fields = `{'descr': '${DTYPES[type]}', 'fortran_order': False, 'shape': (${shape.join(", ")}), }`;
  const length = HEADER_BYTES - MAGIC.length - 2;
  return Uint8Array.of(...MAGIC, length, 0, ...new TextEncoder().encode(`${fields.padEnd(length - 1)}\n`));
}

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
    async write(picture) {
      const { buffer, byteOffset, byteLength } = picture.data;
      await write(header(picture));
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
  output(sinks) {
    sinks.format(".npy", format);
    sinks.format(".flo", flo);
  },
}));

export default npy;
