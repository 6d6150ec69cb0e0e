import { RedisAddress } from "../../src/farm/address.ts";
import { Connection } from "../../src/farm/connection.ts";
import { assert, eventually, longTest, test } from "../support/mod.ts";
import { PASSWORD, SECRET, startFarm, startProxy } from "./support.ts";

const SUBMIT = ["submit", "wedge.obj", "-o", "x.png", "--size", "8"];
const COMMANDS = [["work"], SUBMIT, [...SUBMIT, "--wait"], ["status"], ["cancel", "some"]];

async function assertEnd(farm, commands, cause, url = farm.url) {
  await Promise.all(commands.map(async (command) => {
    const { code, stderr, stdout } = await farm.run(...command, "--redis", url);
    assert.deepEqual([code, stdout], [1, ""], stderr);
    assert.match(stderr, /^backlot: cannot use Redis at .{1,200}\n$/);
    assert.match(stderr, cause);
    assert.doesNotMatch(stderr, SECRET);
  }));
}

/** Gives the URL of a new user, who may do all but what `rules` take away. */
async function addUser({ redis, url }, name, ...rules) {
  await redis.acl("SETUSER", name, "on", `>${PASSWORD}`, "~*", "+@all", ...rules);
  return url.replace("//", `//${name}`);
}

test("what only a person can cure ends each command with one line", async () => {
  await using farm = await startFarm();
  const some = [COMMANDS[0], COMMANDS[3]];
  await assertEnd(farm, COMMANDS, /NOPERM.*eval/, await addUser(farm, "a", "-@scripting"));
  await assertEnd(farm, some, /NOPERM.*keys/, await addUser(farm, "b", "resetkeys", "~other:*"));
  await assertEnd(farm, some, /NOPERM.*info/, await addUser(farm, "c", "-info"));
  await assertEnd(farm, some, /script/, await addUser(farm, "d", "-llen"));
  using old = await startProxy(farm);
  old.rewrite = (reply) => reply.replace(/(?<=redis_version:)\d/, "4");
  await assertEnd(farm, some, /version .* 5\.0/, old.url);
  await farm.redis.set("bull:backlot:wait", "text");
  await assertEnd(farm, some, /WRONGTYPE/);

  await using renamed = await startFarm({ settings: { "rename-command": ["EVAL", "OTHER"] } });
  await assertEnd(renamed, some, /unknown command 'eval'\n/);
});

longTest("such an error also ends a worker and a wait that have begun, and costs the input no try", async () => {
  await using farm = await startFarm();
  const { redis, queue, folder } = farm;
  const changes = [
    [/NOPERM/, () => redis.acl("SETUSER", "farm", "-@scripting")],
    [
      /WRONGPASS/,
      () => redis.acl("SETUSER", "farm", "resetpass", ">new").then(() => redis.client("KILL", "USER", "farm")),
    ],
  ];
  for (const [index, [cause, change]] of changes.entries()) {
    const url = await addUser(farm, "farm");
    const worker = farm.work("--redis", url, "--lease", "4", "--quiet");
    const long = ["counter.frag", "-o", `${index}/x.mp4`, "--size", "16", "--frames", "100000", "--chunk", "100000"];
    const wait = farm.run("submit", ...long, "--wait", "--quiet", "--redis", url);
    await eventually(() => assert.equal(folder.list("shared", `${index}`).length, 1));
    await change();
    const [{ code, stderr }, ended] = await Promise.all([wait, worker.ended]);
    assert.deepEqual([code, ended.code], [1, 1]);
    await eventually(() => assert.match(worker.log, /\n/));
    for (const log of [worker.log, stderr]) {
      assert.match(log, /^backlot: cannot use Redis .*\n$/);
      assert.match(log, cause);
    }
    assert.deepEqual(folder.list("shared", `${index}`), []);
    assert.deepEqual((await queue.getJobs()).map(({ attemptsMade }) => attemptsMade), [0]);
    await redis.flushall();
  }
});

longTest("an error of no known kind is told once, and tried again at leisure", async () => {
  await using farm = await startFarm();
  using proxy = await startProxy(farm);
  const worker = farm.work("--redis", proxy.url);
  await eventually(async () => assert.match(await farm.redis.info("clients"), /blocked_clients:1/));
  let errors = 0;
  // The reply when there is no work.
  proxy.rewrite = (reply) => reply.replace(/^\*4\r\n(:0\r\n){4}$/, () => (errors++, "-ERR strange\r\n"));
  await farm.redis.zadd("bull:backlot:marker", 0, "0");
  await eventually(() => assert.ok(errors >= 2));
  assert.ok(errors <= 3);
  proxy.rewrite = (reply) => reply;
  assert.ok((await farm.order({})).returnvalue);
  assert.deepEqual(worker.log.match(/warning.*/g), ["warning: ERR strange"]);
});

test("a command that does not wait for outages gives up on a server that falls silent", async () => {
  await using farm = await startFarm();
  using proxy = await startProxy(farm);
  using connection = await Connection.open(new RedisAddress(proxy.url));
  connection.redis.options.socketTimeout /= 100;
  proxy.silence();
  await assert.rejects(connection.check(), /does not answer/);
});
