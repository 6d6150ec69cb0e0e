/**
 * Another way of drawing: every edge as a line in its material's colour, with no lighting and nothing hidden.
 *
 *     backlot render examples/lamp.glb --plugin examples/technique/mod.ts -o out/wires.png
 */
import { definePlugin, type Drawable, type GpuBuffer, type PassContext, Shader } from "@backlot/backlot/plugin";

const WIRE = new Shader({
  name: "wire",
  vertex: `
    layout(std430) readonly buffer Ends { vec4 ends[]; };
    layout(std430) readonly buffer Places { mat4 places[]; };
    uniform mat4 uViewProjection;
    void main() { gl_Position = uViewProjection * places[gl_InstanceID] * ends[gl_VertexID]; }`,
  fragment: `
    uniform vec4 uInk;
    out vec4 light;
    void main() { light = 0.4 * vec4(uInk.rgb, 1.0); }`,
});
const FLOATS_PER_VERTEX = 18;

export default definePlugin(import.meta, () => ({
  name: "wires",
  job: (jobs) =>
    jobs.add({
      dress: ({ scene }) => {
        scene.technique ??= "wires";
      },
    }),
  render(graph) {
    /** Puts a drawable's edges on the device, as it is posed. */
    function wiresOf({ shapeOf }: PassContext, drawable: Drawable, keep: (buffer: GpuBuffer) => GpuBuffer) {
      const shape = shapeOf(drawable);
      if (!shape) return [];
      const { vertices, indices, matrices } = shape;
      const ends = new Float32Array(8 * indices.length).fill(1);
      indices.forEach((from, at) =>
        [from, indices[at % 3 === 2 ? at - 2 : at + 1]].forEach((vertex, end) =>
          ends.set(vertices.subarray(FLOATS_PER_VERTEX * vertex, FLOATS_PER_VERTEX * vertex + 3), 8 * at + 4 * end)
        )
      );
      const Ends = keep(graph.gpu.buffer());
      const Places = keep(graph.gpu.buffer());
      Ends.write(ends);
      Places.write(Float32Array.from(matrices));
      const uInk = drawable.material.value("_Color") ?? [1, 1, 1, 1];
      return { vertices: ends.length / 4, instances: matrices.length / 16, values: { Ends, Places, uInk } };
    }

    graph.technique("wires", {
      writes: ["light"],
      reach: 1,
      async run(context) {
        using stack = new DisposableStack();
        const keep = (buffer: GpuBuffer) => stack.adopt(buffer, () => buffer.dispose());
        const meshes = context.view.drawables.flatMap((drawable) => wiresOf(context, drawable, keep));
        const picture = await context.sum({ samples: 8 }, ({ target: color, viewpoint }) => {
          for (const mesh of meshes) {
            context.draw(WIRE, { ...mesh, color, viewpoint, topology: "lines", blend: "premultiplied", clear: false });
          }
        });
        context.write("light", picture);
      },
    });
  },
}));
