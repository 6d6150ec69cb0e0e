// What a frame of a large, partly moving scene costs the caller's thread.
import { box, Camera, createRenderer, Material, Node, Scene, Unlit } from "../../mod.ts";
import { check } from "../support/checks.ts";
import { count, milliseconds, percentile, printTable } from "../support/figures.ts";
import type { Inputs } from "../support/inputs.ts";

const ACROSS = 100;
const MOVING = 1000;
const WARMING_FRAMES = 10;

export async function callerTime(inputs: Inputs): Promise<void> {
  const frames = inputs.quick ? 10 : 60 * inputs.runs;
  await using renderer = await createRenderer({ size: [256, 256] });
  const scene = new Scene({ environment: null });
  const mesh = box();
  const material = new Material(Unlit);
  const nodes = Array.from(
    { length: ACROSS ** 2 },
    (_, i) => scene.add(new Node({ mesh, material, scale: 0.5, position: [i % ACROSS, Math.floor(i / ACROSS), 0] })),
  );
  const moving = nodes.filter((_, i) => i % (nodes.length / MOVING) === 0);
  const camera = new Camera({ height: 1.1 * ACROSS, position: [ACROSS / 2, ACROSS / 2, 10] });

  const moves: number[] = [];
  const calls: number[] = [];
  const totals: number[] = [];
  for (let frame = -WARMING_FRAMES; frame < frames; frame++) {
    const began = performance.now();
    for (const node of moving) node.position = [node.position[0], node.position[1], Math.sin(frame)];
    const moved = performance.now();
    const drawing = renderer.render(scene, camera);
    const called = performance.now();
    await drawing;
    if (frame < 0) continue;
    moves.push(moved - began);
    calls.push(called - moved);
    totals.push(called - began);
  }
  check(renderer.stats.lastFrame?.instances === nodes.length, "some nodes were not drawn");

  const row = (
    name: string,
    values: number[],
  ): string[] => [name, ...[50, 99].map((percent) => milliseconds(percentile(values, percent)))];
  printTable(
    "The caller's time per frame",
    [
      [`${count(nodes.length)} nodes`, "Median", "99th percentile"],
      row(`Moving ${count(MOVING)} of them`, moves),
      row("The `render` call, until it returns its promise", calls),
      row("Both", totals),
    ],
    `Over ${frames} frames. Each is awaited before the next, outside the clock.`,
  );
}
