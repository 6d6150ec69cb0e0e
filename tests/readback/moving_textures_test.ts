import { Material, Node, quad, Texture, Unlit } from "../../mod.ts";
import {
  assert,
  assertFails,
  assertNear,
  eventually,
  frontCamera,
  pixel,
  plainScene,
  renderTest,
  tempFolder,
} from "../support/mod.ts";

const COUNT = 20;
const grey = (frame) => 20 + 11 * frame;

function screen(material) {
  const scene = plainScene();
  scene.add(new Node({ mesh: quad(), material, scale: 2 }));
  return scene;
}

async function record(renderer, path, fps) {
  const material = new Material(Unlit);
  const update = ({ frame }) => void material.setColor("_Color", `rgb(${grey(frame)} ${grey(frame)} ${grey(frame)})`);
  await renderer.save(path, screen(material), frontCamera(), { count: COUNT, fps, update });
}

async function play(renderer, texture, options) {
  const frames = renderer.frames(screen(new Material(Unlit, { _MainTex: texture })), frontCamera(), options);
  return await Array.fromAsync(frames, (frame) => Math.round((pixel(frame)[0] - 20) / 11));
}

renderTest("a video or a sequence shows exactly the frame of each time, in order or not", async (renderer) => {
  using folder = tempFolder();
  const indices = (count, index) => Array.from({ length: count }, (_, i) => index(i));
  for (const [name, fps] of [["-a b.mp4", 29.97], ["a.webm", 30], ["f{frame}.png", 24]]) {
    const path = folder.path(name);
    await record(renderer, path, fps);
    const open = (loop) =>
      name.endsWith(".png") ? Texture.fromSequence(path, { fps, loop }) : Texture.fromVideo(path, { loop });
    assert.deepEqual(await play(renderer, open(true), { count: 50, fps }), indices(50, (i) => i % COUNT), name);
    assert.deepEqual(
      await play(renderer, open(true), { count: 10, fps, frame: 5995 }),
      indices(10, (i) => (5995 + i) % COUNT),
      name,
    );
    assert.deepEqual(
      await play(renderer, open(false), { count: 45, fps: 2 * fps }),
      indices(45, (i) => Math.min(i >> 1, COUNT - 1)),
      name,
    );
    const scene = screen(new Material(Unlit, { _MainTex: open(true) }));
    for (const frame of [13, 2, 19]) {
      assertNear(pixel(await renderer.render(scene, frontCamera(), { time: frame / fps })), [grey(frame)], 3, name);
    }
  }
  // Each of the twelve textures holds one picture, however many it has shown.
  await eventually(() => assert.ok(renderer.stats.loader.liveObjects <= 12));
}, { long: true });

renderTest("a missing or damaged video, or a gap in a sequence, is named", async (renderer) => {
  using folder = tempFolder();
  await assertFails(play(renderer, Texture.fromVideo(folder.path("no.mp4")), { count: 2 }), "NOT_FOUND", /no\.mp4/);
  await assertFails(
    play(renderer, Texture.fromVideo(folder.write("bad.mp4", "junk")), { count: 2 }),
    "INVALID_INPUT",
    /bad\.mp4/,
  );
  for (const name of ["f1.png", "f2.png", "f4.png"]) folder.write(name, "");
  await assertFails(() => Texture.fromSequence(folder.path("f{frame}.png")), "INVALID_INPUT", /frame 4 follows 2/);
});

renderTest("disposing a video texture ends its decoder", async (renderer) => {
  using folder = tempFolder();
  const path = folder.path("a.mp4");
  await record(renderer, path, 30);
  const decoders = () =>
    [...Deno.readDirSync("/proc")].filter(({ name }) => {
      try {
        return Deno.readTextFileSync(`/proc/${name}/cmdline`).includes(path);
      } catch {
        return false; // It is no process, or has just ended.
      }
    }).length;
  const texture = Texture.fromVideo(path);
  await renderer.render(screen(new Material(Unlit, { _MainTex: texture })), frontCamera());
  assert.equal(decoders(), 1);
  texture.dispose();
  await eventually(() => assert.equal(decoders(), 0));
}, { size: [512, 512] });

renderTest("disposing a model frees the shader that came with it", async (renderer) => {
  using folder = tempFolder();
  const path = folder.write("a.frag", "void mainImage(out vec4 c, vec2 p) { c = vec4(1); }");
  const counts = [];
  for (let i = 0; i < 6; i++) {
    const scene = plainScene();
    using _model = scene.add(await renderer.load(path));
    await renderer.render(scene, frontCamera());
    counts.push(renderer.stats.render.liveObjects);
  }
  assert.equal(counts[5], counts[3]);
});
