/** The data passes that tell of the nearest surface at each pixel. */
import { definePlugin, type Plugin } from "../../../plugin.ts";

const surface: () => Plugin = definePlugin(import.meta, () => ({
  name: "surface",
  setup(host) {
    host.output("depth", { kind: "scalar", surface: "p.depth" });
    host.output("normal", { kind: "vector", surface: "normalize(uWorldToNormalSpace * p.normal)", range: [-1, 1] });
    host.output("id", { kind: "label", surface: "p.id" });
    host.output("distance", { kind: "scalar", surface: "length(p.fromCamera)" });
    host.output("albedo", { kind: "color", surface: "p.albedo" });
    host.output("roughness", { kind: "scalar", surface: "clamp(p.roughness, 0.0, 1.0)", range: [0, 1] });
    host.output("metallic", { kind: "scalar", surface: "clamp(p.metallic, 0.0, 1.0)", range: [0, 1] });
    host.output("position", { kind: "vector", surface: "p.position", range: [-1, 1] });
    host.output("object-position", { kind: "vector", surface: "p.localPosition", range: [-1, 1] });
    const flat = "normalize(uWorldToNormalSpace * p.faceNormal)";
    host.output("geometric-normal", { kind: "vector", surface: flat, range: [-1, 1] });
    for (const [name, motion] of [["flow", "next"], ["back-flow", "previous"]] as const) {
      const where = `(p, ${motion.toUpperCase()})`;
      host.output(name, { kind: "offset", surface: `flowOf${where}`, motion });
      host.output(`${name}-occlusion`, {
        kind: "scalar",
        surface: `isHidden${where}`,
        range: [0, 1],
        motion,
        visibility: true,
      });
    }
  },
}));

export default surface;
