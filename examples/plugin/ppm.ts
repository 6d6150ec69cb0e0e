import type { OutputFormat } from "@backlot/backlot/plugin";

/** Netpbm's binary colour format: a line of text, then the bytes. */
export const ppm: OutputFormat = {
  alpha: false,
  accepts: { color: { channels: "rgb", type: "uint8" } },
  stream: (write) => ({
    async write({ width, height, data }) {
      await write(new TextEncoder().encode(`P6 ${width} ${height} 255\n`));
      await write(data as Uint8Array);
    },
  }),
};
