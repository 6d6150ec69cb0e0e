import { createRing, RingReader, RingWriter } from "../../src/channel/ring.ts";
import { assert, ROOT, runDeno, tempFolder, test } from "../support/mod.ts";

test("a writer is held back only while too many messages, of too much weight, are unread", async () => {
  const memory = createRing(6);
  const writer = new RingWriter(memory);
  const reader = new RingReader(memory);
  for (let i = 0; i < 3; i++) writer.write(Float64Array.of(i), 10);
  const passes = (messages, weight) => writer.holdBack({ messages, weight }, 1);
  assert.deepEqual([passes(3, 0), passes(0, 30), passes(2, 20)], [true, true, false]);
  await reader.read();
  assert.ok(passes(2, 20));
});

test("a caller that awaits no frame is held back, and told if the render Worker stands still", async () => {
  using folder = tempFolder();
  folder.write(
    "stall.ts",
    `import { gl } from "${ROOT}/ffi/gl.ts";
    import { definePlugin } from "${ROOT}/plugin.ts";
    const value = () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);
    const render = () => Object.defineProperty(gl, "glClearNamedFramebufferfv", { value });
    export default definePlugin(import.meta, () => ({ name: "stall", render }));`,
  );
  const script = `import { Camera, createRenderer, Scene } from "${ROOT}/mod.ts";
    import stall from "./stall.ts";
    await using renderer = await createRenderer({ size: [8, 8], timeoutSeconds: 0.5, plugins: [stall()] });
    const [scene, camera, frames] = [new Scene({ environment: null }), new Camera(), []];
    while (!renderer.closed && frames.length < 20_000) frames.push(renderer.render(scene, camera).catch((e) => e.code));
    console.log(frames.length < 5000, ...new Set(await Promise.all(frames)));`;
  const { code, stdout, stderr } = await runDeno([folder.write("script.ts", script)]);
  assert.deepEqual([code, stdout, stderr], [0, "true TIMEOUT\n", ""]);
});
