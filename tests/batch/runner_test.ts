import { LocalRunner } from "../../src/runner/local.ts";
import { SupervisedRunner } from "../../src/runner/supervised.ts";
import { GltfBuilder } from "../support/gltf.ts";
import { assert, readPicture, tempFolder, test } from "../support/mod.ts";
import { checked, triangle } from "./support.ts";

/** A square that moves for some seconds. */
function animated(seconds) {
  const file = new GltfBuilder();
  file.quad();
  file.animate({ node: 0, path: "translation" }, [0, seconds], [[0, 0, 0], [1, 0, 0]]);
  return new Uint8Array(file.glb());
}

for (const Runner of [LocalRunner, SupervisedRunner]) {
  test(`a ${Runner.name} does different jobs at once on one renderer, from bytes to bytes`, async () => {
    using folder = tempFolder();
    await using runner = new Runner();
    async function ask(method, fields, name, bytes) {
      const job = await checked({ input: name, output: folder.path("{name}.png"), ...fields });
      const files = [];
      const records = [];
      const hooks = { onEvent: (event) => (files.push(...event.files ?? []), records.push(...event.lines ?? [])) };
      const task = { input: { name, bytes }, name: "x", ext: "" };
      return { ...await runner[method](job, task, ...method === "run" ? [{}, hooks] : [hooks]), files, records };
    }
    const model = new TextEncoder().encode(triangle());
    const video = { output: folder.path("a.mp4") };
    const [red, small, blue, clip, endless, allowed, filmed] = await Promise.all([
      ask("run", { background: "red" }, "a.obj", model),
      ask("run", { limit: { fileBytes: 9 } }, "a.obj", model),
      ask("run", { background: "blue", size: [8, 4] }, "a.obj", model),
      ask("inspect", video, "a.glb", animated(2)),
      ask("run", video, "a.glb", animated(1e7)),
      ask("inspect", { ...video, limit: { frames: 1e9 } }, "a.glb", animated(1e7)),
      ask("run", { ...video, frames: 2, metadata: true }, "a.glb", animated(1e7)),
    ]);
    assert.deepEqual(folder.list(), []);
    for (const [{ files }, expected] of [[red, [16, 255, 0, 0]], [blue, [8, 0, 0, 255]]]) {
      const { width, color } = await readPicture(folder.write("got.png", files[0].bytes));
      assert.deepEqual([width, ...color.slice(0, 3)], expected);
    }
    assert.match(small.error.message, /`limit.fileBytes`/);
    assert.deepEqual([clip.shot.frames, clip.files], [60, []]);
    assert.match(endless.error.message, /300000000.*`limit.frames`/);
    assert.equal(allowed.shot.frames, 3e8);
    assert.match(new TextDecoder().decode(filmed.files[0].bytes), /^.{4}ftyp/s);
    assert.deepEqual(filmed.records.map((line) => JSON.parse(line).frame), [0, 1]);
    await ask("run", { limit: { nodes: 99 }, timeout: 99, memory: 9999 }, "a.obj", model);
    assert.equal(runner.stats.frames, 5);
  });
}
