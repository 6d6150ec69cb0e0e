import {
  box,
  Camera,
  euler,
  Instances,
  Material,
  Mesh,
  Node,
  quad,
  Shader,
  sphere,
  Texture,
  Unlit,
} from "../../mod.ts";
import { assert, assertFails, assertNear, frontCamera, pixel, plainScene, renderTest } from "../support/mod.ts";

const DATA = ["depth", "normal", "id"];
const white = () => new Material(Unlit);
const dot = (a, b) => a.reduce((sum, value, i) => sum + value * b[i], 0);

const PLAIN = new Shader({
  vertex: `#version 330 core
    layout(location = 0) in vec3 p;
    uniform mat4 uModelViewProjection;
    void main() { gl_Position = uModelViewProjection * vec4(p, 1.0); }`,
  fragment: "#version 330 core\nout vec4 c;\nvoid main() { c = vec4(1.0); }",
});

renderTest("depth is within 1e-5 of a tilted plane, near and far, with near 0.001 and far 10,000", async (renderer) => {
  const [yaw, pitch] = [25, -15].map((degrees) => degrees * Math.PI / 180);
  const normal = [Math.sin(yaw) * Math.cos(pitch), -Math.sin(pitch), Math.cos(yaw) * Math.cos(pitch)];
  const size = [200, 150];
  const fov = 40;
  const focal = size[1] / 2 / Math.tan(fov / 2 * Math.PI / 180);
  for (const material of [white(), new Material(PLAIN)]) {
    // A plane that ends within the picture, and one that runs off it and behind the camera.
    for (const [distance, span] of [[0.004, 0.5], [1, 0.5], [1, 30], [6000, 0.5]]) {
      const scene = plainScene();
      const origin = [1000, 2000, -3000];
      const position = [origin[0], origin[1], origin[2] - distance];
      scene.add(new Node({ mesh: quad(), material, position, scale: span * distance, rotation: euler(-15, 25, 0) }));
      const camera = new Camera({ position: origin, fov, near: 0.001, far: 10_000 });
      const frame = await renderer.render(scene, camera, { size, passes: DATA });
      let covered = 0;
      frame.depth.forEach((depth, i) => {
        if (frame.id[i] === 0) return assert.equal(depth, 0);
        const ray = [
          (i % size[0] + 0.5 - size[0] / 2) / focal,
          (size[1] / 2 - Math.floor(i / size[0]) - 0.5) / focal,
          -1,
        ];
        assertNear(
          depth / (-distance * normal[2] / dot(ray, normal)),
          1,
          1e-5,
          `${material.name} at ${distance}, span ${span}`,
        );
        covered++;
      });
      assert.ok(covered > 5000);
      assertNear(pixel(frame, 100, 75, "normal"), normal, 1e-3);
    }
  }
});

renderTest("normals are unit length, in the space that is named", async (renderer) => {
  const scene = plainScene();
  scene.add(new Node({ mesh: sphere({ radius: 0.9, segments: 128 }), material: white() }));
  const camera = new Camera({ height: 2, position: [5, 0, 0], target: [0, 0, 0] });
  const right = (48.5 - 32) / 32 / 0.9;
  const up = (32 - 20.5) / 32 / 0.9;
  const towards = Math.sqrt(1 - right * right - up * up);
  const expected = { world: [towards, up, -right], camera: [right, up, towards], opencv: [right, -up, -towards] };
  for (const [normalSpace, normal] of Object.entries(expected)) {
    const frame = await renderer.render(scene, camera, { passes: DATA, normalSpace });
    assertNear(pixel(frame, 48, 20, "normal"), normal, 2e-3, normalSpace);
    frame.id.forEach((id, i) => assertNear(Math.hypot(...frame.normal.subarray(3 * i, 3 * i + 3)), id ? 1 : 0, 1e-5));
  }
});

renderTest("ids count nodes and instances, and data is never blended though colour is", async (renderer) => {
  const scene = plainScene();
  const hidden = scene.add(new Node({ mesh: quad(), material: white(), visible: false }));
  const back = scene.add(
    new Node({ mesh: quad(), material: white(), position: [0, 0, -1], rotation: euler(0, 0, 20) }),
  );
  const instances = new Instances(
    3,
    (i) => ({ position: [0.6 * (i - 1), 0, 1], scale: 0.3, rotation: euler(0, 0, 30) }),
  );
  const front = scene.add(new Node({ mesh: quad(), material: white(), instances }));
  const frame = await renderer.render(scene, frontCamera(), { passes: ["color", ...DATA] });
  assert.deepEqual(frame.ids.map(({ id, count, node }) => [id, count, [hidden, back, front].indexOf(node)]), [
    [1, 1, 0],
    [2, 1, 1],
    [3, 3, 2],
  ]);
  assert.deepEqual([13, 32, 51].map((x) => pixel(frame, x, 32, "id")[0]), [3, 4, 5]);
  assert.deepEqual([...new Set(frame.id)].sort(), [0, 2, 3, 4, 5]);
  frame.id.forEach((id, i) => assertNear(frame.depth[i], [0, NaN, 6, 4, 4, 4][id], 1e-5));
  assert.ok(frame.color.some((value, i) => i % 4 === 3 && value % 255 !== 0));
});

renderTest("data comes from the pixel's centre, and a cut-out is a hole in every pass", async (renderer) => {
  for (const [edge, last] of [[40.45, 39], [40.55, 40]]) {
    const scene = plainScene();
    scene.add(new Node({ mesh: quad({ width: 2 }), material: white(), position: [edge / 32 - 2, 0, 0] }));
    const { id } = await renderer.render(scene, frontCamera(), { passes: ["id"] });
    assert.equal(id.subarray(32 * 64, 33 * 64).lastIndexOf(1), last);
  }
  const material = new Material(Unlit, { mode: "Cutout" });
  material.setTexture("_MainTex", Texture.fromPixels({ width: 2, height: 1, data: Uint8Array.of(255, 0, 255, 255) }), {
    filter: "nearest",
  });
  const scene = plainScene();
  scene.add(new Node({ mesh: quad(), material }));
  const frame = await renderer.render(scene, frontCamera(), { passes: DATA });
  assert.deepEqual(DATA.map((pass) => pixel(frame, 24, 32, pass)), [[0], [0, 0, 0], [0]]);
  assertNear(DATA.flatMap((pass) => pixel(frame, 40, 32, pass)), [5, 0, 0, 1, 1], 1e-5);
});

renderTest("an OpenCV camera, off-centre with fx ≠ fy, projects within 0.05 px", async (renderer) => {
  const a = 0.4;
  const b = -0.3;
  const ca = Math.cos(a);
  const sa = Math.sin(a);
  const cb = Math.cos(b);
  const sb = Math.sin(b);
  const K = [[310.5, 2, 71.25], [0, 283.75, 66.5], [0, 0, 1]];
  const R = [[ca, 0, sa], [sb * sa, cb, -sb * ca], [-cb * sa, sb, cb * ca]];
  const t = [0.1, -0.2, 4];
  const camera = Camera.fromOpenCV({ K, R, t });
  const size = [160, 120];
  const back = camera.toOpenCV(size);
  assertNear([back.K, back.R, back.t].flat(2), [K, R, t].flat(2), 1e-12);

  // Each pixel shows where in the world it lies, which K, R and t must take back to that pixel.
  const shader = new Shader({ surface: "void surface(inout Surface s) { s.color.rgb = s.position + 1.0; }" });
  const scene = plainScene();
  scene.add(new Node({ mesh: box(), material: new Material(shader) }));
  const frame = await renderer.render(scene, camera, { size, passes: ["light", "depth"], antialias: false });
  const seen = [...frame.depth.keys()].filter((i) => frame.depth[i] > 0);
  assert.ok(seen.length > 3000);
  for (const i of seen) {
    const world = [...frame.light.subarray(4 * i, 4 * i + 3)].map((value) => value - 1);
    const [u, v, z] = K.map((row) => dot(row, R.map((axis, j) => dot(axis, world) + t[j])));
    assertNear([u / z, v / z], [i % size[0], Math.floor(i / size[0])], 0.05);
    assertNear(frame.depth[i], z, 1e-4);
  }
  await assertFails(
    () => Camera.fromOpenCV({ K, R: R.map((row, i) => i ? row : row.map((v) => -v)), t }),
    "INVALID_ARGUMENT",
    /mirroring/,
  );
  await assertFails(
    () => Camera.fromOpenCV({ K: [[1, 0, 0], [0, 1, 0], [5, 5, 1]], R, t }),
    "INVALID_ARGUMENT",
    /row by row/,
  );
});

renderTest("pick gives the node, instance and place under a pixel", async (renderer) => {
  const scene = plainScene();
  const instances = new Instances(2, (i) => ({ position: [i - 0.5, 0, 0], scale: 0.8 }));
  const node = scene.add(new Node({ mesh: box(), material: white(), instances }));
  const hit = await renderer.pick(scene, frontCamera(), 48, 24);
  assert.deepEqual([hit.node, hit.instance], [node, 1]);
  assertNear([...hit.position, ...hit.normal, hit.depth], [16.5 / 32, 7.5 / 32, 0.4, 0, 0, 1, 4.6], 1e-5);
  assert.equal(await renderer.pick(scene, frontCamera(), 32, 2), undefined);

  const camera = new Camera({ position: [3, 4, 0.2], target: [0.5, 0.4, 0] });
  const top = await renderer.pick(scene, camera, 30, 33);
  assertNear([top.position[1], ...top.normal], [0.4, 0, 1, 0], 1e-5);
  await assertFails(renderer.pick(scene, camera, 64, 0), "INVALID_ARGUMENT", /not within 64x64/);
});

renderTest("every order of channels and type comes back, for any region and any width", async (renderer) => {
  const scene = plainScene({
    background: new Material(
      new Shader({
        fragment: "out vec4 c; void main() { c = vec4(floor(gl_FragCoord.xy) / 255.0, 0.3, 1.0); }",
      }),
    ),
  });
  const size = [37, 23];
  const region = { x: 3, y: 5, width: 13, height: 7 };
  for (const [type, scale, tolerance] of [["uint8", 255, 0.51], ["uint16", 65535, 0.51], ["float32", 1, 1e-6]]) {
    for (const channels of ["rgba", "rgb", "bgra", "bgr", "r"]) {
      const frame = await renderer.render(scene, frontCamera(), { size, region, channels, type });
      assert.deepEqual([frame.width, frame.height, frame.color.constructor.name.toLowerCase()], [
        13,
        7,
        `${type}array`,
      ]);
      const expected = Array.from({ length: 13 * 7 }, (_, i) => {
        const values = { r: (3 + i % 13) / 255, g: (22 - 5 - Math.floor(i / 13)) / 255, b: 0.3, a: 1 };
        return [...channels].map((channel) => scale * values[channel]);
      }).flat();
      assert.equal(frame.color.length, expected.length);
      assertNear(frame.color, expected, tolerance, `${channels} ${type}`);
    }
  }
  await assertFails(renderer.render(scene, frontCamera(), { size: [1e6, 1] }), "LIMIT_EXCEEDED", /limit is \d+ a side/);
});

renderTest("frames() keeps several in flight, yet runs no further ahead of a slow consumer", async (renderer) => {
  const scene = plainScene();
  const mesh = new Mesh({ positions: [-3, -3, 0, 3, -3, 0, 0, 3, 0] });
  const { material } = scene.add(new Node({ mesh, material: white() }));
  let started = 0;
  const update = ({ frame }) => {
    started++;
    material.setColor("_Color", `rgb(${frame} 0 0)`);
  };
  const kept = [];
  for await (const frame of renderer.frames(scene, frontCamera(), { update, fps: 10, time: 1 })) {
    await new Promise((resolve) => setTimeout(resolve, 5));
    assert.equal(started - kept.push(frame), 3);
    if (kept.length === 12) break;
  }
  kept.forEach((frame, i) => assert.deepEqual([frame.frame, frame.time, pixel(frame)[0]], [i, 1 + i / 10, i]));
});
