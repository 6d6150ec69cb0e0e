/** The data passes that tell of the nearest surface at each pixel. */
import { definePlugin, type Plugin } from "../../../plugin.ts";

const surface: () => Plugin = definePlugin(import.meta, () => ({
  name: "surface",
  setup(host) {
    host.output("depth", { kind: "scalar", surface: "p.depth" });
    host.output("normal", { kind: "vector", surface: "normalize(uWorldToNormalSpace * p.normal)", range: [-1, 1] });
    host.output("id", { kind: "label", surface: "p.id" });
  },
}));

export default surface;
