import { Document, NodeIO } from "@gltf-transform/core";
import { box, render } from "../../mod.ts";
import { assert, assertFails, assertNear, assertSamePicture, readPicture, tempFolder, test } from "../support/mod.ts";

/** A long bar, and a small cube that flies far out and back in one second. */
async function writeModel(folder) {
  const document = new Document();
  const buffer = document.createBuffer();
  const accessor = (type, array) => document.createAccessor("", buffer).setType(type).setArray(array);
  const { positions, indices } = box().data;
  const mesh = document.createMesh().addPrimitive(
    document.createPrimitive().setAttribute("POSITION", accessor("VEC3", positions)).setIndices(
      accessor("SCALAR", indices),
    ),
  );
  const bar = document.createNode("bar").setMesh(mesh).setScale([4, 0.5, 0.5]).setTranslation([10, 0, 0]);
  const cube = document.createNode("cube").setMesh(mesh).setTranslation([11, 1, 0]);
  document.createScene().addChild(bar).addChild(cube);
  const sampler = document.createAnimationSampler().setInput(accessor("SCALAR", Float32Array.of(0, 0.5, 1)))
    .setOutput(accessor("VEC3", Float32Array.of(11, 1, 0, 11, 6, 2, 11, 1, 0)));
  document.createAnimation("hop").addSampler(sampler).addChannel(
    document.createAnimationChannel().setSampler(sampler).setTargetNode(cube).setTargetPath("translation"),
  );
  return folder.write("toy.glb", await new NodeIO().writeBinary(document));
}

const run = async (job) => (await render({ size: [80, 60], ...job })).results[0].outputs;
const readJson = (path) => JSON.parse(Deno.readTextFileSync(path));
const eyeOf = ({ cameraToWorld }) => cameraToWorld.slice(0, 3).map((row) => row[3]);

/** Every frame keeps clear of the edges, and some frame comes near one. */
function assertFramed({ frames, size: [width, height] }) {
  const gaps = frames.flatMap(({ boxes }) =>
    boxes.flatMap(({ box: [x, y, w, h] }) => [x, y, width - x - w, height - y - h])
  );
  assert.ok(Math.min(...gaps) >= 2 && Math.min(...gaps) <= 9, `the least gap is ${Math.min(...gaps)} px`);
}

function readNpy(path, type) {
  const bytes = Deno.readFileSync(path);
  return new type(bytes.buffer, 10 + bytes[8] + 256 * bytes[9]);
}

test("a turntable is exactly N frames of one seamless turn about the target, from --eye if given", async () => {
  using folder = tempFolder();
  const job = {
    input: await writeModel(folder),
    output: folder.path("{frame}.png"),
    turntable: true,
    frames: 8,
    metadata: true,
  };
  const outputs = await run({ ...job, eye: [10, 3, 9], target: [10, 1, 1] });
  assert.equal(outputs.length, 9);
  readJson(outputs.at(-1)).frames.forEach((frame, i) => {
    assertNear(eyeOf(frame), [10 + 8 * Math.sin(i * Math.PI / 4), 3, 1 + 8 * Math.cos(i * Math.PI / 4)], 1e-9);
  });
  assertFramed(readJson((await run({ ...job, frames: 24 })).at(-1)));
  await assertFails(run({ ...job, output: folder.path("one.png") }), "INVALID_ARGUMENT", /\{frame\}/);
});

test("an animation runs for its length, framed for the whole motion, and each frame is pure", async () => {
  using folder = tempFolder();
  const job = { input: await writeModel(folder), fps: 10, shadow: true, metadata: true };
  const whole = await run({ ...job, output: folder.path("a/{frame}.png") });
  assert.equal(whole.length, 11);
  const again = await run({ ...job, output: folder.path("b/{frame}.png") });
  whole.forEach((path, i) => assert.deepEqual(Deno.readFileSync(path), Deno.readFileSync(again[i])));
  const [alone, part] = await run({ ...job, output: folder.path("c/{frame}.png"), range: [7, 7] });
  assert.deepEqual([alone, part], [folder.path("c/0007.png"), folder.path("c/toy.frames.7-7.json")]);
  assertSamePicture(await readPicture(alone), await readPicture(whole[7]));
  assert.notDeepEqual(Deno.readFileSync(whole[5]), Deno.readFileSync(whole[0]));
  assertFramed(readJson((await run({ ...job, shadow: false, output: folder.path("d/{frame}.png") })).at(-1)));
});

test("views spread around the model by their seed, with metadata that matches the passes", async () => {
  using folder = tempFolder();
  const job = {
    input: await writeModel(folder),
    output: folder.path("{name}/{pass}/{frame}.npy"),
    views: 12,
    seed: 5,
    pass: ["depth", "id"],
  };
  const path = (await run(job)).at(-1);
  assert.equal(path, folder.path("toy/toy.frames.json"));
  const metadata = readJson(path);
  assert.deepEqual([metadata.version, metadata.ids], [1, [{ id: 1, count: 1, name: "bar" }, {
    id: 2,
    count: 1,
    name: "cube",
  }]]);
  const eyes = metadata.frames.map((frame) => eyeOf(frame).map((value, axis) => value - [10, 0.625, 0][axis]));
  assert.ok(
    Math.hypot(...eyes.reduce((sum, eye) => sum.map((value, axis) => value + eye[axis] / 12), [0, 0, 0])) <
      0.15 * Math.hypot(...eyes[0]),
  );

  for (const { files, K, cameraToWorld, boxes } of metadata.frames) {
    const ids = readNpy(folder.path("toy", files.id), Uint32Array);
    const depths = readNpy(folder.path("toy", files.depth), Float32Array);
    for (const { id, box, pixels } of boxes) {
      const places = [...ids.keys()].filter((i) => ids[i] === id);
      const xs = places.map((i) => i % 80);
      const ys = places.map((i) => Math.floor(i / 80));
      assert.deepEqual([box, pixels], [[
        Math.min(...xs),
        ys[0],
        Math.max(...xs) - Math.min(...xs) + 1,
        ys.at(-1) - ys[0] + 1,
      ], places.length]);
      if (id !== 2) continue;
      // Each pixel of the cube, taken back into the world, lies on its surface.
      places.forEach((i, n) => {
        const point = [(xs[n] - K[0][2]) / K[0][0] * depths[i], (ys[n] - K[1][2]) / K[1][1] * depths[i], depths[i], 1];
        const offsets = [11, 1, 0].map((centre, row) =>
          Math.abs(point.reduce((sum, value, j) => sum + value * cameraToWorld[row][j], 0) - centre)
        );
        assertNear(Math.max(...offsets), 0.5, 1e-3);
      });
    }
  }

  const replayed = await run({
    input: job.input,
    output: folder.path("again/{frame}.npy"),
    cameras: path,
    pass: ["depth"],
    size: undefined,
  });
  assertNear(readNpy(replayed[3], Float32Array), readNpy(folder.path("toy/depth/0003.npy"), Float32Array), 1e-4);
  assert.notDeepEqual(readJson((await run({ ...job, seed: 6 })).at(-1)).frames[0].R, metadata.frames[0].R);
  assert.deepEqual(readJson((await run(job)).at(-1)), metadata);
});

test("recorded cameras show the same view at another size, in perspective or not", async () => {
  using folder = tempFolder();
  const input = await writeModel(folder);
  for (const orthographic of [false, true]) {
    const job = { input, pass: ["depth"], orthographic, views: 1 };
    const [, cameras] = await run({ ...job, size: [24, 16], output: folder.path("small/{frame}.npy") });
    const [direct] = await run({ ...job, size: [72, 48], output: folder.path("direct/{frame}.npy") });
    const again = { input, cameras, pass: ["depth"], size: [72, 48], output: folder.path("again/{frame}.npy") };
    assertNear(readNpy((await run(again))[0], Float32Array), readNpy(direct, Float32Array), 1e-4);
  }
});

test("runs that share a folder keep their own metadata, and none replaces the cameras that it was given", async () => {
  using folder = tempFolder();
  const input = await writeModel(folder);
  const metadataOf = async (output, job) => (await run({ input, output: folder.path(output), ...job })).at(-1);
  const train = await metadataOf("train_{frame}.png", { views: 3, time: 0.5 });
  assert.equal(train, folder.path("toy.train.frames.json"));
  assert.equal(await metadataOf("{pass}/{name}-val.{frame}.png", { views: 1 }), folder.path("toy.val.frames.json"));
  assert.deepEqual(readJson(train).frames.map(({ time }) => time), [0.5, 0.5, 0.5]);
  await assertFails(metadataOf("train_{frame}.npy", { cameras: train }), "INVALID_ARGUMENT", /replace the input/);
  await assertFails(metadataOf("{frame}.png", { frames: 4, range: [4, 9] }), "INVALID_INPUT", /the last is 3/);
});

test("a shader becomes a video, and a model that cannot move is refused as one", async () => {
  using folder = tempFolder();
  const shader = folder.write("fade.frag", "void mainImage(out vec4 c, in vec2 p) { c = vec4(iTime / 5.0); }");
  const [video] = await run({ input: shader, output: folder.path("fade.mp4"), fps: 4 });
  const args = ["-v", "error", "-i", video, "-vf", "scale=1:1", "-pix_fmt", "gray", "-f", "rawvideo", "-"];
  const { stdout } = await new Deno.Command("ffmpeg", { args }).output();
  assert.equal(stdout.length, 20);
  assertNear(stdout, Array.from({ length: 20 }, (_, i) => 255 * i / 20), 3);
  const still = folder.write("still.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
  await assertFails(run({ input: still, output: folder.path("still.mp4") }), "INVALID_INPUT", /`turntable`/);
});
