// Techniques and outputs that use each door of the render hook. `scene.settings` steers them.
import { definePlugin, Shader } from "../../plugin.ts";

const FILL = new Shader({
  compute: `layout(local_size_x = 8, local_size_y = 8) in;
    layout(rgba16f) uniform writeonly image2D uPicture;
    uniform vec3 uLight;
    void main() { imageStore(uPicture, ivec2(gl_GlobalInvocationID.xy), vec4(uLight * float(gl_GlobalInvocationID.y < 32u), 1.0)); }`,
});

function fill({ view, target, dispatch, write }) {
  const uPicture = target();
  dispatch(FILL, view.size, { uPicture, uLight: [0.25, 0.5, 1] });
  write("light", uPicture);
}

const SURFACE_OUTPUTS = {
  paint: { kind: "color", surface: "p.albedo" },
  glow: { kind: "color", surface: "p.emission" },
  metal: { kind: "scalar", surface: "p.metallic", range: [0, 1] },
  rough: { kind: "scalar", surface: "p.roughness", range: [0, 1] },
  place: { kind: "vector", surface: "p.position" },
  local: { kind: "vector", surface: "p.localPosition" },
  face: { kind: "vector", surface: "p.faceNormal" },
  doubled: { kind: "label", surface: "2u * p.id" },
};

export default definePlugin(import.meta, () => ({
  name: "techniques",
  setup(host) {
    for (const name of ["maker", "tile", "samples"]) host.setting(name);
    for (const [name, output] of Object.entries(SURFACE_OUTPUTS)) host.output(name, output);
  },
  render(graph) {
    graph.add({ name: "maker", writes: ["light"], when: ({ settings }) => settings.maker, run: fill });
    graph.technique("fill", { writes: ["light"], run: fill });
    graph.technique("summed", {
      reads: (view) => view.inputs({ output: "light" }),
      writes: ["light"],
      async run({ view, sum, drawScene, write }) {
        write(
          "light",
          await sum(view.settings, ({ target, viewpoint }) => drawScene({ output: "light", color: target, viewpoint })),
        );
      },
    });
    graph.technique("report", {
      writes: ["color"],
      run({ view: { drawables: [drawable], warn }, shapeOf, target, write }) {
        const { vertices, indices, matrices } = shapeOf(drawable);
        const { material } = drawable;
        const values = [
          [...material.value("_Color")],
          material.value("_Smoothness")[0],
          material.map("_BumpMap")?.srgb,
        ];
        warn(JSON.stringify({ vertices: [...vertices], indices: [...indices], matrices: [...matrices], values }));
        write("color", target());
      },
    });
  },
}));
