/** Writes light and data as OpenEXR files of 32-bit floats. */
import { definePlugin, type OutputFormat, type Plugin } from "../../../plugin.ts";

const format: OutputFormat = {
  alpha: true,
  accepts: {
    light: { channels: "rgba", type: "float32" },
    depth: { channels: "r", type: "float32" },
    normal: { channels: "rgb", type: "float32" },
    id: { channels: "r", type: "uint32" },
  },
  async open(path) {
    const { encodeExr } = await import("./encode.ts");
    return { write: (picture) => Deno.writeFile(path, encodeExr(picture)) };
  },
};

const exr: () => Plugin = definePlugin(import.meta, () => ({
  name: "exr",
  output: (sinks) => sinks.format(".exr", format),
}));

export default exr;
