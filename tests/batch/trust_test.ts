// Whatever a file holds, it is trusted only as far as the way in which it was given.
import { Buffer } from "node:buffer";
import { createRenderer, info, render } from "../../mod.ts";
import { assert, assertFails, backlot, tempFolder, test } from "../support/mod.ts";
import { batch, QUICK, QUICK_FLAGS, triangle } from "./support.ts";

const scene = (...objects) => JSON.stringify({ backlot: "scene", objects });

test("a JSON input is never a job, and the refusal names --job", async () => {
  using folder = tempFolder();
  const code = `Deno.writeTextFileSync(${JSON.stringify(folder.path("ran"))}, "")`;
  folder.write("alice/a.obj", triangle());
  const plugin = folder.write("bob/a.json", JSON.stringify({ plugin: [`data:text/javascript,${encodeURI(code)}`] }));
  const nosy = folder.write("bob/b.json", JSON.stringify({ input: ["../alice"] }));

  for (const command of [["render", "-o", "a.png"], ["render"], ["view"], ["info"]]) {
    const { code, stderr } = await backlot([...command, plugin], { cwd: folder.path() });
    assert.ok(code > 0);
    assert.match(stderr, /--job/);
  }
  await assertFails(render({ input: nosy, format: "png" }), "INVALID_ARGUMENT", /--job/);
  await assertFails(
    render({ input: { name: "a.json", bytes: Deno.readFileSync(plugin) }, format: "png" }),
    "UNSUPPORTED",
  );
  const results = await batch({ input: [nosy, folder.path("alice/a.obj")], output: folder.path("out/{name}.png") });
  assert.deepEqual(results.map(({ error }) => error?.message.includes("--job")), [true, undefined]);
  assert.deepEqual([folder.list(), folder.list("out")], [["alice", "bob", "out"], ["a.png"]]);

  const asked = await backlot(["render", "--job", nosy, "-o", "asked/{name}.png", ...QUICK_FLAGS], {
    cwd: folder.path(),
  });
  assert.deepEqual([asked.code, folder.list("asked")], [0, ["a.png"]]);
  const chained = folder.write("c.json", JSON.stringify({ job: "bob/a.json" }));
  await assertFails(render({ job: chained, format: "png" }), "INVALID_ARGUMENT", /cannot name another/);
});

test("a scene lists its own folder only where `root` allows it", async () => {
  using folder = tempFolder();
  for (const name of ["up/alice.obj", "up/own/a.obj"]) folder.write(name, triangle());
  Deno.symlinkSync("..", folder.path("up/own/back"));
  folder.write("up/mine/a.obj", triangle());
  folder.write("up/mine/inner.json", scene({ type: "scatter", from: ".." }));
  const ways = [
    ...[".", "./", "mine/..", "../up", folder.path("up"), "own"].map((from) => ({ type: "scatter", from })),
    { type: "scatter", from: "mine", material: { textures: "." } },
    { type: "model", file: "mine/inner.json" },
  ];
  for (const object of ways) {
    await assertFails(info(folder.write("up/bob.json", scene(object))), "OUTSIDE_ROOT", /own folder.*`root`/);
  }
  assert.ok((await info(folder.write("up/bob.json", scene({ type: "scatter", from: "mine" })))).triangles > 0);

  folder.write("flat/alice.obj", triangle());
  const input = folder.write("flat/bob.json", scene(ways[0]));
  const [, found] = await batch({ input: folder.path("flat"), output: folder.path("out/{name}.png") });
  assert.equal(found.error.code, "OUTSIDE_ROOT");
  assert.ok((await info(input, { root: folder.path("flat") })).triangles > 0);
});

test("a file with a model's extension is not read as a scene", async () => {
  using folder = tempFolder();
  folder.write("alice.obj", triangle());
  const text = scene({ type: "model", file: "alice.obj" });
  await assertFails(info(folder.write("bob.stl", text)), "INVALID_INPUT");
  assert.equal((await info(folder.write("bob.upload", text))).triangles, 1);
});

test("a scene or a job file in UTF-16, or with comments, reads as a clean one does", async () => {
  using folder = tempFolder();
  const saved = (text) => [
    Buffer.from(`\ufeff${text}`, "utf16le"),
    Buffer.from(`\ufeff${text}`, "utf16le").swap16(),
    `// Spring range\r\n/* by hand */ ${text.replace(/}$/, ", // last\n}")}`,
  ];
  const text = scene({ type: "box", name: "é // kept" });
  for (const data of saved(text)) assert.deepEqual((await info(folder.write("a.json", data))).nodes, ["é // kept"]);
  await using renderer = await createRenderer({ size: 8 });
  assert.ok((await renderer.load(saved(text)[0])).find("é // kept"));
  assert.deepEqual(renderer.size, [8, 8]);

  const expected = await render({ ...QUICK, input: folder.path("a.json"), size: [8, 8], format: "png" });
  for (const data of saved(JSON.stringify({ input: "a.json", ...QUICK, size: 8 }))) {
    assert.deepEqual((await render({ job: folder.write("job.json", data), format: "png" })).bytes, expected.bytes);
  }
});
