import { render } from "../../mod.ts";
import { RedisAddress } from "../../src/farm/address.ts";
import { Connection } from "../../src/farm/connection.ts";
import { assert, assertNear, eventually, jsonLines, longTest, test } from "../support/mod.ts";
import { SECRET, startFarm, startProxy } from "./support.ts";

async function output(program, ...args) {
  const { stdout, stderr } = await new Deno.Command(program, { args: ["-v", "error", ...args] }).output();
  assert.equal(new TextDecoder().decode(stderr), "");
  return stdout;
}

/** A video's pixels, and the time of each frame. */
async function readVideo(path) {
  const decoder = path.endsWith(".webm") ? ["-c:v", "libvpx-vp9"] : [];
  const raw = ["-r", "1", "-pix_fmt", "rgba", "-f", "rawvideo", "-"];
  const [pixels, probe] = await Promise.all([
    output("ffmpeg", ...decoder, "-r", "1", "-i", path, ...raw),
    output("ffprobe", "-show_entries", "packet=pts_time", "-of", "json", path),
  ]);
  const times = JSON.parse(new TextDecoder().decode(probe)).packets.map(({ pts_time }) => Number(pts_time));
  return { pixels, times: times.sort((a, b) => a - b) };
}

longTest("three workers, one killed, and a restart of Redis give what a local run does", async () => {
  await using farm = await startFarm();
  const { folder } = farm;
  const size = [32, 32];
  const jobs = [
    { input: "wedge.obj", output: "{name}/{frame}.{pass}.png", views: 10, pass: ["color", "depth", "id"] },
    { input: "counter.frag", output: "counter.mp4", frames: 29 },
    { input: "wedge.obj", output: "wedge.webm", turntable: true, frames: 10, fps: 24, metadata: true, range: [1, 8] },
    { input: "wedge.obj", output: "wedge.gif", turntable: true, frames: 6 },
  ];
  const victim = farm.work("--lease", "2");
  const submit = (job, index) => {
    folder.write(`shared/${index}.json`, JSON.stringify({ ...job, size, output: `farm/${job.output}` }));
    return farm.run("submit", "--job", `${index}.json`, "--chunk", "4", "--wait", "--json");
  };
  const submissions = [submit(jobs[0], 0)];
  await eventually(() => assert.match(victim.log, /drawing frames/));
  await victim.stop("SIGKILL");
  const [held] = await farm.queue.getJobs(["active"]);
  assert.equal(held.name, "part");

  const [running] = jsonLines((await farm.run("status", "--json")).stdout);
  assert.deepEqual([running.state, running.parts.total], ["running", 3]);
  submissions.push(...jobs.slice(1).map((job, index) => submit(job, index + 1)));
  await eventually(async () =>
    assert.equal((await farm.queue.getJobs()).filter(({ name }) => name === "order").length, 4)
  );
  const workers = [farm.work("--lease", "5"), farm.work("--lease", "5")];
  await eventually(() => workers.forEach(({ log }) => assert.match(log, /working for/)));
  await farm.restartRedis();
  for (const job of jobs) {
    await render({ ...job, size, input: folder.path("shared", job.input), output: folder.path("local", job.output) });
  }
  const results = await Promise.all(submissions);
  for (const { code, stderr, stdout } of results) {
    assert.equal(code, 0, [stderr, ...workers.map(({ log }) => log)].join("\n"));
    assert.doesNotMatch(stderr + stdout, SECRET);
  }
  assert.deepEqual(jsonLines(results[1].stdout)[0].outputs, ["farm/counter.mp4"]);
  await eventually(() => workers.forEach(({ log }) => assert.match(log, /lost Redis[^]*Redis is back/)));

  for (const place of [".", "wedge"]) assert.deepEqual(folder.list("shared/farm", place), folder.list("local", place));
  const exact = ["wedge.gif", "wedge.frames.1-8.json", ...folder.list("local/wedge").map((name) => `wedge/${name}`)];
  assert.equal(exact.length, 33);
  for (const name of exact) {
    const [made, local] = ["shared/farm", "local"].map((side) => Deno.readFileSync(folder.path(side, name)));
    assert.deepEqual(made, local, name);
  }
  for (const [name, count] of [["counter.mp4", 29], ["wedge.webm", 8]]) {
    const [made, local] = await Promise.all(["shared/farm", "local"].map((side) => readVideo(folder.path(side, name))));
    assert.deepEqual([made.times.length, made.pixels.length], [count, count * 4 * 32 * 32]);
    assertNear(made.times, local.times, 0.0011, name);
    for (let frame = 0, bytes = 4 * 32 * 32; frame < count; frame++) {
      const [a, b] = [made, local].map(({ pixels }) => pixels.subarray(frame * bytes, (frame + 1) * bytes));
      const error = a.reduce((sum, value, index) => sum + Math.abs(value - b[index]), 0) / bytes;
      assert.ok(error < 3, `frame ${frame} of ${name} differs by ${error}`);
      if (name === "counter.mp4") assertNear(a[0], 8 * frame, 3);
    }
  }
});

test("a worker whose second connection is refused at first still takes work", async () => {
  await using farm = await startFarm();
  const { redis } = farm;
  await redis.config("SET", "maxclients", 2);
  farm.work();
  await eventually(async () => assert.match(await redis.info("stats"), /rejected_connections:[1-9]/));
  await redis.config("SET", "maxclients", 100);
  await eventually(async () => assert.match(await redis.info("clients"), /blocked_clients:1/));
  assert.deepEqual((await farm.order({})).returnvalue, { outputs: ["out/x.png"] });
});

test("a connection that is cut between the replies to a batch costs neither a submission nor a try", async () => {
  await using farm = await startFarm();
  const cuts = [/\n\w{12}-0\r\n/, /-part-2\r\n/];
  using proxy = await startProxy(farm, cuts);
  const job = ["wedge.obj", "counter.frag", "-o", "{name}{frame}.png", "--size", "8", "--frames", "3", "--chunk", "1"];
  const worker = farm.work("--redis", proxy.url);
  const { code, stderr } = await farm.run("submit", ...job, "--wait", "--redis", proxy.url);
  assert.deepEqual([code, cuts], [0, []], stderr);
  assert.doesNotMatch(worker.log, /tried again/);
});

test("a connection that falls silent is replaced", async () => {
  await using farm = await startFarm();
  using proxy = await startProxy(farm);
  using connection = await Connection.open(new RedisAddress(proxy.url), () => {});
  const { redis, queue } = connection;
  await queue.count();
  redis.options.socketTimeout /= 100;
  proxy.silence();
  let answer;
  redis.ping().then((reply) => answer = reply, () => {});
  await eventually(() => assert.equal(answer, "PONG"));
});

test("a worker waits for a Redis that is full, and follows its address to a new primary", async () => {
  await using first = await startFarm();
  await using second = await startFarm();
  using proxy = await startProxy(first);
  await first.redis.config("SET", "maxmemory", 1);
  const worker = first.work("--redis", proxy.url, "--lease", "1");
  await eventually(() => assert.match(worker.log, /OOM/));
  await first.redis.config("SET", "maxmemory", 0);
  assert.ok((await first.order({})).returnvalue);
  assert.doesNotMatch(worker.log, /warning: .*OOM/);

  proxy.port = second.port;
  await first.redis.replicaof("127.0.0.1", second.port);
  assert.ok((await second.order({})).returnvalue);
});
