import { existsSync } from "node:fs";
import sharp from "sharp";
import { readTable } from "../../plugin.ts";
import { coverageOf } from "../../plugins/staging/scene/overlays/draw/coverage.ts";
import {
  assert,
  assertFails,
  assertNear,
  assertSamePicture,
  pixel,
  readPicture,
  tempFolder,
  test,
} from "../support/mod.ts";
import { run, scene } from "./support.ts";

const DEJAVU = "/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf";
const SPECK = { type: "box", scale: 1e-3, position: [0, 0, 9] };
const CAMERA = { type: "camera", position: [0, 0, 5] };
const bytesOf = (text) => new TextEncoder().encode(text);

async function draw(overlays, job = {}, objects = [SPECK]) {
  const input = scene([...objects, CAMERA], { overlays, camera: 0 });
  const { bytes, results } = await run({ input, size: [320, 180], format: "png", ...job });
  return { ...await readPicture(bytes), warnings: results[0].warnings.filter((each) => !/is empty/.test(each)) };
}

/** The left, top, right and bottom of what is not transparent. */
function inkOf({ color, width }) {
  const box = [Infinity, Infinity, 0, 0];
  for (let at = 0; at < color.length / 4; at++) {
    const [x, y] = [at % width, Math.floor(at / width)];
    if (color[4 * at + 3] > 127) {
      box.splice(0, 4, Math.min(box[0], x), Math.min(box[1], y), Math.max(box[2], x + 1), y + 1);
    }
  }
  return box;
}

const countOf = ({ color }, rgba) =>
  new Uint32Array(color.buffer).filter((each) => each === new Uint32Array(Uint8Array.from(rgba).buffer)[0]).length;

test("a title has its exact colour whatever the look, the lens or the tiles, and enters no other pass", async () => {
  const title = [{ type: "text", text: "HELLO", color: "#1e90ff", size: 0.4 }];
  const ball = [{ type: "sphere" }];
  const plain = await draw(title);
  const solid = countOf(plain, [30, 144, 255, 255]);
  assert.ok(solid > 2500);
  assert.ok(plain.color.every((value, at) => at % 4 !== 2 || value === 255 || plain.color[at + 1] === 0));
  for (
    const job of [{ background: "black" }, { exposure: 9, bloom: true, tonemap: "aces" }, { lens: "fisheye" }, {
      tile: 48,
    }]
  ) {
    assertNear(countOf(await draw(title, job, ball), [30, 144, 255, 255]), solid, 0.01 * solid, JSON.stringify(job));
  }
  assertSamePicture(await draw(title, { tile: 48 }), plain, 0.001);
  for (const pass of ["depth", "id", "albedo", "light"]) {
    const [marked, bare] = await Array.fromAsync(
      [title, []],
      (overlays) => run({ input: scene(ball, { overlays }), size: 32, pass: [pass], format: "npy" }),
    );
    assert.deepEqual(marked.bytes, bare.bytes, pass);
  }
});

test("anchors and fractions serve any shape of frame, and keys move and fade", async () => {
  const square = { type: "rectangle", size: 0.2, color: "red" };
  assert.deepEqual(inkOf(await draw([{ ...square, anchor: "bottom-right" }], { size: [200, 100] })), [
    174,
    74,
    194,
    94,
  ]);
  assert.deepEqual(inkOf(await draw([{ ...square, anchor: "bottom-right" }], { size: [100, 200] })), [
    74,
    174,
    94,
    194,
  ]);
  const position = { keys: [[0, [0, 0]], [2, [1, 1]]] };
  const keyed = [{ ...square, position, offset: [0.1, 0], opacity: { keys: [[0, 1], [2, 0.6]] }, start: 0.25, end: 3 }];
  const moved = await draw(keyed, { size: [200, 100], time: 1 });
  assert.deepEqual([...inkOf(moved), ...pixel(moved, 110, 50)], [100, 40, 120, 60, 255, 0, 0, 204]);
  for (const time of [0.2, 3]) {
    assert.equal(pixel(await draw(keyed, { time }), time < 1 ? 50 : 319, time < 1 ? 18 : 179)[3], 0);
  }

  const area = ({ color }) => color.reduce((sum, value, at) => at % 4 === 3 ? sum + value / 255 : sum, 0);
  const ring = await draw([{ type: "ellipse", size: 0.8, stroke: 0.1 }], { size: 100 });
  assertNear(area(ring), Math.PI * (40 ** 2 - 30 ** 2), 5);
  const line = await draw([{ type: "line", from: [0.2, 0.1], to: [0.5, 0.5], stroke: 0.04 }], { size: 100 });
  assertNear(area(line), 50 * 4 + Math.PI * 4, 2);
});

test("coverage is the exact area, also where an outline leaves the picture", () => {
  const corners = [[-3, 0.5], [7.25, 0.5], [7.25, 10.75]];
  const curves = corners.flatMap((to, at) => [corners.at(at - 1), corners.at(at - 1), to, to].flat());
  const sum = coverageOf(curves, 6, 20).reduce((total, byte) => total + byte / 255, 0);
  assertNear(sum, 6 * (3 + 9) / 2, 0.02);
});

test("text is as sharp when large, wraps within the frame, and stays text", async () => {
  for (const side of [200, 2000]) {
    const frame = await draw([{ type: "text", text: "I", size: 0.8 }], { size: side });
    const alphas = Array.from({ length: side }, (_, x) => pixel(frame, x)[3]);
    assert.ok(alphas.filter((alpha) => alpha > 0 && alpha < 255).length <= 2 && alphas.includes(255));
  }
  const long = [{ type: "text", text: "A long title that cannot stay on one line", size: 0.1 }];
  const [wide, tall] = [inkOf(await draw(long, { size: [640, 180] })), inkOf(await draw(long, { size: [180, 320] }))];
  assert.ok(wide[3] - wide[1] < 22 && tall[3] - tall[1] > 50 && tall[0] >= 10 && tall[2] <= 170, `${wide} ${tall}`);

  for (const text of ["<b>&amp;</b>", "logo.png", "a.npy", "%s $(id) \\n", '{ "keys": 1 }']) {
    const frame = await draw([{ type: "text", text }]);
    assert.deepEqual(frame.warnings, []);
    assert.ok(inkOf(frame)[2] - inkOf(frame)[0] > 4 * text.length, text);
  }
  const { warnings } = await draw([{ type: "text", text: "a 日" }]);
  assert.match(warnings[0], /no glyph for "日" \(U\+65E5\) in "Inter"/);
});

test("scripts are shaped and ordered", async () => {
  const set = (text) => draw([{ type: "text", text, size: 0.3, color: "black" }], { font: DEJAVU });
  // Unicode has the joined forms as characters too, and an override lays any out from left to right.
  assertSamePicture(await set("باب لا"), await set("\u202d\ufefb \ufe8f\ufe8e\ufe91\u202c"), 0.01);
  assertSamePicture(await set("a אב 12 b"), await set("\u202da 12 בא b\u202c"), 0.01);
  assertSamePicture(await set("e\u0301"), await set("é"));
}, { skip: !existsSync(DEJAVU) });

test("a logo keeps its colours, has no fringe, and as an SVG is sharp and reads no other file", async () => {
  using folder = tempFolder();
  const pixels = new Uint8Array(4 * 600 * 300).map((_, at) => at % 2400 < 1200 ? [250, 200, 10, 255][at % 4] : 0);
  const logo = folder.write(
    "logo.png",
    await sharp(pixels, { raw: { width: 600, height: 300, channels: 4 } }).png().toBuffer(),
  );
  const frame = await draw([], { watermark: logo, size: 500 });
  assert.deepEqual([...inkOf(frame), ...pixel(frame, 420, 455)], [410, 440, 440, 470, 250, 200, 10, 255]);
  assert.ok(frame.color.every((value, at) => at % 4 > 0 || value > 240 || frame.color[at + 3] < 8));

  const other = `<image href="file://${logo}" width="4" height="2"/><image href="${logo}" width="4" height="2"/>`;
  const svg =
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 4 2">${other}<rect x="3" width="1" height="1" fill="red"/></svg>`;
  const drawn = await draw([{ type: "image", file: bytesOf(svg), width: 1 }], { size: [400, 200] });
  assert.deepEqual([...inkOf(drawn), countOf(drawn, [255, 0, 0, 255])], [300, 0, 400, 100, 10_000]);
});

test("a batch fills in names and a table's columns, once", async () => {
  using folder = tempFolder();
  for (const name of ["Ash", "oak"]) folder.write(`in/chairs/${name}.obj`, "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
  const fields = folder.write(
    "prices.csv",
    '\ufeffSpring prices;;\r\n\r\nFile;Unit price;Note\r\nash.obj;1,50 €;"{name}; ""new"""\r\n',
  );
  const job = { size: [300, 100], fields, title: "{name} {unit_price} {note}{variant}" };
  const batch = run({ ...job, input: folder.path("in"), output: folder.path("out/{name}.png") });
  await assertFails(batch, "INVALID_INPUT", /"prices.csv" has no row for "chairs\/oak"/);
  const title = 'Ash 1,50 € {{}name}; "new"';
  const { bytes } = await run({ input: folder.path("in/chairs/Ash.obj"), size: job.size, title, format: "png" });
  assertSamePicture(await readPicture(folder.path("out/chairs/Ash.png")), await readPicture(bytes));
});

test("a table is read as spreadsheets save it, or refused with the cause", async () => {
  const forms = [
    'name,price\na,"1,5"\nb,2',
    "name;price\r\na;1,5\r\nb;2\r\n;\r\n",
    "name\tprice\ra\t1,5\rb\t2",
    "sep=;\nname; price\n\na ;1,5\nb;2",
    'Prices, 2026\n\n"name";"price"\n"a";"1,5"\n"b";"2"',
  ];
  for (const form of forms) {
    const { header, rows } = await readTable(bytesOf(form));
    assert.deepEqual([header, ...rows.map(({ cells }) => cells)], [["name", "price"], ["a", "1,5"], ["b", "2"]], form);
  }
  await assertFails(readTable(Uint8Array.of(97, 44, 98, 10, 99, 44, 0x80)), "INVALID_INPUT", /line 2 is not UTF-8/);
  await assertFails(readTable(bytesOf("name,price\na,1,5\nb,2")), "INVALID_INPUT", /row 2 has more cells/);
  await assertFails(readTable(bytesOf('name,price\na,"1\nb,2')), "INVALID_INPUT", /row 2 has a quotation mark/);
});

test("a callout follows its node, and fades as that is hidden", async () => {
  const position = { keys: [[0, [-1, 0, 0]], [1, [1, 0, 0]]] };
  const objects = [{ type: "sphere", name: "knob", radius: 0.2, position }, { type: "box", position: [0, 0, 1] }];
  const callout = [{ type: "callout", node: "knob", color: "#f0f", offset: [0, -0.4], size: 0.1 }];
  for (const job of [{}, { tile: 64 }]) {
    const frames = await Array.fromAsync(
      [0, 0.5, 1],
      (time) => draw(callout, { ...job, time, background: "white" }, objects),
    );
    const middles = frames.map(({ color }) => {
      const xs = [...color.keys()].filter((at) => at % 4 === 0 && color[at] > 200 && color[at + 1] < 50).map((at) =>
        at / 4 % 320
      );
      return xs.length > 0 ? (Math.min(...xs) + Math.max(...xs)) / 2 : -1;
    });
    const away = 90 / Math.tan(Math.PI / 12) / 5;
    assertNear(middles, [160 - away, -1, 160 + away], 15);
  }
});

const flat = (color, more) => ({ type: "box", shader: "Unlit", material: { color, toneMapped: false }, ...more });

/** The left, top, right and bottom of the pixels that pass a test. */
const extentOf = ({ color, width }, passes) =>
  inkOf({ width, color: color.map((_, at) => at % 4 === 3 && passes(color.subarray(at - 3, at + 1)) ? 255 : 0) });
const isRed = ([red, green, blue, alpha]) => red > 200 && green < 60 && blue < 60 && alpha > 127;
const isInk = ([red, green, , alpha]) => red < 60 && green < 60 && alpha > 127;

test("a title keeps clear of the watermark, and every automatic camera keeps the model above it", async () => {
  const watermark = { width: 1, height: 1, data: Uint8Array.of(0, 255, 0) };
  const input = scene([flat("red", { height: 4 })]);
  const rigs = [{}, { orthographic: true }, { angle: "top" }, { turntable: true, frames: 1 }, { move: "hold" }];
  for (const rig of rigs) {
    const job = { input, size: [100, 100], format: "png", title: "Oslo armchair in oak · 1,299 €", watermark, ...rig };
    const frame = await readPicture((await run(job)).bytes);
    const [, top, , bottom] = extentOf(frame, isRed);
    const title = extentOf(frame, isInk);
    const logo = extentOf(frame, ([red, green]) => red === 0 && green === 255);
    // Two lines, a margin and a gap take 23.4%.
    assertNear([top, bottom], [5, 76.6], 4, JSON.stringify(rig));
    assert.ok(bottom < title[1] && title[2] < logo[0], `${JSON.stringify(rig)}: ${bottom} ${title} ${logo}`);
  }
});

test("text and lines with no colour stand out from whatever lies under them", async () => {
  const dark = [22, 24, 29, 255];
  const white = [255, 255, 255, 255];
  const overlays = [
    { type: "text", text: "I", size: 0.5, position: [0.25, 0.4] },
    { type: "text", text: "I", size: 0.5, position: [0.75, 0.4] },
    { type: "line", from: [0.1, 0.9], to: [0.9, 0.9], stroke: 0.05 },
  ];
  const wall = [flat("#111", { scale: [4, 4, 0.01], position: [-2, 0, 0] })];
  for (const job of [{}, { background: "#eee", tile: 48 }]) {
    const frame = await draw(overlays, job, wall);
    const colors = [72, 162].flatMap((y) => [80, 240].map((x) => pixel(frame, x, y)));
    assert.deepEqual(colors, [white, dark, white, dark]);
  }
  // Most of this word is on the light side. Its first letter keeps that colour, within a white outline.
  const word = await draw([{ type: "text", text: "IIIIII", size: 0.5, position: [0.6, 0.5] }], {}, wall);
  const row = Array.from({ length: 160 }, (_, x) => String(pixel(word, x, 90)));
  assert.ok(row.includes(String(white)) && row.indexOf(String(white)) < row.indexOf(String(dark)));
});

test("a callout's dot lies on what shows of its node, and labels keep apart", async () => {
  // The middle of the bar is behind the box.
  const objects = [
    flat("red", { name: "bar", scale: [3, 0.3, 0.1] }),
    flat("blue", { position: [-0.4, 0, 1], width: 2 }),
  ];
  const callout = { type: "callout", node: "bar", color: "lime", size: 0.1 };
  const frame = await draw([{ ...callout, text: ".", offset: [0, -0.4] }], { size: [640, 360] }, objects);
  const [, , right, bottom] = extentOf(frame, ([red, green]) => red < 60 && green > 200);
  assert.ok(isRed(pixel(frame, right + 1, bottom + 1)) && isRed(pixel(frame, right - 6, bottom + 1)));

  const boxed = ["#f0f", "#ff0", "#0ff"].map((background) => ({ ...callout, color: "#0000", background }));
  const crowded = await draw(boxed, {}, objects);
  const areas = [[255, 0, 255, 255], [255, 255, 0, 255], [0, 255, 255, 255]].map((color) => countOf(crowded, color));
  assertNear(areas, Array(3).fill(Math.max(...areas)), 0.1 * Math.max(...areas));
  assert.ok(areas[0] > 500);
});

test("a node's index is that of info on any stage and in any cut, whether or not it has a name", async () => {
  const input = scene([-1, 1].map((x) => flat("red", { name: "nut", position: [x, 0, 0] })));
  const job = { input, size: [120, 60], format: "png", azimuth: 0 };
  const stage = (cut) => scene([{ type: "group" }, { type: "input" }], { cuts: [[0, cut]] });
  const drawn = async (more) => await readPicture((await run({ ...job, ...more })).bytes);
  const second = await drawn({ stage: stage({}), callout: ["1"] });
  assertSamePicture(await drawn({ stage: stage({ callout: "1=nut" }) }), second);
  assert.ok(extentOf(second, isInk)[0] > 60);
  assertSamePicture(await drawn({ stage: stage({ hide: ["1"] }) }), await drawn({ stage: stage({}), hide: ["1"] }));
  await assert.rejects(drawn({ stage: stage({ fStop: 2, focus: "washer" }) }), /Choose from "nut"\.$/);
  await assert.rejects(drawn({ stage: stage({}), callout: ["2"] }), /`callout`: there is no node "2"/);
});

test("what would not show is warned of, and a wrong value is named as it was given", async () => {
  const text = { type: "text", text: "x" };
  const job = { input: scene([flat("red")], { duration: 2 }), size: 8, format: "png" };
  const warned = [
    [{ overlays: [{ ...text, start: 2 }] }, /"overlays.0": it starts at 2 s, and the film ends at 2/],
    [{ overlays: [{ ...text, position: [100, 200] }] }, /"position" lies far outside .* not pixels/],
    [{ title: "x", format: "exr" }, /`title` does not show in an EXR/],
    [{ stage: scene([{ type: "input" }], { cuts: [[0, { fade: 1 }]] }) }, /at 0 s the film is faded out/],
    [{ overlays: [{ ...text, start: 1.9, position: { keys: [[0, [-1, 0]], [1, [2, 0]]] } }] }, /^$/],
  ];
  for (const [fields, message] of warned) {
    assert.match((await run({ ...job, ...fields })).results[0].warnings.join(), message);
  }
  const refused = [
    [{ watermark: "nope.png" }, /`watermark`: cannot read ".*nope.png": No such file or directory\. `/],
    [{ overlays: [{ ...text, size: 48 }] }, /"overlays.0.size": it takes a fraction/],
    [{ overlays: [text, { type: "image", file: 3 }] }, /`overlays.1.file`: it takes a path/],
    [{ overlays: [{ type: "image", file: new URL("file:///nope.png") }] }, /"overlays.0.file": .*"\/nope.png"/],
    [{ input: scene([{ type: "input" }]) }, /no mesh to draw.*`stage`/],
  ];
  for (const [fields, message] of refused) await assert.rejects(run({ ...job, ...fields }), message);
});
