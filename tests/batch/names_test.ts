import { relative } from "node:path";
import { render } from "../../mod.ts";
import { findInputs } from "../../src/batch/inputs.ts";
import { catalogOf } from "../../src/job/catalog.ts";
import { readJob, withDefaults } from "../../src/job/job.ts";
import { jobJsonSchema } from "../../src/job/schema.ts";
import { OutputNames } from "../../src/job/task.ts";
import { assert, assertFails, assertNear, readPicture, ROOT, tempFolder, test } from "../support/mod.ts";
import { batch, QUICK, triangle } from "./support.ts";

const FORMATS = { inputs: [".obj", ".stl", ".nii.gz"], outputs: { ".png": { accepts: { color: {} } } } };
const catalog = await catalogOf();

function namesOf(fields) {
  const job = withDefaults(fields, catalog);
  return findInputs(job, FORMATS, { plugins: [] }).flatMap(({ task }) =>
    task ? relative(".", new OutputNames(job, task, []).picture(7, "color")) : []
  );
}

const readJobFile = async (job) => (await readJob({ job })).fields;

test("subfolders are kept, clutter is passed over, and braces in names are text", () => {
  using folder = tempFolder();
  const clutter = [".hidden.obj", "__MACOSX/a.obj", "notes.txt"];
  for (const name of ["a.b.OBJ", "x/y/scan.nii.gz", "{frame}/{name}$&.obj", ...clutter]) folder.write(name, "");
  Deno.symlinkSync(".", folder.path("circle"));
  assert.deepEqual(namesOf({ input: folder.path(), output: "{{}ext}/{name}.{frame}.png" }), [
    "{ext}/a.b.0007.png",
    "{ext}/x/y/scan.0007.png",
    "{ext}/{frame}/{name}$&.0007.png",
  ]);
});

test("outputs that clash, or would replace an input, are refused", async () => {
  using folder = tempFolder();
  for (const name of ["in/a.obj", "in/a.stl", "in/x/b.obj", "in/y/b.obj", "in/0012.png"]) folder.write(name, "");
  Deno.symlinkSync("in", folder.path("link"));
  Deno.mkdirSync(folder.path("out/x"), { recursive: true });
  Deno.symlinkSync("x", folder.path("out/y"));
  Deno.symlinkSync("in/a.obj", folder.path("alias.png"));
  const input = folder.path("in/a.obj");
  const env = folder.path("in/0012.png");
  for (
    const [job, message] of [
      [{ input: folder.path("in"), output: "one.png" }, /would both be written.*\{name\}/],
      [{ input: folder.path("in"), output: "{name}.png" }, /a.obj" and .*a.stl" would both.*\{ext\}/],
      [{ input: folder.path("in"), output: "out/{name}.{ext}.png" }, /x\/b.obj" and .*y\/b.obj" would both/],
      [{ input, output: "{Name}.png" }, /\{Name\} .* Did you mean \{name\}/],
      [{ input, output: "{name}{frames}.png" }, /Did you mean \{frame\}/],
      [{ input, output: "out" }, /is a folder.*out\/\{name\}\.png/],
      [{ input, output: "alias.png" }, /would replace the input/],
      [{ input, env, output: "link/0012.png" }, /would replace the input/],
      [{ input, env, output: "link/{frame}.png", turntable: true }, /would replace the input/],
    ]
  ) await assertFails(batch({ ...job, output: folder.path(job.output) }), "INVALID_ARGUMENT", message);
  await assertFails(batch({ input, output: "a.png", report: input }), "INVALID_ARGUMENT", /\.html/);
});

test("a model in a format that nothing reads is named, and a texture is not", async () => {
  using folder = tempFolder();
  for (const name of ["in/a.obj", "in/deep/chair.blend", "in/wood.jpg"]) folder.write(name, triangle());
  const warnings = [];
  await batch({ input: folder.path("in"), output: folder.path("{name}.png") }, {
    onWarning: (text) => warnings.push(text),
  });
  assert.match(warnings.join("\n"), /^".*deep\/chair.blend" is passed over.*$/);
});

const VERSION_1 = `{
  "$schema": "job.schema.json",
  "version": 1,
  "input": ["models\\\\a.obj"],
  "output": "out/{name}_{frame}.png",
  "size": [20, 10],
  "background": "#00ff00",
  "env": "none",
  "turntable": true,
  "frames": 2,
  "limit": { "nodes": 100 }
}`;

test("a job file of version 1 runs from any folder however it is saved, and what is given beside it wins", async () => {
  using folder = tempFolder();
  folder.write("{name}/models/a.obj", triangle());
  const clean = await readJobFile(folder.write("{name}/job.json", VERSION_1));
  const input = folder.write("{name}/JOB.JSON", `\ufeff${VERSION_1.replaceAll("\n", "\r\n")}\r\n`);
  assert.deepEqual(await readJobFile(input), clean);
  assert.deepEqual((await readJob({ job: input, input: ["b.obj"] })).fields.input, ["b.obj"]);
  await render({ job: input, ...QUICK, size: [12, 8] });
  assert.deepEqual(folder.list("{name}/out"), ["a_0000.png", "a_0001.png"]);
  const { width, color } = await readPicture(folder.path("{name}/out/a_0001.png"));
  assert.deepEqual([width, ...color.slice(0, 4)], [12, 0, 255, 0, 255]);
});

test("metadata of version 1 gives its cameras back", async () => {
  using folder = tempFolder();
  const cameras = folder.write("old.json", Deno.readFileSync(new URL("./stored/frames.v1", import.meta.url)));
  const input = folder.write("a.obj", "v 0 0 0\nv 2 0 0\nv 0 1 0\nv 0 0 3\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n");
  const [{ outputs }] = await batch({
    input,
    cameras,
    output: folder.path("{frame}.png"),
    pass: ["id"],
    size: undefined,
  });
  const [before, now] = [cameras, outputs.at(-1)].map((path) => JSON.parse(Deno.readTextFileSync(path)));
  assert.deepEqual([now.size, now.frames.length], [[16, 12], 2]);
  for (const [index, { K, R, t, boxes }] of before.frames.entries()) {
    const frame = now.frames[index];
    assertNear([frame.K, frame.R, frame.t].flat(2), [K, R, t].flat(2), 1e-6);
    assert.deepEqual(frame.boxes, boxes);
  }
});

test("a wrong job file is refused with the cause", async () => {
  using folder = tempFolder();
  for (
    const [text, code, message] of [
      ['{"sise": [1, 1]}', "INVALID_ARGUMENT", /job.json.*Did you mean "size"/],
      ['{"version": 2}', "INVALID_ARGUMENT", /version 1/],
      ['{"size": [1, 1]', "INVALID_INPUT", /job.json.*not valid JSON/],
    ]
  ) await assertFails(() => readJobFile(folder.write("job.json", text)), code, message);
});

test("the published schema of job files is current", async () => {
  assert.deepEqual(JSON.parse(Deno.readTextFileSync(`${ROOT}/schemas/job.schema.json`)), {
    ...jobJsonSchema((await catalogOf()).options),
  });
});
