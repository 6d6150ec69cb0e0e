import { join } from "node:path";
import { split } from "../../src/farm/entries.ts";
import { assert, eventually, longTest, ROOT, test } from "../support/mod.ts";
import { COUNTER, SECRET, startFarm, WEDGE } from "./support.ts";

test("a shot is cut into parts that hold each wanted frame once", () => {
  assert.deepEqual(split(10, undefined, 4), [[0, 3], [4, 7], [8, 9]]);
  assert.deepEqual(split(10, [3, 99], 4), [[3, 6], [7, 9]]);
  assert.deepEqual(split(10, [20, 30], 4), []);
  assert.equal(split(1e12, undefined, 1).length, 1000);
});

longTest("a worker fails bad and hostile jobs alone, and goes on", async () => {
  await using farm = await startFarm();
  const { folder, queue } = farm;
  const worker = farm.work("--plugin", join(ROOT, "examples/plugin/mod.ts"), "--limit", "outputPixels=4096");

  // As version 1 wrote it. Every release must still do it.
  const stored = `{"version":1,"submission":"old","name":"wedge","ext":"obj","chunk":2,"job":{"input":"wedge.obj",
    "output":"old/{name}-{frame}.png","size":[16,16],"turntable":true,"frames":3,"root":"."}}`;
  const { returnvalue, failedReason } = await farm.finished((await queue.add("order", JSON.parse(stored))).id);
  assert.ok(returnvalue, failedReason);
  assert.deepEqual(returnvalue.outputs, ["old/wedge-0000.png", "old/wedge-0001.png", "old/wedge-0002.png"]);
  assert.equal(folder.list("shared/old").length, 3);

  // The renderer's process has no password.
  const children = [...Deno.readDirSync(`/proc/${worker.pid}/task`)].flatMap(({ name }) =>
    Deno.readTextFileSync(`/proc/${worker.pid}/task/${name}/children`).split(" ").filter(Boolean)
  );
  assert.equal(children.length, 1);
  const environment = Deno.readTextFileSync(`/proc/${children[0]}/environ`);
  assert.ok(environment.includes("BACKLOT_SHARED") && !SECRET.test(environment));

  // The loss of that process does not stop the worker.
  Deno.kill(Number(children[0]), "SIGKILL");
  assert.deepEqual((await farm.order({})).returnvalue, { outputs: ["out/x.png"] });

  // A bad model is tried once, and the submitter knows the worker's formats.
  folder.write("shared/uploads/bad.glb", "glTF, but not really");
  folder.write("shared/uploads/deep/good.obj", WEDGE);
  const batch = await farm.run(
    "submit",
    "uploads",
    "-o",
    "thumbs/{name}.ppm",
    "--size",
    "16",
    "--wait",
    "--report",
    "pages/sheet.html",
  );
  assert.equal(batch.code, 1);
  const sheet = Deno.readTextFileSync(folder.path("shared/pages/sheet.html"));
  assert.match(sheet, /1 of 2 rendered[^]*uploads\/bad.glb[^]*href="..\/thumbs\/deep\/good.ppm"/);
  assert.match(batch.stderr, /"uploads\/bad.glb": .*\n.*1 done, 1 failed/);
  assert.deepEqual(folder.list("shared/thumbs/deep"), ["good.ppm"]);
  assert.deepEqual((await queue.getJobs(["failed"])).map(({ attemptsMade }) => attemptsMade), [1]);
  const [submission] = batch.stderr.match(/(?<= as )\w+/);
  assert.match((await farm.run("status", submission)).stderr, /^\w+: 1 done, 1 failed\n {2}"uploads\/bad.glb": .+\n$/);

  // What may pass is tried again, but no more often than the worker allows.
  folder.write("shared/blocked", "a file where a folder should be");
  const blocked = await farm.order({ output: "blocked/x.png" }, {}, { attempts: 99 });
  assert.deepEqual([blocked.failedReason.split(":")[0], blocked.attemptsMade], ["OUTPUT_FAILED", 3]);

  const outside = folder.write("outside/secret.obj", WEDGE);
  const link = (name, target) => Deno.symlinkSync(folder.path(target), folder.path("shared", name));
  const preset = (name, json) => (folder.write(`shared/${name}`, JSON.stringify(json)), { material: name });
  link("door", "outside");
  for (const name of ["link.obj", "link.png", "link.json", "shot0.png"]) link(name, "outside/secret.obj");
  link("frame0001", "outside");
  folder.write("shared/leak.glsl", '#include "door/secret.obj"');
  folder.write("shared/leak.frag", `#include "../outside/secret.obj"\n${COUNTER}`);
  folder.write("shared/broken.frag", "void mainImage(out vec4 color, in vec2 pixel) { nonsense; }");
  const hostile = {
    OUTSIDE_ROOT: [
      ...["../outside/secret.obj", outside, "link.obj", "door/secret.obj", "leak.frag"].map((input) => [{ input }]),
      ...["../outside/x.png", folder.path("outside/x.png"), "door/x.png"].map((output) => [{ output }]),
      [{ output: "{name}/x.png" }, { name: "../outside" }],
      [{ output: "{name}/x.png" }, { name: "door" }],
      [{ output: ".{ext}/outside/x.png" }, { ext: "." }],
      [{ output: "frame{frame}/x.png", frames: 2 }],
      [{ root: ".." }],
      [{ root: "door" }],
      [{ env: "link.png" }],
      [{ channel: ["link.png"] }],
      [{ channel: ["shot{frame}.png"] }],
      [{ cameras: "link.json" }],
      [{ transfer: "link.json" }],
      [{ material: "link.json" }],
      [preset("a.json", { shader: "Standard", properties: { _MainTex: "..\\outside\\secret.obj" } })],
      [preset("b.json", { shader: "Standard", properties: { _MainTex: { file: "link.png" } } })],
      [preset("c.json", { shader: { surface: outside } })],
      [preset("d.json", { shader: { surface: "leak.glsl" } })],
    ],
    INVALID_ARGUMENT: [
      [{ plugin: ["evil.ts"] }],
      [{ limit: { outputPixels: 1e9 } }],
      [{ device: "gpu" }],
      [{ timeout: 1e9 }],
      [{ memory: 1e9 }],
      [{ report: "x.html" }],
      [{ output: "x.ts" }],
      [{}, { version: 2 }],
      [{}, { ext: "/../x" }],
    ],
    LIMIT_EXCEEDED: [[{ size: [128, 128] }], [{ frames: 3e8, output: "x.gif" }], [{
      views: 3e8,
      output: "{frame}.png",
    }]],
    INVALID_INPUT: [[{ input: "broken.frag", output: "never.mp4" }, { next: { step: "join", frames: 9 } }], [{
      output: "never{frame}.png",
    }, { next: { step: "publish", frames: 1e12 } }]],
    SHADER_FAILED: [[{ input: "broken.frag", output: "never.mp4", frames: 12 }]],
  };
  for (const [code, cases] of Object.entries(hostile)) {
    for (const [job, rest] of cases) {
      const { failedReason, attemptsMade } = await farm.order(job, rest);
      assert.deepEqual(
        [failedReason?.split(":")[0], attemptsMade],
        [code, 1],
        `${JSON.stringify(job)} ${failedReason}`,
      );
    }
  }
  assert.match((await farm.finished((await queue.add("order", null)).id)).failedReason, /^INVALID_ARGUMENT/);
  assert.deepEqual(folder.list("outside"), ["secret.obj"]);
  const candy = { shader: { surface: "ok.glsl" }, properties: { _Color: "#ff7a1a" } };
  folder.write("shared/ok.glsl", "uniform vec4 _Color; void surface(inout Surface s) { s.color = _Color; }");
  assert.equal((await farm.order(preset("ok.json", candy))).failedReason, undefined);

  // A part that is held back keeps the join waiting while the others are spoilt.
  const damages = {
    "are missing": (parts) => Deno.removeSync(join(parts, "2-3"), { recursive: true }),
    "cut short": (parts) => Deno.truncateSync(join(parts, "2-3/color.video"), 900),
    "another part's": (parts) => Deno.copyFileSync(join(parts, "0-1/color.video"), join(parts, "2-3/color.video")),
    "are duplicated": (parts) => Deno.mkdirSync(join(parts, "1-2")),
  };
  for (const [index, [message, damage]] of Object.entries(damages).entries()) {
    const jobId = `gap-${index}`;
    await queue.pause();
    const job = { input: "counter.frag", output: `${jobId}/x.mp4`, frames: 4 };
    const outcome = farm.order(job, { chunk: 2 }, { jobId });
    const parent = { id: jobId, queue: queue.qualifiedName };
    const brake = await queue.add("part", { version: 1, range: [9, 9] }, { parent, delay: 1e9 });
    await queue.resume();
    const parts = await eventually(() => {
      const [hidden] = folder.list("shared", jobId);
      assert.deepEqual(folder.list("shared", jobId, hidden), ["0-1", "2-3"]);
      return folder.path("shared", jobId, hidden);
    });
    damage(parts);
    await brake.promote();
    assert.match((await outcome).failedReason, new RegExp(`cannot join the parts: .*${message}`));
    await eventually(() => assert.deepEqual(folder.list("shared", jobId), []));
  }

  // SIGTERM hands the part back, and leaves no draft.
  const long = { input: "counter.frag", output: "long/x.mp4", size: [16, 16], frames: 1e5 };
  await queue.add("order", { version: 1, submission: "long", name: "x", ext: "", chunk: 5e4, job: long });
  await eventually(() => assert.equal(folder.list("shared/long").length, 1));
  assert.equal(await worker.stop("SIGTERM"), 143);
  assert.deepEqual((await queue.getJobs(["waiting"])).map(({ attemptsMade }) => attemptsMade), [0, 0]);
  assert.deepEqual(folder.list("shared/long"), []);
  assert.deepEqual(folder.list("shared").filter((name) => name.startsWith(".")), []);
});
