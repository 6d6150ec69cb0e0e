// Programs that use a window from the library. Each is run in a process of its own, and fails by throwing.
import { createRenderer, Material, Node, quad, Shader, Unlit } from "../../mod.ts";
import { assert, assertFails, eventually, EXAMPLE_MODEL, frontCamera, plainScene } from "../support/mod.ts";
import losing from "./losing_plugin.ts";

const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
const next = (window, type) => new Promise((resolve) => window.on(type, resolve));

function flat(color) {
  const scene = plainScene();
  return {
    scene,
    node: scene.add(new Node({ mesh: quad(), material: new Material(Unlit, { _Color: color }), scale: 100 })),
  };
}

const scenarios = {
  async refining() {
    await using renderer = await createRenderer({ size: [32, 32], window: { fps: 200 } });
    const { scene } = flat("red");
    Object.assign(scene, { technique: "path", settings: { path: { samples: 16, denoise: false } } });
    const camera = frontCamera();
    const frames = [];
    const errors = [];
    renderer.window.on("frame", (frame) => frames.push(frame));
    renderer.window.on("error", (error) => errors.push(error));
    renderer.window.show(scene, camera);
    // The rasteriser's picture, then 1, 4 and 16 samples, and a frame that finds no more to do.
    for (const stages of [5, 10]) {
      await eventually(async () => {
        const before = frames.length;
        await sleep(300);
        assert.ok(frames.length === before && before >= stages, `${before} frames`);
      });
      camera.position = [stages, 0, 5];
    }
    assert.deepEqual(errors, []);
  },

  async coalescing() {
    await using renderer = await createRenderer({ size: [200, 150], window: { fps: 200 } });
    const { window } = renderer;
    const surface =
      "void surface(inout Surface s) { for (int i = 0; i < 3000; i++) s.color.r = sin(s.color.r + s.position.x); }";
    const { scene, node } = flat("red");
    node.material = new Material(new Shader({ surface }));
    const camera = frontCamera();
    const frames = [];
    window.on("frame", (frame) => frames.push(frame));
    window.show(scene, camera);
    let ticks = 0;
    const stop = window.on("tick", () => camera.position = [++ticks / 1000, 0, 5]);
    await eventually(() => assert.ok(frames.length >= 4));
    stop();
    const shown = frames.length;
    assert.ok(ticks > 2 * shown, "input went on while frames were drawn");
    // What is left is the frame in progress, and one of the last position.
    await renderer.render(scene, camera, { size: [1, 1] });
    await eventually(async () => {
      const before = frames.length;
      await sleep(1500);
      assert.equal(frames.length, before);
    });
    assert.ok(frames.length <= shown + 2, `${frames.length - shown} frames were queued`);
    assert.deepEqual(frames.map(({ frame }) => frame), [...frames.keys()]);
  },

  async streaming() {
    await using renderer = await createRenderer({ size: [200, 150], window: true, loaders: 2 });
    const { window } = renderer;
    const { scene } = flat("red");
    window.show(scene, frontCamera());
    await next(window, "frame");
    const progress = [];
    const model = scene.add(
      await renderer.load(EXAMPLE_MODEL, { stream: true, onProgress: (part) => progress.push(part) }),
    );
    await eventually(() =>
      assert.deepEqual([renderer.stats.lastFrame.pending, renderer.stats.lastFrame.instances], [0, 11])
    );
    await eventually(() => assert.deepEqual(progress, [0.5, 1]));
    assert.ok(renderer.stats.loader.liveObjects > 0);
    model.dispose();
    await eventually(() =>
      assert.deepEqual([renderer.stats.lastFrame.instances, renderer.stats.loader.liveObjects], [1, 0])
    );
  },

  async failing() {
    await using renderer = await createRenderer({ size: [64, 64], window: true, plugins: [losing()] });
    const { window } = renderer;
    const { scene, node } = flat("red");
    window.show(scene, frontCamera());
    await next(window, "frame");
    const good = node.material;
    node.material = new Material(new Shader({ surface: "nonsense" }));
    assert.equal((await next(window, "error")).code, "SHADER_FAILED");
    node.material = good;
    await next(window, "frame");

    Deno.writeTextFileSync("reset", "");
    const pending = [1, 2].map(() => assertFails(renderer.render(scene, frontCamera()), "CONTEXT_LOST"));
    await Promise.all([...pending, assertFails(window.closed, "CONTEXT_LOST")]);
  },

  /** Runs until a key is typed in each window. */
  async two() {
    await Promise.all(["red", "blue"].map(async (title) => {
      await using renderer = await createRenderer({ size: [100, 80], window: { title } });
      renderer.window.show(flat(title).scene, frontCamera());
      await next(renderer.window, "key");
    }));
  },

  /** Shows a picture whose every pixel tells the size that it was drawn at, until its window is closed. */
  async sized() {
    await using renderer = await createRenderer({ size: [100, 80], window: { title: "sized", fps: 240 } });
    const fragment = "uniform vec2 uResolution; out vec4 c; void main() { c = vec4(uResolution / 255.0, 1.0, 1.0); }";
    renderer.window.show(plainScene({ background: new Material(new Shader({ fragment })) }), frontCamera());
    renderer.window.on(
      "click",
      (place) => console.log(JSON.stringify({ ...place, objects: renderer.stats.render.liveObjects })),
    );
    renderer.window.on("key", () => renderer.close());
    await renderer.window.closed;
  },
};

await scenarios[Deno.args[0]]();
