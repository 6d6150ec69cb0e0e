import { assert, eventually, jsonLines, longTest, test } from "../support/mod.ts";
import { startFarm } from "./support.ts";

async function assertRenders(farm, name, ...flags) {
  const job = ["counter.frag", "-o", `${name}/{frame}.png`, "--size", "8", "--frames", "3", "--chunk", "2"];
  const { code, stderr } = await farm.run("submit", ...job, "--wait", ...flags);
  assert.equal(code, 0, stderr);
  assert.deepEqual(farm.folder.list("shared", name), ["0000.png", "0001.png", "0002.png"]);
  return stderr;
}

test("a cluster of one node serves a farm", async () => {
  await using farm = await startFarm({ masters: 1 });
  farm.work();
  await assertRenders(farm, "a");
});

longTest("any node of three leads to the farm, which outlives a failover", async () => {
  await using farm = await startFarm({ masters: 3, settings: { "cluster-node-timeout": 1000 } });
  const [first, second, owner] = farm.nodes;
  const replica = await farm.addNode();
  await eventually(() => replica.redis.cluster("REPLICATE", owner.id));
  await eventually(async () => assert.ok((await owner.redis.cluster("SLOTS")).flat(2).includes(replica.id)));

  const { submission } = JSON.parse((await farm.run("submit", "wedge.obj", "-o", "x.png", "--json")).stdout);
  assert.match((await farm.run("cancel", submission, "--redis", replica.url)).stderr, /^\w+: 1 cancelled\n$/);
  const workers = [farm.work("--redis", owner.url), farm.work("--redis", second.url)];
  assert.doesNotMatch(await assertRenders(farm, "a"), /Redis/);
  await eventually(() => workers.forEach(({ log }) => assert.match(log, /^working for/)));

  // What is left is a worker whose URL names a dead node.
  await workers[1].stop("SIGTERM");
  await farm.redis.wait(1, 0);
  await owner.stop("SIGKILL");
  await eventually(async () => assert.match(await replica.redis.info("replication"), /role:master/));
  await assertRenders(farm, "b");
  const { stdout } = await farm.run("status", "--json", "--redis", first.url);
  assert.deepEqual(jsonLines(stdout).map(({ state }) => state), ["cancelled", "done", "done"]);
  assert.ok(workers[0].log.match(/Redis/g).length <= 6, workers[0].log);
});
