import { readNpy } from "../../plugin.ts";
import { assert, assertNear, longTest, pixel, readPicture, tempFolder, test } from "../support/mod.ts";
import { filesOf, run, scene } from "./support.ts";

/** An OBJ that is turned about Y from some pairs of a radius and a height. */
function turned(profile, spokes = 12) {
  const vertices = profile.flatMap(([radius, y]) =>
    Array.from({ length: spokes }, (_, at) => 2 * Math.PI * at / spokes).map((a) =>
      `v ${radius * Math.cos(a)} ${y} ${radius * Math.sin(a)}`
    )
  );
  const faces = vertices.slice(spokes).map((_, at) => {
    const next = at - at % spokes + (at + 1) % spokes;
    return `f ${[at, at + spokes, next + spokes, next].map((index) => index + 1).join(" ")}`;
  });
  return [...vertices, ...faces].join("\n");
}

function scatterIn(folder, fields, look) {
  folder.write("models/bead.obj", turned([[0, -0.02], [0.02, -0.01], [0.02, 0.01], [0, 0.02]], 6));
  folder.write("tub.obj", turned([[0, 0], [0.15, 0], [0.2, 0.15], [0.19, 0.15], [0.14, 0.01], [0, 0.01]]));
  return folder.write("scene.json", JSON.stringify(scene([{ type: "scatter", from: "models", ...fields }], look)));
}

test("a throw is a parabola with its velocities, a clip's last flow is its own, and a frame is the same alone", async () => {
  using folder = tempFolder();
  const motion = { type: "throw", seconds: 0.1, height: 0.5, speed: 2, spin: 0 };
  const job = {
    input: scatterIn(folder, { count: 1, motion, camera: { elevation: 5, distance: 1.5 } }),
    frames: 6,
    size: 96,
    pass: ["flow"],
  };
  const whole = await filesOf(job);
  const { frames } = whole.metadata;
  assert.deepEqual(frames.map(({ episode }) => episode), [0, 0, 0, 1, 1, 1]);
  for (const [at, { motion: [{ position, velocity: [x, y, z] }] }] of frames.entries()) {
    const time = at % 3 / 30;
    const [start] = frames[at - at % 3].motion;
    assertNear([Math.hypot(x, z), y], [2, -9.81 * time], 1e-4);
    assertNear(position, start.position.map((from, axis) => from + time * [x, y / 2, z][axis]), 1e-3);
  }
  const { K, R, t, motion: [{ position, velocity }] } = frames[2];
  const project = (point) => {
    const [x, y, z] = R.map((row, axis) => row.reduce((sum, value, i) => sum + value * point[i], t[axis]));
    return [K[0][0] * x / z + K[0][2], K[1][1] * y / z + K[1][2]];
  };
  const [now, next] = [position, position.map((from, axis) => from + velocity[axis] / 30 - (axis === 1) * 9.81 / 1800)]
    .map(project);
  const at = 2 * (96 * Math.round(now[1]) + Math.round(now[0]));
  assertNear([...readNpy(whole["flow/0002.npy"]).data.subarray(at, at + 2)], [next[0] - now[0], next[1] - now[1]], 0.3);
  const alone = await filesOf({ ...job, range: [4, 4] });
  assert.deepEqual([alone["flow/0004.npy"], alone.metadata.frames[0]], [whole["flow/0004.npy"], frames[4]]);
});

test("a tub holds what is dropped into it, and both eyes see one pile", async () => {
  using folder = tempFolder();
  const distractors = { from: "tub.obj", count: 1, size: "own", orientation: "upright" };
  const input = scatterIn(folder, { count: 4, area: 0.1, distractors, camera: { elevation: 80 } });
  const { metadata: { frames } } = await filesOf({ input, size: 48, stereo: 0.001, pass: ["object"] });
  const heights = frames.map(({ objects, cameraToWorld: [, row] }) =>
    objects.map(({ t }) => t.reduce((sum, value, i) => sum + value * row[i], row[3]))
  );
  assert.equal(heights[0].length, 4);
  assert.ok(heights[0].every((height) => height > 0.02 && height < 0.06), `${heights[0]}`);
  assertNear(heights[0], heights[1], 1e-9);
});

longTest(
  "a scatter's floor reaches the horizon, and is exposed alike under a dim panorama and a glaring one",
  async () => {
    using folder = tempFolder();
    const input = scatterIn(folder, {
      count: 1,
      floorMaterial: { color: "gray" },
      camera: { elevation: 5, roll: 0, jitter: 0, distance: 0.5 },
    });
    const colors = await Array.fromAsync([120, 140], async (exponent) => {
      const pixels = Array.from({ length: 8 }, () => [128, 128, 128, exponent]).flat();
      const env = folder.write(
        `${exponent}.hdr`,
        Uint8Array.of(...new TextEncoder().encode("#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 2 +X 4\n"), ...pixels),
      );
      const picture = await readPicture((await run({ input, env, size: 60, format: "png" })).bytes);
      // The horizon lies 5 degrees up, which is 10 pixels.
      assert.deepEqual([pixel(picture, 3, 19)[3], pixel(picture, 3, 21)[3]], [0, 255]);
      return pixel(picture, 3, 55);
    });
    assertNear(colors[0], colors[1], 1);
    assert.ok(colors[0][1] > 70 && colors[0][1] < 160, `${colors[0]}`);
  },
);
