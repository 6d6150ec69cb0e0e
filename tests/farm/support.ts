// A farm for tests: a Redis of its own, a shared folder and workers.
import { Buffer } from "node:buffer";
import { once } from "node:events";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { Queue } from "bullmq";
import { Redis } from "ioredis";
import { assert, backlot, eventually, ROOT, tempFolder } from "../support/mod.ts";

export const PASSWORD = "hunter2/s3cret";
export const SECRET = /hunter2|s3cret/;
export const WEDGE = "v 0 0 0\nv 2 0 0\nv 0 1 0\nv 0 0 3\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n";
/** Frame n has the grey level 8 n. */
export const COUNTER = `void mainImage(out vec4 color, in vec2 pixel) { color = vec4(vec3(8 * iFrame) / 255.0, 1); }`;

export function freePort() {
  using listener = Deno.listen({ hostname: "127.0.0.1", port: 0 });
  return listener.addr.port;
}

/**
 * A Redis of its own with a password and persistence, a shared folder, and a folder outside that. `settings` go to
 * each server. With `masters`, it is a cluster, whose last master has the farm's keys and whose first is in the URL.
 */
export async function startFarm({ masters = 0, settings = {} } = {}) {
  const folder = tempFolder();
  const port = freePort();
  const urlOf = (port) => `redis://:${encodeURIComponent(PASSWORD)}@127.0.0.1:${port}`;
  const url = urlOf(port);
  const processes = [];
  function start(program, args, env = {}) {
    const options = { args, env: { NO_COLOR: "1", ...env }, stdin: "null", stdout: "piped", stderr: "piped" };
    const child = new Deno.Command(program, options).spawn();
    async function stop(signal) {
      await Promise.try(() => child.kill(signal)).catch(() => {}); // It may have been stopped before.
      return (await child.status).code;
    }
    const handle = { pid: child.pid, log: "", stop, ended: child.status };
    for (const stream of [child.stdout, child.stderr]) {
      stream.pipeThrough(new TextDecoderStream()).pipeTo(
        new WritableStream({ write: (text) => void (handle.log += text) }),
      );
    }
    processes.push(handle);
    return handle;
  }
  async function startRedis(port, more) {
    const dir = folder.path(`redis-${port}`);
    Deno.mkdirSync(dir, { recursive: true });
    const all = { port, bind: "127.0.0.1", dir, appendonly: "yes", appendfsync: "always", requirepass: PASSWORD };
    const flags = Object.entries({ ...all, ...settings, ...more }).flatMap(([key, value]) => [`--${key}`, value]);
    const server = start("redis-server", flags.flat().map(String));
    await eventually(() => assert.match(server.log, /Ready to accept/));
    return server;
  }
  const nodes = [];
  /** Starts a node that joins the cluster, with no slots. */
  async function addNode(port = freePort()) {
    const bus = freePort();
    const cluster = { "cluster-enabled": "yes", "cluster-port": bus, "repl-diskless-sync-delay": 0 };
    const server = await startRedis(port, { ...cluster, masterauth: PASSWORD });
    const redis = new Redis(urlOf(port), { maxRetriesPerRequest: null }).on("error", () => {});
    for (const node of nodes) await node.redis.cluster("MEET", "127.0.0.1", port, bus);
    nodes.push({ ...server, redis, url: urlOf(port), id: await redis.cluster("MYID") });
    return nodes.at(-1);
  }
  folder.write("shared/wedge.obj", WEDGE);
  folder.write("shared/counter.frag", COUNTER);
  // The workers know the folder by another path.
  Deno.symlinkSync("shared", folder.path("mount"));
  let server = masters ? undefined : await startRedis(port);
  for (let index = 0; index < masters; index++) {
    const { redis } = await addNode(index === 0 ? port : undefined);
    await redis.cluster("ADDSLOTSRANGE", index, index < masters - 1 ? index : 16383);
  }
  for (const { redis } of nodes) await eventually(async () => assert.match(await redis.cluster("INFO"), /state:ok/));
  const redis = new Redis(nodes.at(-1)?.url ?? url, { maxRetriesPerRequest: null }).on("error", () => {});
  const queue = new Queue("backlot", { connection: redis, prefix: masters ? "{backlot}" : "bull" })
    .on("error", () => {});
  const env = { BACKLOT_REDIS_URL: url, BACKLOT_SHARED: folder.path("shared"), DEBUG: "*" };
  const run = (...args) => backlot(["farm", ...args], { env, cwd: folder.path("shared") });
  return {
    folder,
    port,
    url,
    queue,
    redis,
    run,
    nodes,
    addNode,
    work(...flags) {
      const command = ["run", "-A", "--quiet", join(ROOT, "cli.ts"), "farm", "work", "--shared", folder.path("mount")];
      return start(Deno.execPath(), [...command, ...flags], { ...env, OTHER_URL: url, OTHER_PASSWORD: PASSWORD });
    },
    /** Queues an order as stored data, and gives its entry once it is done or has failed. */
    async order(job, rest = {}, options = {}) {
      const data = { version: 1, submission: "test", name: "wedge", ext: "obj", chunk: 4, ...rest };
      const whole = { input: "wedge.obj", output: "out/x.png", size: [16, 16], ...job };
      const { id } = await queue.add("order", { ...data, job: whole }, { attempts: 3, ...options });
      return await this.finished(id);
    },
    finished: (id) =>
      eventually(async () => {
        const entry = await queue.getJob(id);
        assert.ok(entry.finishedOn, `${id} is not finished`);
        return entry;
      }),
    async restartRedis() {
      await server.stop("SIGKILL");
      server = await startRedis(port);
    },
    async [Symbol.asyncDispose]() {
      for (const client of [redis, ...nodes.map(({ redis }) => redis)]) client.disconnect();
      await Promise.all(processes.map(({ stop }) => stop("SIGKILL")));
      folder[Symbol.dispose]();
      for (const { log } of processes) assert.doesNotMatch(log, SECRET);
    },
  };
}

/** A way to a farm's Redis. Each of `cuts` ends one connection, just after the first reply that it matches. */
export async function startProxy({ port, url }, cuts = []) {
  const links = [];
  const server = createServer((client) => {
    const redis = connect(proxy.port, "127.0.0.1");
    links.push([client, redis]);
    client.on("error", () => {}).pipe(redis);
    redis.on("error", () => {}).on("close", () => client.end()).on("data", (reply) => {
      const bytes = Buffer.from(proxy.rewrite(reply.toString("latin1")), "latin1");
      const match = cuts[0]?.exec(bytes.toString("latin1"));
      if (!match) return client.write(bytes);
      cuts.shift();
      client.write(bytes.subarray(0, match.index + match[0].length));
      redis.destroy();
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const proxy = {
    port,
    rewrite: (reply) => reply,
    url: url.replace(/\d+$/, server.address().port),
    /** The connections that are open stay so, and carry nothing more. */
    silence: () => links.forEach(([client]) => client.unpipe()),
    [Symbol.dispose]() {
      server.close();
      for (const socket of links.flat()) socket.destroy();
    },
  };
  return proxy;
}
