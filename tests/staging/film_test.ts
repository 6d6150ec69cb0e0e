import * as fc from "fast-check";
import { readNpy } from "../../plugin.ts";
import { PerScene } from "../../src/plugin/per_scene.ts";
import { GltfBuilder, unlit } from "../support/gltf.ts";
import {
  assert,
  assertFails,
  assertNear,
  assertSamePicture,
  longTest,
  pixel,
  readPicture,
  tempFolder,
  test,
} from "../support/mod.ts";
import { click, firstClick, frameTimes, RATE, soundOf, writeSound } from "./film_support.ts";
import { run, scene } from "./support.ts";

const flat = (color, more) => ({ type: "box", shader: "Unlit", material: { color, toneMapped: false }, ...more });
/** Camera a sees red, and camera b blue. */
const SET = [
  flat("red", { name: "red" }),
  flat("blue", { name: "blue", position: [10, 0, 0] }),
  { type: "camera", name: "a", position: [0, 0, 3] },
  { type: "camera", name: "b", position: [10, 0, 3] },
];

async function filesOf(job, format = "png") {
  using folder = tempFolder();
  const { results } = await run({ size: 24, fps: 10, ...job, output: folder.path(`{frame}.{pass}.${format}`) });
  const names = results[0].outputs.filter((name) => name.endsWith(format));
  return names.map((name) => Deno.readFileSync(name));
}
const framesOf = async (job) => await Promise.all((await filesOf(job)).map(readPicture));
const middles = async (job) => (await framesOf(job)).map((frame) => pixel(frame));

test("a cut falls on its frame, and neither blur nor flow crosses it", async () => {
  const cuts = [[0, "a"], [0.3, "b"]];
  const [red, blue] = [[255, 0, 0, 255], [0, 0, 255, 255]];
  assert.deepEqual(await middles({ input: scene(SET, { cuts, duration: 0.5 }) }), [red, red, red, blue, blue]);
  assert.equal((await filesOf({ input: scene(SET, { cuts }), size: 2, range: [32, 99] })).length, 1);

  // The blue box jumps into view on the cut.
  const jumping = SET.with(1, flat("blue", { position: { keys: [[0.3, [10, 9, 0]], [0.3, [10, 0, 0]]] } }));
  const input = scene(jumping, { cuts, duration: 0.5 });
  const blurred = await middles({ input, shutter: 1, range: [2, 3], tonemap: "none", size: 8 });
  assert.deepEqual(blurred, [red, blue]);
  for (const bytes of await filesOf({ input, pass: ["flow", "back-flow"] }, "npy")) {
    assert.ok(readNpy(bytes).data.every((value) => Math.abs(value) < 1e-3));
  }
});

test("a shot fades into the next or through a colour, and data shows the new one", async () => {
  const crossing = scene(SET, { duration: 0.6, cuts: [[0, "a"], [0.1, { camera: "b", fade: 0.4 }]] });
  const shares = (await middles({ input: crossing })).map(([red, , blue]) => [red, blue]);
  assertNear(shares.flat(), [255, 0, 255, 0, 191, 64, 128, 128, 64, 191, 0, 255]);
  const [ids] = await filesOf({ input: crossing, pass: ["id"], range: [2, 2] }, "npy");
  assert.equal(readNpy(ids).data[24 * 12 + 12], 2);

  // Alpha fades with the colour, which stays pure.
  const leaving = scene(SET, { duration: 0.4, cuts: [[0, "a"], [0.1, { camera: "a", hide: ["red"], fade: 0.2 }]] });
  assertNear((await middles({ input: leaving, range: [2, 2] }))[0], [255, 0, 0, 128]);

  const cuts = [[0, { camera: "a", fade: 0.2 }], [0.4, { camera: "b", fade: 0.4, through: "lime" }], [1, {
    fade: 0.3,
    through: "white",
  }]];
  const dipped = await middles({ input: scene(SET, { duration: 1, cuts }) });
  const expected = [[0, 0, 0], [128, 0, 0], [255, 0, 0], [128, 128, 0], [0, 255, 0], [0, 128, 128], [0, 0, 255], [
    0,
    0,
    255,
  ]];
  assertNear(dipped.flatMap((color) => color.slice(0, 3)), [...expected, [128, 128, 255], [255, 255, 255]].flat());
});

longTest("each shot has its own look, lights and edits, and equals a still of the same", async () => {
  const objects = [{ type: "sphere", name: "ball" }, { type: "cone", name: "hat", position: [0, 1, 0] }];
  const lamp = { type: "light", kind: "point", position: [1, 1, 2], intensity: 9 };
  const look = { env: "dramatic", background: "navy", shadow: true, azimuth: 100 };
  const cuts = [[0.1, { ...look, set: { "ball.color": "gold" }, hide: ["hat"], objects: [lamp] }], [0.2, {}]];
  const frames = await framesOf({ input: scene(objects, { cuts, duration: 0.3 }), size: 48 });
  const [plain] = await framesOf({ input: scene(objects), size: 48 });
  const [dressed] = await framesOf({
    input: scene([...objects, lamp]),
    size: 48,
    ...look,
    set: ["ball.color=gold"],
    hide: ["hat"],
  });
  [plain, dressed, plain].forEach((expected, index) => assertSamePicture(frames[index], expected));
});

test("a product's variant changes at a cut or a key, and one that lacks it keeps its look", async () => {
  const gltf = new GltfBuilder();
  const mappings = [{ material: gltf.add("materials", unlit([0, 1, 0, 1])), variants: [0] }];
  gltf.quad(unlit([1, 0, 0, 1]), { primitive: { extensions: { KHR_materials_variants: { mappings } } } });
  gltf.json.extensions = { KHR_materials_variants: { variants: [{ name: "green" }] } };
  const input = gltf.glb();
  const stages = [
    scene([{ type: "input" }], { duration: 0.2, cuts: [[0.1, { variant: "green" }]] }),
    scene([{ type: "input", variant: { keys: [[0, "none such"], [0.1, 0]] } }], { duration: 0.2 }),
  ];
  for (const stage of stages) {
    const colors = await middles({ input, stage, tonemap: "none" });
    assertNear(colors.flat(), [255, 0, 0, 255, 0, 255, 0, 255]);
  }
  const { results } = await run({ input: scene([flat("red")]), stage: stages[0], time: 0.1, format: "png", size: 8 });
  assert.match(results[0].warnings[0], /it has no variant "green"/);
});

/** The cameras of a move, from its metadata, with what its frames show. */
async function filmed(objects, job) {
  using folder = tempFolder();
  const output = folder.path("{frame}.npy");
  await run({ input: scene(objects, { duration: 1.1 }), fps: 10, pass: ["depth"], metadata: true, output, ...job });
  const { frames } = JSON.parse(
    Deno.readTextFileSync(folder.path(folder.list().find((name) => name.endsWith(".json")))),
  );
  const eyes = frames.map(({ R, t }) =>
    [0, 1, 2].map((axis) => -R.reduce((sum, row, at) => sum + row[axis] * t[at], 0))
  );
  const depths = frames.map((_, frame) =>
    readNpy(Deno.readFileSync(folder.path(`${String(frame).padStart(4, "0")}.npy`))).data
  );
  return { eyes, depths };
}

/** Left, top, right and bottom, in fractions of the frame. */
function extentOf(depth, [width, height]) {
  const covered = [...depth.keys()].filter((at) => depth[at] > 0);
  const [xs, ys] = [covered.map((at) => at % width), covered.map((at) => Math.floor(at / width))];
  return [
    Math.min(...xs) / width,
    Math.min(...ys) / height,
    (Math.max(...xs) + 1) / width,
    (Math.max(...ys) + 1) / height,
  ];
}

longTest("every move starts and stops gently, stays outside any subject, and frames it in any shape", async () => {
  const side = fc.constantFrom(0.01, 1, 30);
  const cases = await fc.sample(fc.tuple(side, side, side, fc.constantFrom([64, 36], [36, 64])), {
    seed: 7,
    numRuns: 6,
  });
  for (const [index, move] of ["orbit", "push-in", "pull-back", "crane", "reveal", "fly"].entries()) {
    const [width, height, depth, size] = cases[index];
    const least = Math.max(width, height, depth) / 12;
    const sides = [width, height, depth].map((each) => Math.max(each, least));
    const { eyes, depths } = await filmed([{ type: "box", scale: sides }], { move, size, moveSpan: [0, 1] });
    const steps = eyes.slice(1).map((eye, at) => Math.hypot(...eye.map((value, axis) => value - eyes[at][axis])));
    assert.ok(Math.max(steps[0], steps.at(-1)) < Math.max(...steps) / 3, `${move}: ${steps}`);
    for (const eye of eyes) assert.ok(Math.hypot(...eye) > Math.hypot(...sides) / 2, move);
    const whole = move === "reveal" ? depths.slice(-1) : move === "fly" ? depths.slice(0, 1) : depths;
    const gaps = whole.map((each) => extentOf(each, size)).map(([left, top, right, bottom]) =>
      Math.min(left, top, 1 - right, 1 - bottom)
    );
    assertNear(Math.min(...gaps), 0.06, 0.04, move);
  }
});

test("a fly ends on its part from outside the rest, and frameArea leaves room", async () => {
  const objects = [{ type: "box", scale: 4 }, { type: "sphere", name: "knob", radius: 0.1, position: [-2.1, 0, 0] }];
  const { eyes, depths } = await filmed(objects, { move: "fly", target: "knob", size: 32, moveSpan: [0, 1] });
  for (const eye of eyes) assert.ok(Math.max(...eye.map(Math.abs)) > 2.2);
  const toKnob = Math.hypot(eyes.at(-1)[0] + 2.1, eyes.at(-1)[1], eyes.at(-1)[2]);
  assertNear([depths.at(-1)[16 * 32 + 16], depths.at(-1)[16 * 32 + 6]], [toKnob - 0.1, toKnob - 0.07], 0.03);

  const size = [90, 60];
  const left = await filmed([{ type: "sphere" }], { frameArea: [0.1, 0.1, 0.5, 0.7], size, frames: 1 });
  assertNear(extentOf(left.depths[0], size), [0.1, 0.1, 0.5, 0.7], 0.025);
});

longTest("focus follows a node", async () => {
  const position = { keys: [[0, [0, 0, -1]], [0.1, [0, 0, -4]]] };
  const input = scene([flat("white", { name: "card", depth: 1e-4, scale: 0.2, position }), { type: "camera" }]);
  const job = { input, camera: 0, fStop: 0.2, frames: 2, size: 32 };
  const followed = await framesOf({ ...job, focus: "card" });
  const [near, far] = [await framesOf({ ...job, focus: 1 }), await framesOf({ ...job, focus: 4 })];
  assertSamePicture(followed[0], near[0]);
  assertSamePicture(followed[1], far[1]);
  assert.notDeepEqual(near[1].color, far[1].color);
});

test("a click is heard at its time in every format, and the sound is as long as the film", async () => {
  using folder = tempFolder();
  const audio = writeSound(folder.path("it's a click.flac"), click(0.75), 3);
  for (const format of ["mp4", "webm", "mov"]) {
    const output = folder.path(`film.${format}`);
    await run({ input: scene(SET, { duration: 1.5 }), size: 16, fps: 10, range: [2, 14], audio, output });
    assertNear(firstClick(output), 0.55, 0.002, format);
    assertNear(soundOf(output).length / RATE, 1.3, 0.03, format);
    assert.equal(frameTimes(output).length, 13);
  }
});

test("tracks are mixed with their starts, volumes and fades, and a format without sound refuses them", async () => {
  using folder = tempFolder();
  writeSound(folder.path("level.wav"), "0.5", 0.5);
  const audio = [
    { file: "level.wav", start: 0.2, volume: 0.5 },
    { file: "level.wav", start: 0.5, end: 1.9, loop: true, fadeIn: 0.4, fadeOut: 0.2 },
  ];
  const job = {
    input: folder.write("film.json", JSON.stringify(scene(SET, { duration: 2, audio }))),
    size: 16,
    fps: 4,
  };
  await run({ ...job, output: folder.path("film.mov") });
  const sound = soundOf(folder.path("film.mov"));
  const levels = [0.1, 0.3, 0.6, 0.8, 1.3, 1.8, 1.95].map((time) => sound[Math.round(time * RATE)]);
  assertNear(levels, [0, 0.25, 0.375, 0.375, 0.5, 0.25, 0], 0.005);
  assert.equal(sound.length, 2 * RATE);

  await assertFails(run({ ...job, format: "gif" }), "INVALID_ARGUMENT", /\.gif holds no sound.*`mute`/);
  await assertFails(
    run({ ...job, format: "png", audio: folder.path("level.wav") }),
    "INVALID_ARGUMENT",
    /\.png holds no/,
  );
  await assertFails(
    run({ ...job, format: "mp4", audio: job.input }),
    "INVALID_INPUT",
    /"film.json" is no sound's file/,
  );
  // A job takes each form that a scene does.
  const file = folder.path("level.wav");
  for (const audio of [{ file, fadeOut: 1 }, [file, { file }]]) {
    await assertFails(run({ ...job, format: "gif", audio }), "INVALID_ARGUMENT", /\.gif holds no sound/);
  }
  const late = await run({ ...job, format: "mov", audio: { file, start: 5 } });
  assert.match(late.results[0].warnings.join(), /"level.wav": it starts at 5 s, and the film ends at 2/);
  await run({ ...job, format: "gif", mute: true });
  await run({ ...job, format: "png" });
});

test("a draft is small, and a contact sheet has each shot's frames", async () => {
  const input = scene(SET, { duration: 2, cuts: [[0, "a"], [1, "b"]], size: [1920, 1080], engine: "path" });
  const draft = await readPicture((await run({ input, draft: true, time: 1.5, format: "png" })).bytes);
  assert.deepEqual([draft.width, draft.height, ...pixel(draft)], [480, 270, 0, 0, 255, 255]);

  const sheet = await readPicture((await run({ input, size: 100, engine: "raster", format: "sheet.png" })).bytes);
  assert.deepEqual([sheet.width, sheet.height], [324, 218]);
  const cells = [0, 1].flatMap((row) => [0, 1, 2].map((column) => pixel(sheet, 56 + 106 * column, 56 + 106 * row)[0]));
  assert.deepEqual(cells, [255, 255, 255, 0, 0, 0]);
});

test("a wrong cut, key or font is refused with its place", async () => {
  const text = { type: "text", text: "x" };
  const faults = [
    [{ cuts: [[0, "a"], [1, "c"]] }, /"cuts.1": there is no camera "c"/],
    [{ cuts: [[1, "a"], [1, "b"]] }, /"cuts.1": it must come after/],
    [{ cuts: [[3, "a"]], duration: 2 }, /"cuts.0": it comes at 3 s/],
    [{ cuts: [[0, { move: "orbet" }]] }, /"cuts.0": .*Did you mean "orbit"/],
    [{ cuts: [[0, { fde: 1 }]] }, /"cuts.0": .*"fde".*Did you mean "fade"/],
    [{ cuts: [[0, { camera: "a", move: "orbit" }]] }, /"cuts.0": .*"move" cannot be used with "camera"/],
    [{ cuts: [[0, { size: 9 }]] }, /"cuts.0.size"/],
    [{ cuts: [[0, { through: "blak" }]] }, /"cuts.0.1.through"/],
    [{ cuts: [[0, "a"], [1, { fade: 2 }], [2, "b"]] }, /"cuts.1": its fades take 2 s/],
    [{ cuts: [[0, { hide: ["green"] }]] }, /"cuts.0": there is no node "green"/],
    [
      { overlays: [{ ...text, opacity: { keys: [[1, 0], [0, 1]] } }] },
      /"overlays.0.opacity.keys": its times must ascend/,
    ],
    [{ overlays: [text, { ...text, color: { keys: [[0, "red"], [9, "redd"]] } }] }, /"overlays.1.color.keys.1.1"/],
    [{ overlays: [{ ...text, font: new Uint8Array(99) }] }, /"overlays.0": .* is no TTF/],
    [{ overlays: [{ type: "callout", node: "rod" }] }, /"overlays.0": there is no node "rod"/],
  ];
  for (const [fields, message] of faults) {
    await assert.rejects(run({ input: scene(SET, fields), size: 8, format: "png" }), message);
  }
});

test("scenes that take turns each keep what a pass made, and a still's goes at once", async () => {
  const alive = new Set();
  let made = 0;
  const kept = new PerScene(() => {
    const value = { [Symbol.dispose]: () => alive.delete(value) };
    made++;
    alive.add(value);
    return value;
  });
  for (let scene = 0; scene < 50; scene++) kept.of({ scene });
  assert.equal(alive.size, 1);
  for (let frame = 0; frame < 90; frame++) kept.of({ scene: 100 + frame % 3 });
  assert.deepEqual([alive.size, made], [3, 56]);

  // Three shots of one job are drawn at once, each with its shutter open.
  using folder = tempFolder();
  const output = folder.path("{size}.png");
  await run({ input: scene([flat("red")]), size: [[4, 4], [5, 5], [6, 6]], shutter: 0.5, output });
  assert.equal(folder.list().length, 3);
});
