// Checks that a service answers everything rightly under load, while its renderers are killed and clients leave.
//
//   ./dev deno run -A tests/long/load.ts [--requests 2000] [--clients 16]
import { readFileSync } from "node:fs";
import { isDeepStrictEqual, parseArgs } from "node:util";
import { triangle } from "../batch/support.ts";
import { paddedGlb } from "../support/gltf.ts";
import { startService } from "../support/service.ts";

const MOST_GROWTH = 0.15;
/** Renderers are killed in the first half alone, so that the second shows what they keep. */
const KILLED_AT = 1 / 100;

const { values } = parseArgs({
  options: { requests: { type: "string", default: "2000" }, clients: { type: "string", default: "16" } },
});
const total = Number(values.requests);
let seed = 1;
const random = () => (seed = seed * 48271 % 2147483647) / 2147483647;

const MIB = 2 ** 20;
const LEAVES_AT = 1 / 10;

const models = [0, 1, 2, 3].flatMap((
  index,
) => [paddedGlb([4, MIB, 4 * MIB, 12 * MIB][index], [index / 3, 0.5, 0, 1]), triangle(index)]);
const largest = paddedGlb(120 * MIB, [0, 0, 1, 1]);
const good = models.flatMap((body) => [48, 64].map((size) => ({ path: `/render?size=${size}`, body })));
const rare = { path: "/render?size=48", body: largest };
const bad = [
  { path: "/render", body: models[0].subarray(0, 99), status: 422 },
  { path: "/render", body: "a letter", status: 415 },
  { path: "/render?size=huge", body: models[0], status: 400 },
  { path: "/render?size=9000", body: models[0], status: 413 },
];

await using service = await startService(["--quiet"]);
for (const request of [...good, rare]) request.picture = await (await service.post(request.path, request.body)).bytes();
if (new Set(good.map(({ picture }) => picture.toBase64())).size < good.length) {
  throw new Error("two pictures are alike");
}

const residentOf = (pid) =>
  Number(readFileSync(`/proc/${pid}/status`, "utf8").match(/VmRSS:\s+(\d+)/)?.[1] ?? 0) / 1024;
const faults = [];
const memory = [];
const began = performance.now();
let sent = 0;
let kills = 0;
let left = 0;

/** Asks for minutes of work, and leaves while it uploads, waits or is drawn. */
async function leave(body) {
  const signal = AbortSignal.timeout(Math.floor(3000 * random() ** 2));
  const response = await service.post("/render?size=2048&turntable&frames=600&format=mp4", body, { signal }).catch(
    () => {},
  );
  if (response) faults.push(`a client that left was answered with ${response.status}`);
  left++;
}

async function client() {
  while (sent < total) {
    const index = sent++;
    const choices = index % 20 === 19 ? bad : index % 100 === 50 ? [rare] : good;
    const { path, body, status = 200, picture } = choices[Math.floor(random() * choices.length)];
    if (index < total / 2 && random() < KILLED_AT) {
      const pid = service.renderers().at(Math.floor(random() * 2) - 1);
      await Promise.try(() => (Deno.kill(pid, "SIGKILL"), kills++)).catch(() => {});
    }
    if (index % Math.floor(total / 10) === 0 && index > 0.65 * total) {
      memory.push([service.child.pid, ...service.renderers()].map(residentOf).reduce((sum, each) => sum + each));
    }
    if (status === 200 && random() < LEAVES_AT) {
      await leave(body);
      continue;
    }
    const response = await service.post(path, body);
    const answer = await response.bytes();
    const right = response.status === status && (!picture || isDeepStrictEqual(answer, picture));
    if (!right) {
      faults.push(
        `${index} ${path}: ${response.status} ${response.ok ? "wrong picture" : new TextDecoder().decode(answer)}`,
      );
    }
  }
}

await Promise.all(Array.from({ length: Number(values.clients) }, client));
await service.until(({ busy, waiting }) => !busy && !waiting);
console.log(
  `${total} requests in ${
    ((performance.now() - began) / 1000).toFixed(0)
  } s, ${left} clients left, ${kills} renderers killed, ${faults.length} wrong answers`,
);
console.log(`resident MiB over the last third: ${memory.map(Math.round).join(", ")}`);
for (const fault of faults.slice(0, 20)) console.log(fault);
Deno.exitCode = Number(faults.length > 0 || memory.at(-1) > (1 + MOST_GROWTH) * memory[0]);
