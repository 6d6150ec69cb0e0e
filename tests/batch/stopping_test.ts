// Every frame here would take many minutes, and every stall lasts ten, so a process that ends at all has stopped early.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { assert, backlot, eventually, ROOT, runDeno, tempFolder, test } from "../support/mod.ts";
import { batch, QUICK_FLAGS, start, triangle } from "./support.ts";

const SLOW = `void mainImage(out vec4 color, in vec2 pixel) {
  color = pixel.xyxy;
  for (int i = 0; i < 60000 + iFrame; i++) color = sin(color.yzwx * 1.1 + cos(color));
}`;
const LARGE = 2048;

/** The seconds that a process has spent on all cores. */
function busySeconds(pid) {
  const fields = Deno.readTextFileSync(`/proc/${pid}/stat`).split(") ").at(-1).split(" ");
  return (Number(fields[11]) + Number(fields[12])) / 100;
}

test("SIGTERM ends a lone input in a slow frame, and leaves nothing", async () => {
  using folder = tempFolder();
  const args = [folder.write("slow.frag", SLOW), "-o", folder.path("out/a.mp4"), ...QUICK_FLAGS, "--size", `${LARGE}`];
  const command = start(args);
  await eventually(() => assert.ok(existsSync(folder.path("out/.backlot-journal"))));
  const before = busySeconds(command.pid);
  await eventually(() => assert.ok(busySeconds(command.pid) > before + 1));
  command.kill("SIGTERM");
  const backstop = setTimeout(() => command.kill("SIGKILL"), 30_000);
  const { code } = await command.output().finally(() => clearTimeout(backstop));
  assert.equal(code, 143);
  assert.deepEqual(contentsOf(folder), ["slow.frag"]);
});

const contentsOf = (folder) => folder.list().flatMap((name) => name === "out" ? folder.list("out") : name);

const CALLS = {
  "render()": `render({ input: "slow.frag", output: "out/a.png", env: "none", size }, { signal, onProgress: soon })`,
  "save": `renderer.save("out/a.png", scene, camera, soon())`,
  "renderer.render": `renderer.render(scene, camera, soon())`,
};

for (const [name, call] of Object.entries(CALLS)) {
  for (const way of name === "render()" ? ["signal"] : ["signal", "timeoutSeconds"]) {
    test(`${name} rejects in a slow frame by \`${way}\`, and the program ends`, async () => {
      using folder = tempFolder();
      folder.write("slow.frag", SLOW);
      const script = `import { Camera, createRenderer, render, Scene } from "${join(ROOT, "mod.ts")}";
        const size = [${LARGE}, ${LARGE}];
        await using renderer = await createRenderer({ size, timeoutSeconds: ${way === "signal" ? 600 : 1} });
        const [scene, camera] = [new Scene({ environment: null }), new Camera()];
        scene.add(await renderer.load("slow.frag"));
        const stop = new AbortController(), { signal } = stop;
        const soon = () => ${way === "signal"} ? (setTimeout(() => stop.abort(), 500), { signal }) : {};
        await ${call}.catch((error) => console.log(error.name === "BacklotError" ? error.code : error.name));`;
      const { code, stdout, stderr } = await runDeno([folder.write("script.ts", script)], {
        cwd: folder.path(),
        signal: AbortSignal.timeout(60_000),
      });
      assert.deepEqual([code, stdout, stderr], [0, way === "signal" ? "AbortError\n" : "TIMEOUT\n", ""]);
      assert.deepEqual(contentsOf(folder), ["script.ts", "slow.frag"]);
    });
  }
}

test("a job stops while the names of a very long sequence are checked", async () => {
  using folder = tempFolder();
  const job = { input: folder.write("a.obj", triangle()), output: folder.path("{frame}.png"), frames: 1e5 };
  const stop = new AbortController();
  let checked = false;
  const running = batch(job, { signal: stop.signal, onProgress: () => checked = true });
  await eventually(() => assert.ok(folder.list().length > 1));
  stop.abort();
  await assert.rejects(running, { name: "AbortError" });
  assert.deepEqual([checked, folder.list()], [false, ["a.obj"]]);
});

test("an ffmpeg that stalls is stopped by the timeout, with its draft", async () => {
  using folder = tempFolder();
  const ffmpeg = `#!/bin/sh
    case "$*" in *.part*) echo $$ > pid; exec sleep 600;; esac
    PATH=\${PATH#*:} exec ffmpeg "$@"`;
  Deno.chmodSync(folder.write("bin/ffmpeg", ffmpeg), 0o755);
  const args = ["render", folder.write("a.obj", triangle()), "-o", "out/a.mp4", ...QUICK_FLAGS, "--turntable"];
  const { code, stderr } = await backlot([...args, "--timeout", "3"], {
    cwd: folder.path(),
    env: { PATH: `${folder.path("bin")}:${Deno.env.get("PATH")}` },
  });
  assert.equal(code, 1);
  assert.match(stderr, /nothing came of it for 3 s/);
  const pid = Deno.readTextFileSync(folder.path("pid")).trim();
  // One that has ended but not yet been collected has no command line.
  await eventually(async () => assert.equal(await Deno.readTextFile(`/proc/${pid}/cmdline`).catch(() => ""), ""));
  assert.deepEqual(contentsOf(folder), ["a.obj", "bin", "pid"]);
});
