import { existsSync } from "node:fs";
import { basename } from "node:path";
import process from "node:process";
import { seeded } from "../long/mutations.ts";
import { render } from "../../mod.ts";
import {
  assert,
  assertFails,
  backlot,
  eventually,
  EXAMPLE_MODEL,
  jsonLines,
  longTest,
  readPicture,
  tempFolder,
  test,
} from "../support/mod.ts";
import { batch, COMMAND, contents, QUICK_FLAGS, run, start, triangle, TROUBLE } from "./support.ts";

/** Runs a troublemaker between two good models, and gives its error. */
async function amongNeighbours(trouble, limits) {
  using folder = tempFolder();
  for (const name of ["a", "c"]) folder.write(`in/${name}.obj`, triangle());
  folder.write("in/b.trouble", trouble);
  const job = { input: folder.path("in"), output: folder.path("out/{name}.png"), plugin: [TROUBLE], ...limits };
  const results = await batch(job);
  assert.deepEqual(results.filter(({ error }) => error).map(({ input }) => basename(input)), ["b.trouble"]);
  assert.deepEqual(Object.keys(contents(folder.path("out"))).sort(), ["a.png", "c.png"]);
  assert.ok((await readPicture(folder.path("out/c.png"))).color.includes(255));
  return `${results[1].error.code} ${results[1].error.message}`;
}

test("a native crash is tried three times, and costs one input", async () => {
  using folder = tempFolder();
  assert.match(await amongNeighbours(`crash\n${folder.path("tally")}`), /^CRASHED .*SIGSEGV/);
  assert.equal(Deno.readTextFileSync(folder.path("tally")), "xxx");
});

test("an input's own fault is not tried again", async () => {
  using folder = tempFolder();
  assert.match(await amongNeighbours(`refuse\n${folder.path("tally")}`), /^INVALID_INPUT /);
  assert.equal(Deno.readTextFileSync(folder.path("tally")), "x");
});

longTest("a hang costs one input", async () => {
  assert.match(await amongNeighbours("hang", { timeout: 5 }), /^TIMEOUT .*`timeout`/);
});

test("running out of memory costs one input", async () => {
  assert.match(await amongNeighbours("hog", { memory: 800 }), /^LIMIT_EXCEEDED .*800 MiB.*`memory`/);
});

/** A process that has ended may wait a while to be reaped. */
const hasEnded = (pid) => !existsSync(`/proc/${pid}`) || /\) Z /.test(Deno.readTextFileSync(`/proc/${pid}/stat`));

for (const signal of ["SIGINT", "SIGKILL"]) {
  test(`${signal} in the middle of a write leaves no output and no child`, async () => {
    using folder = tempFolder();
    const input = folder.write("a.obj", triangle());
    const args = [input, "-o", folder.path("out/a.stuck"), ...QUICK_FLAGS, "--plugin", TROUBLE, "--timeout", "100"];
    const command = start(args);
    const child = await eventually(() => {
      const pid = Number(Deno.readTextFileSync(folder.path("out", folder.list("out")[0])));
      assert.ok(pid > 0);
      return pid;
    });
    // A terminal signals the whole group.
    process.kill(signal === "SIGINT" ? -command.pid : command.pid, signal);
    assert.equal((await command.output()).code, signal === "SIGINT" ? 130 : 137);
    await eventually(() => assert.ok(hasEnded(child)));
    assert.deepEqual(folder.list("out").filter((name) => signal === "SIGINT" || !name.startsWith(".")), []);
  });
}

longTest("a batch that is killed at random points and resumed equals an unbroken one", async () => {
  using folder = tempFolder();
  for (let i = 0; i < 8; i++) folder.write(`in/${i % 2}/${i}.obj`, triangle(i));
  const args = (to) => [folder.path("in"), "-o", folder.path(to, "{name}-{frame}.png"), ...QUICK_FLAGS, "--turntable"];
  const flags = ["--frames", "20", "--resume", "--json"];
  assert.equal((await backlot(["render", ...args("whole"), ...flags])).code, 0);
  const whole = contents(folder.path("whole"));
  const random = seeded(7);
  const written = () => Object.entries(contents(folder.path("broken"))).filter(([name]) => name.endsWith(".png"));
  for (const signal of ["SIGKILL", "SIGINT", "SIGKILL"]) {
    const goal = Math.min((existsSync(folder.path("broken")) ? written().length : 0) + 1 + random(40), 160);
    const command = start([...args("broken"), ...flags]);
    const pictures = (part) => existsSync(folder.path("broken", part)) ? folder.list("broken", part) : [];
    await eventually(() => assert.ok(["0", "1"].flatMap(pictures).filter((name) => name[0] !== ".").length >= goal));
    command.kill(signal);
    await command.output();
    await eventually(() => written().forEach(([name, bytes]) => assert.equal(bytes, whole[name], name)));
  }
  const { code, stdout } = await backlot(["render", ...args("broken"), ...flags]);
  assert.equal(code, 0);
  assert.deepEqual(jsonLines(stdout).map(({ outputs }) => outputs.length), Array(8).fill(20));
  assert.deepEqual(contents(folder.path("broken")), whole);
});

test("a full disk fails an output whole, and spares an earlier one", async () => {
  using folder = tempFolder();
  const shader = (color) => `void mainImage(out vec4 color, in vec2 p) { color = vec4(${color}, 1); }`;
  folder.write("in/flat.frag", shader("0, 1, 0"));
  folder.write("in/noise.frag", shader("fract(sin(vec3(1, 2, 3) * (p.x * 12.9 + p.y * p.y)) * 43758.5)"));
  Deno.mkdirSync(folder.path("disk"));
  // A tiny file system where the user may mount one, and else a limit on the size of any file.
  const mount = "mount -t tmpfs -o size=1m tmpfs disk";
  const cwd = folder.path();
  const mounts = (await run(["sh", "-c", `unshare -rm ${mount}`], { cwd })).code === 0;
  const limit = mounts ? mount : "trap '' XFSZ; ulimit -f 2048";
  const script = `${limit}; "$@" in/flat.frag; "$@" in; status=$?; cp -r disk kept; exit $status`;
  const command = [...COMMAND, "-o", "disk/{name}.png", ...QUICK_FLAGS, "--size", "800"];
  const shell = [...mounts ? ["unshare", "-rm"] : [], "sh", "-c", script, "sh"];
  const { code, stderr } = await run([...shell, ...command], { cwd });
  assert.equal(code, 1);
  assert.match(stderr, /noise.frag": cannot write .*noise.png": .*(No space left|too large)/);
  assert.deepEqual(Object.keys(contents(folder.path("kept"))), ["flat.png"]);
  assert.equal((await readPicture(folder.path("kept/flat.png"))).width, 800);
});

// A stand-in for the kernel's files, seen by one command alone. Not every system lets a user mount one.
const HIDE_SYS = "mount -t tmpfs tmpfs /sys";
const mayHideSys = (await run(["sh", "-c", `unshare -rm ${HIDE_SYS}`])).code === 0;

test("the memory mark follows a container's limit, and needs none to be readable", async () => {
  using folder = tempFolder();
  folder.write("in/a.trouble", "hog");
  folder.write("fine/a.obj", triangle());
  const limit = `for group in $(sed -n 's/^0:://p; s/^[0-9]*:memory:/\\/memory/p' /proc/self/cgroup); do
    mkdir -p /sys/fs/cgroup$group; echo ${
    1000 * 2 ** 20
  } | tee /sys/fs/cgroup$group/memory.max > /sys/fs/cgroup$group/memory.limit_in_bytes
  done`;
  const flags = ["-o", "{name}.png", ...QUICK_FLAGS, "--plugin", TROUBLE, "--timeout", "60"];
  const within = (script, input) =>
    run(["unshare", "-rm", "sh", "-c", `${HIDE_SYS}; ${script}; exec "$@"`, "sh", ...COMMAND, input, ...flags], {
      cwd: folder.path(),
    });
  assert.match((await within(limit, "in")).stderr, /more than 800 MiB/);
  const { code, stderr } = await within("true", "fine");
  assert.equal(code, 0, stderr);
}, { skip: !mayHideSys });

test("a model that cannot be built fails at once, though its large textures are held back", async () => {
  const job = { input: EXAMPLE_MODEL, size: 16, env: "none", format: "png", without: ["standard"], timeout: 20 };
  await assertFails(render(job), "INVALID_INPUT", /needs the plugin "standard"/);
});
