// Checks that a renderer neither leaks nor drifts over a long life.
//
//   ./dev deno run -A tests/long/soak.ts [--cycles 1000] [--frames 200000]
import { isDeepStrictEqual, parseArgs } from "node:util";
import { box, Camera, createRenderer, Material, Node, Scene, Standard } from "../../mod.ts";

const MODEL = new URL("../../examples/lamp.glb", import.meta.url);
const MOST_GROWTH = 0.05;
/** Resident memory climbs for about 1,200 cycles, as heaps grow to their working size, and is level after that. */
const WARMING_CYCLES = 1500;
const MEASURED_CYCLES = 100;
/** Counters come with a Worker's replies, so deletions show a few frames late. */
const SETTLING_FRAMES = 8;

const { values: flags } = parseArgs({
  options: { cycles: { type: "string", default: "1000" }, frames: { type: "string", default: "200000" } },
});
const cycles = Number(flags.cycles);
const frames = Number(flags.frames);

function verdict(passed: boolean, finding: string): void {
  console.log(`${passed ? "ok    " : "FAILED"} ${finding}`);
  if (!passed) Deno.exitCode = 1;
}

await using renderer = await createRenderer({ size: [64, 64] });
const scene = new Scene();

/** Gives the GL objects of each stage afterwards, and the median of resident MiB over the last `measured` cycles. */
async function cycle(count: number, measured: number): Promise<{ objects: number[]; memory: number }> {
  const sizes: number[] = [];
  for (let done = 0; done < count; done++) {
    using model = scene.add(await renderer.load(MODEL));
    await renderer.render(scene, Camera.framing(model));
    sizes.push(Deno.memoryUsage().rss / 2 ** 20);
  }
  for (let frame = 0; frame < SETTLING_FRAMES; frame++) await renderer.render(scene, new Camera());
  const { loader, render, readback } = renderer.stats;
  return {
    objects: [loader, render, readback].map(({ liveObjects }) => liveObjects),
    memory: sizes.slice(-measured).sort((a, b) => a - b)[measured >> 1],
  };
}

if (cycles > 0) {
  const warm = await cycle(WARMING_CYCLES, MEASURED_CYCLES);
  const last = await cycle(cycles, Math.min(cycles, MEASURED_CYCLES));
  const growth = last.memory / warm.memory - 1;
  verdict(
    isDeepStrictEqual(warm.objects, last.objects),
    `GL objects of loader, render and readback: ${warm.objects} warm, ${last.objects} after ${cycles} cycles`,
  );
  verdict(
    growth <= MOST_GROWTH,
    `memory: ${warm.memory.toFixed(1)} MiB warm, ${last.memory.toFixed(1)} MiB after (${(100 * growth).toFixed(1)}%)`,
  );
}

const camera = Camera.framing(scene.add(new Node({ mesh: box(), material: new Material(Standard) })));
const drawnBefore = renderer.stats.frames;
let first: Uint8Array | undefined;
let differing = 0;
for await (const { color } of renderer.frames(scene, camera, { count: frames, size: [8, 8] })) {
  if (!isDeepStrictEqual(color, first ??= color)) differing++;
}
const drawn = renderer.stats.frames - drawnBefore;
if (first) {
  verdict(
    drawn === frames && differing === 0 && first.some((value) => value > 0),
    `${drawn} frames of a still scene drawn, of which ${differing} differ from the first`,
  );
}
