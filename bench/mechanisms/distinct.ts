// Many meshes that share nothing, drawn one by one and by multi-draw indirect.
import { GL, gl } from "../../ffi/gl.ts";
import { Camera, createRenderer, Material, Mesh, Node, Scene, Unlit } from "../../mod.ts";
import { GlBuffer } from "../../src/gpu/buffer.ts";
import { checkAlike } from "../support/checks.ts";
import { count, median, milliseconds, printTable, turnAbout } from "../support/figures.ts";
import type { Inputs } from "../support/inputs.ts";
import { PlainGl } from "./plain_gl.ts";

const SIZE = [512, 512] as const;
const VERTEX =
  "#version 450 core\nlayout(location = 0) in vec3 place; void main() { gl_Position = vec4(place.x, -place.y, 0.0, 1.0); }";
const FRAGMENT = "#version 450 core\nout vec4 color; void main() { color = vec4(1.0); }";

function trianglesOf(meshes: number): Float32Array[] {
  const across = Math.ceil(Math.sqrt(meshes));
  const side = 2 / across;
  return Array.from({ length: meshes }, (_, i) => {
    const x = i % across * side - 1;
    const y = Math.floor(i / across) * side - 1;
    return Float32Array.of(x, y, 0, x + 0.83 * side, y + 0.11 * side, 0, x + 0.13 * side, y + 0.87 * side, 0);
  });
}

function plainWays(plain: PlainGl, triangles: Float32Array[]): (() => Uint8Array)[] {
  plain.program(VERTEX, FRAGMENT);
  const hold = (data: ArrayBufferView): number => GlBuffer.holding(plain.context, data).name;
  const own = triangles.map(hold);
  const joined = hold(Float32Array.from(triangles.flatMap((corners) => [...corners])));
  plain.attribute(0, joined, 3);
  gl.glBindBuffer(GL.DRAW_INDIRECT_BUFFER, hold(Uint32Array.from(triangles.flatMap((_, i) => [3, 1, 3 * i, 0]))));
  function oneByOne(): void {
    for (const buffer of own) {
      gl.glBindVertexBuffer(0, buffer, 0n, 12);
      gl.glDrawArrays(GL.TRIANGLES, 0, 3);
    }
  }
  function indirect(): void {
    gl.glBindVertexBuffer(0, joined, 0n, 12);
    gl.glMultiDrawArraysIndirect(GL.TRIANGLES, null, triangles.length, 0);
  }
  return [oneByOne, indirect].map((draw) => () => {
    plain.clear();
    draw();
    return plain.read();
  });
}

export async function distinctMeshes(inputs: Inputs): Promise<void> {
  const triangles = trianglesOf(inputs.quick ? 2000 : 20_000);
  await using renderer = await createRenderer({ size: SIZE });
  await using plain = await PlainGl.open(SIZE, "srgb8");
  const scene = new Scene({ environment: null, toneMapping: "none" });
  const material = new Material(Unlit);
  for (const positions of triangles) scene.add(new Node({ mesh: new Mesh({ positions }), material }));
  const camera = new Camera({ height: 2, position: [0, 0, 5] });
  const ways = [
    async () => (await renderer.render(scene, camera, { antialias: false })).color,
    ...plainWays(plain, triangles),
  ];
  for (const way of ways.slice(1)) checkAlike("distinct meshes", await ways[0](), await way(), 20);
  const times = await turnAbout(
    inputs.runs,
    ...ways.map((way) => async () => {
      const began = performance.now();
      await way();
      return performance.now() - began;
    }),
  );
  printTable(
    "Distinct meshes",
    [["Meshes", "Backlot", "A draw each", "Multi-draw indirect"], [
      count(triangles.length),
      ...times.map((each) => milliseconds(median(each))),
    ]],
    "A whole unchanged frame, until its pixels are read. The plain ways have a lean shader, and neither cull nor sort.",
  );
}
