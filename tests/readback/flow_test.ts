import { Camera, Instances, Material, Mesh, Node, quad, render, Shader, Standard } from "../../mod.ts";
import { plainShader, sceneOf, unlit, wall } from "../scene/support.ts";
import { GltfBuilder, unlit as unlitGltf } from "../support/gltf.ts";
import { assert, assertNear, frontCamera, pixel, renderTest, tempFolder, test } from "../support/mod.ts";
import { measureInPython } from "../support/python.ts";

const PASSES = ["flow", "back-flow", "flow-occlusion", "back-flow-occlusion"];

/** A skinned strip that bends and swells before a wall. Each point has a colour of its own, which varies smoothly. */
function bendingStrip() {
  const gltf = new GltfBuilder();
  const rows = [...Array(17).keys()];
  const each = (value) => rows.flatMap((row) => [value(row / 16, 0), value(row / 16, 1)]);
  const [root, tip] = [{ translation: [0, -1, 0.6], children: [1] }, { translation: [0, 1, 0] }].map((node) =>
    gltf.add("nodes", node)
  );
  const bind = (y) => [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, y, 0, 1];
  const inverseBindMatrices = gltf.accessor([...bind(1), ...bind(0)], Float32Array, { type: "MAT4", count: 2 });
  const strip = gltf.quad(unlitGltf(), {
    attributes: {
      NORMAL: undefined,
      TEXCOORD_0: undefined,
      POSITION: each((v, u) => [0.8 * u - 0.4, 2 * v - 1, 0]),
      COLOR_0: each((v, u) => [u, v, 1]),
      JOINTS_0: gltf.accessor(each(() => [0, 1, 0, 0]), Uint8Array),
      WEIGHTS_0: each((v) => [1 - v, v, 0, 0]),
    },
    primitive: {
      indices: gltf.accessor(
        rows.slice(1).flatMap((row) => [-2, -1, 1, -2, 1, 0].map((at) => 2 * row + at)),
        Uint16Array,
      ),
      targets: [gltf.attributes({ POSITION: each((v, u) => [(u - 0.5) * v, 0, 0]) })],
    },
    skin: gltf.add("skins", { joints: [root, tip], inverseBindMatrices }),
  });
  gltf.quad(unlitGltf(), {
    attributes: { COLOR_0: [[0, 0, 0], [1, 0, 0], [1, 1, 0], [0, 1, 0]] },
    scale: [1.3, 1.3, 1],
  });
  gltf.animate({ node: tip, path: "rotation" }, [0, 1], [[0, 0, 0, 1], [0, 0, Math.SQRT1_2, Math.SQRT1_2]]);
  const [turning] = gltf.json.animations;
  turning.samplers.push(gltf.attributes({ input: [0, 0.25, 1], output: [0, 0, 2] }));
  turning.channels.push({ sampler: 1, target: { node: strip, path: "weights" } });
  return gltf.glb();
}

test("flow warps one frame onto the next, on a skinned and morphed model under a moving camera", async () => {
  using folder = tempFolder();
  const job = {
    input: folder.write("strip.glb", bendingStrip()),
    size: [128, 96],
    turntable: true,
    frames: 60,
    range: [1, 2],
    animation: 0,
    fps: 4,
    eye: [0, 0.3, 4],
    fov: 50,
    pass: ["albedo", ...PASSES],
  };
  const lenses = { plain: {}, fisheye: { lens: "fisheye", distortion: [0.1] }, parallel: { orthographic: true } };
  for (const [name, lens] of Object.entries(lenses)) {
    await render({ ...job, ...lens, output: folder.path(name, "{pass}/{frame}.npy") });
  }
  const alone = ["flo", "exr", "png", "npy"].map((format) => folder.path("plain", `a.${format}`));
  await render({
    ...job,
    range: [1, 1],
    pass: ["flow"],
    metadata: false,
    output: alone.map((path) => path.replace("a.", "{frame}.")),
  });
  for (const path of alone) Deno.renameSync(path.replace("a.", "0001."), path);
  // Flow alone is drawn by another program than flow among other passes, and a driver may round the two differently.
  const [single, among] = [alone[3], folder.path("plain/flow/0001.npy")].map((path) => Deno.readFileSync(path));
  const start = single.length - 128 * 96 * 2 * Float32Array.BYTES_PER_ELEMENT;
  assert.deepEqual(single.subarray(0, start), among.subarray(0, start));
  assertNear(new Float32Array(single.slice(start).buffer), new Float32Array(among.slice(start).buffer), 1e-3);

  const { runs, files } = await measureInPython(
    import.meta.resolve("./flow_check.py"),
    ...Object.keys(lenses).map((name) => folder.path(name)),
  );
  for (const run of runs) {
    const { shape, moved, unwarped, median, wrongAndShown, wrongAndHidden } = run;
    assert.deepEqual(shape, [96, 128, 2]);
    assert.ok(moved > 1 && unwarped > 0.05 && median < 0.002, JSON.stringify(run));
    assert.ok(wrongAndShown < 0.001 && wrongAndHidden > 0.97, JSON.stringify(run));
  }
  assert.ok(runs[0].hidden > 300);
  assertNear(files, [0, 0, 0], 1 / 128);
});

renderTest(
  "flow follows nodes, instances, plain shaders and displacing, and is just 0 for what stands still",
  async (renderer) => {
    const place = (x, y) => ({ position: [x, y, 0], scale: 0.4 });
    const wavy = new Shader({
      surface: "void surface(inout Surface s) {}",
      displace: "void displace(inout Vertex v) { v.position.y += uTime; }",
    });
    const instances = new Instances(2, (index) => ({ position: [2 * index, 0, 0] }));
    const nodes = [
      wall(unlit("red"), place(-0.5, 0.5)),
      wall(new Material(plainShader("", "vec4(1.0)")), place(0.5, 0.5)),
      wall(new Material(wavy), place(0, 0)),
      new Node({ mesh: quad(), material: unlit("blue"), instances, ...place(-0.4, -0.6) }),
    ];
    const scene = sceneOf(nodes);
    const [moving, plain, , copies] = nodes;
    const update = ({ frame }) => {
      moving.position = [-0.5 + frame / 16, 0.5, 0];
      plain.position = [0.5, 0.5 + frame * frame / 32, 0];
      copies.instances.set(1, { position: [2, -frame / 12.8, 0] });
    };
    const [, frame] = await Array.fromAsync(
      renderer.frames(scene, frontCamera(), { passes: PASSES, count: 2, fps: 6.4, update }),
    );
    const flowAt = (x, y) => [...pixel(frame, x, y, "flow"), ...pixel(frame, x, y, "back-flow")];
    assertNear(flowAt(18, 16), [2, 0, -2, 0], 1e-3);
    assertNear(flowAt(48, 15), [0, -3, 0, 1], 1e-3);
    assertNear(flowAt(32, 30), [0, -2, 0, 2], 1e-3);
    assertNear(flowAt(45, 52), [0, 1, 0, -1], 1e-3);
    assertNear([...flowAt(19, 51), ...flowAt(1, 1)], Array(8).fill(0), 0);
    assert.ok(!frame["flow-occlusion"].some(Boolean));

    const still = await renderer.render(scene, frontCamera(), { passes: ["flow"] });
    assert.ok(!still.flow.some(Boolean));
  },
);

renderTest("what leaves the picture is occluded, and a panorama's flow takes the short way round", async (renderer) => {
  const node = wall(unlit("red"));
  const scene = sceneOf([node]);
  const run = (camera, update, size) =>
    Array.fromAsync(renderer.frames(scene, camera, { passes: PASSES, count: 1, update, size }));
  const [leaving] = await run(frontCamera(), ({ frame }) => node.position = [frame / 2, 0, 0]);
  assert.deepEqual([47, 48].map((x) => pixel(leaving, x, 9, "flow-occlusion")[0]), [0, 1]);
  assert.deepEqual([15, 16].map((x) => pixel(leaving, x, 9, "back-flow-occlusion")[0]), [1, 0]);

  const camera = Object.assign(new Camera({ position: [0, 0, 1] }), { lens: { type: "equirectangular" } });
  const turn = (
    { frame },
  ) => (node.position = [0, 0, 0],
    camera.rotation = [0, Math.cos(frame * Math.PI / 16), 0, -Math.sin(frame * Math.PI / 16)]);
  const [behind] = await run(camera, turn, [64, 32]);
  for (const x of [1, 62]) assertNear(pixel(behind, x, 16, "flow"), [4, 0], 1e-2);
});

renderTest("the material and position passes come from the sample that depth does", async (renderer) => {
  const mesh = new Mesh({
    positions: [-2, -2, 0, 2, -2, 0, 0, 2, 0],
    normals: [0, 0.6, 0.8, 0, 0.6, 0.8, 0, 0.6, 0.8],
  });
  const material = new Material(Standard, { _Color: [0.2, 0.4, 0.6], _Metallic: 0.25, _Smoothness: 0.3 });
  const scene = sceneOf([new Node({ mesh, material, position: [0.5, 0, 1], scale: 2 })]);
  const expected = {
    albedo: [0.2, 0.4, 0.6, 1],
    roughness: [0.7],
    metallic: [0.25],
    position: [0.515625, 0.484375, 1],
    "object-position": [0.0078125, 0.2421875, 0],
    normal: [0, 0.6, 0.8],
    "geometric-normal": [0, 0, 1],
    depth: [4],
    distance: [Math.hypot(0.515625, 0.484375, 4)],
  };
  const frame = await renderer.render(scene, frontCamera(), { passes: Object.keys(expected) });
  for (const [pass, values] of Object.entries(expected)) assertNear(pixel(frame, 48, 16, pass), values, 1e-5, pass);
});
