import { join } from "node:path";
import { assert, eventually, EXAMPLE_MODEL, renderTest, ROOT, runDeno, test } from "../support/mod.ts";
import { startScreen } from "../window/support.ts";

renderTest("of the loads that wait, the most urgent goes first", async (renderer) => {
  const started = [];
  const priorities = [0, 0, -1, 0, 0, 0, 0, 9];
  await Promise.all(
    priorities.map((priority, index) =>
      renderer.load(EXAMPLE_MODEL, { priority, onProgress: (part) => part === 0.5 && started.push(index) })
    ),
  );
  // Two run at once, so each may be passed by its neighbour.
  assert.ok(started.indexOf(7) <= 4 && started.indexOf(2) >= 6, String(started));
});

renderTest("a load can be cancelled while it waits, parses or decodes, and leaves nothing behind", async (renderer) => {
  const reason = new Error("not wanted");
  const moments = ["before", "at once", "at once", "waiting", "decoding"];
  const loads = moments.map((moment) => {
    const stop = new AbortController();
    if (moment === "before") stop.abort(reason);
    const loading = renderer.load(EXAMPLE_MODEL, { signal: stop.signal, onProgress: () => stop.abort(reason) });
    if (moment !== "decoding") stop.abort(reason);
    return loading;
  });
  assert.deepEqual(await Promise.allSettled(loads), moments.map(() => ({ status: "rejected", reason })));
  (await renderer.load(EXAMPLE_MODEL)).dispose();
  await eventually(() => assert.equal(renderer.stats.loader.liveObjects, 0));
});

test("closing while a window draws freshly loaded models does not crash", async () => {
  await using screen = await startScreen();
  const program = screen.run([join(ROOT, "tests/runtime/fixtures/closing.ts")]);
  assert.equal(await program.ended, 0, program.stderr);
  assert.equal(program.stdout, "closed\n");
});

test("shaders work where the free addresses lie gigabytes apart, as WebAssembly leaves them", async () => {
  const { stdout, signal } = await runDeno([join(ROOT, "tests/runtime/fixtures/split_addresses.ts")]);
  assert.deepEqual([stdout, signal], ["true\n", null]);
});
