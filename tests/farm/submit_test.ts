import { join } from "node:path";
import { png } from "../support/gltf.ts";
import { assert, ROOT, runDeno, tempFolder, test } from "../support/mod.ts";
import { freePort, PASSWORD, SECRET, startFarm, WEDGE } from "./support.ts";

test("submit refuses what cannot be done, in one line without the password, and queues nothing", async () => {
  await using farm = await startFarm();
  farm.folder.write("shared/other/wedge.obj", WEDGE);
  using silent = Deno.listen({ hostname: "127.0.0.1", port: 0 });
  const at = (port) => ["--redis", farm.url.replace(/\d+$/, port)];
  const cases = [
    [["other/wedge.obj"], 2, /would both be written/],
    [["--env", "../sky.hdr"], 2, /outside the shared folder/],
    [["--plugin", "x.ts"], 2, /--plugin cannot be sent to a farm/],
    [["--report", "sheet.html"], 2, /--report needs --wait/],
    [["--shard", "0/2"], 2, /--shard cannot be sent to a farm/],
    [[`--reddis=${farm.url}`], 2, /unknown option/],
    [["--redis", `redis://:${PASSWORD}@127.0.0.1`], 2, /percent-encoded/],
    [["--redis", farm.url.replace("@", "x@")], 1, /cannot use Redis .*WRONGPASS/],
    [at(freePort()), 1, /cannot use Redis .*ECONNREFUSED/],
    [at(silent.addr.port), 1, /cannot use Redis .*does not answer/],
  ];
  await Promise.all(cases.map(async ([args, status, message]) => {
    const { code, stderr, stdout } = await farm.run("submit", "-o", "{name}.png", "wedge.obj", ...args);
    assert.equal(code, status, stderr);
    assert.match(stderr, /^backlot: .*\n$/);
    assert.match(stderr, message);
    assert.doesNotMatch(stderr + stdout, SECRET);
  }));
  assert.deepEqual(await farm.queue.getJobs(), []);
});

test("only the farm's commands load BullMQ and the Redis client", async () => {
  using folder = tempFolder();
  const script = folder.write(
    "script.ts",
    `import { createRequire } from "node:module";
    import "${join(ROOT, "mod.ts")}";
    import { main } from "${join(ROOT, "src/cli/main.ts")}";
    const loaded = () => ["bullmq", "ioredis"].map((name) =>
      Object.keys(createRequire(import.meta.url).cache).some((path) => path.includes("/" + name + "/")));
    console.log(await main(["render", "wedge.obj", "-o", "x.png", "--size", "8"]), ...loaded());
    console.log(await main(["farm", "status", "--redis", "redis://127.0.0.1:${freePort()}"]), ...loaded());
    Deno.exit();`,
  );
  folder.write("wedge.obj", WEDGE);
  const { stdout, stderr } = await runDeno([script], { cwd: folder.path() });
  assert.equal(stdout, "0 false false\n1 true true\n", stderr);
});

test("submit refuses an output that would replace another model's texture", async () => {
  await using farm = await startFarm();
  farm.folder.write("shared/up/oak.obj", WEDGE);
  farm.folder.write("shared/up/oak.png", await png([[[255, 0, 0, 255]]]));
  farm.folder.write("shared/up/table.mtl", "newmtl wood\nmap_Kd oak.png\n");
  farm.folder.write("shared/up/table.obj", `mtllib table.mtl\nusemtl wood\n${WEDGE}`);
  const { code, stderr } = await farm.run("submit", "up", "-o", "up/{name}.png");
  assert.equal(code, 2, stderr);
  assert.match(stderr, /would replace .*oak\.png.*, which Backlot did not write/);
  assert.equal(await farm.queue.count(), 0);
});
