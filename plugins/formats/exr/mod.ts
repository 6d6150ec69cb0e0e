/** Writes light and data as OpenEXR files of 32-bit floats. */
import { definePlugin, type OutputFormat, type Plugin } from "../../../plugin.ts";

const format: OutputFormat = {
  alpha: true,
  accepts: {
    light: { channels: "rgba", type: "float32" },
    scalar: { channels: "r", type: "float32" },
    offset: { channels: "rgb", type: "float32" },
    vector: { channels: "rgb", type: "float32" },
    label: { channels: "r", type: "uint32" },
  },
  async stream(write) {
    const { encodeExr } = await import("./encode.ts");
    return { write: (picture) => write(encodeExr(picture)) };
  },
};

const exr: () => Plugin = definePlugin(import.meta, () => ({
  name: "exr",
  lazy: true,
  output: (sinks) => sinks.format(".exr", format),
}));

export default exr;
