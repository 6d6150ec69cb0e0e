import { Buffer } from "node:buffer";
import { once } from "node:events";
import { globSync, readFileSync, symlinkSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { pathToFileURL } from "node:url";
import { info, LiveRenderer, render } from "../../mod.ts";
import { VERSION } from "../../src/base/version.ts";
import { decode, encode } from "../../src/wire/messages.ts";
import { paddedGlb } from "../support/gltf.ts";
import { png } from "../support/meshes.ts";
import {
  assert,
  assertFails,
  backlot,
  eventually,
  jsonLines,
  longTest,
  pixel,
  ROOT,
  runDeno,
  tempFolder,
  test,
} from "../support/mod.ts";
import { startService } from "../support/service.ts";

const QUICK = { size: 16, env: "none", antialias: false };
const SQUARE = "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nvt 0 0\nusemtl paint\nf 1/1 2/1 3/1 4/1\n";
const SECRET = "what no model names";

const folder = tempFolder();
const service = await startService(["--jobs", "1", "--sessions", "1", "--hold", "2", "--limit", "frames=3000"]);
const remote = service.url;
Deno.test.afterAll(async () => (await service[Symbol.asyncDispose](), folder[Symbol.dispose]()));

const painted = (name, texture) => {
  folder.write(`${name}.mtl`, `newmtl paint\nKd 0 0 0\nKe 1 1 1\nmap_Ke ${texture}\n`);
  return folder.write(`${name}.obj`, `mtllib ${name.split("/").at(-1)}.mtl\n${SQUARE}`);
};
const square = painted("in/a/square", "C:\\art\\Red.PNG");
const red = folder.write("in/a/textures/red.png", await png([[[255, 0, 0, 255]]]));
const secret = folder.write("in/secret.png", Buffer.concat([await png([[[0, 255, 0, 255]]]), Buffer.from(SECRET)]));
folder.write("in/a/notes.txt", SECRET);
painted("in/b/nosy", "../secret.png");
painted("in/c/linked", "link.png");
painted("in/c/absolute", secret);
symlinkSync(secret, folder.path("in/c/link.png"));
folder.write("in/d/broken.glb", "glTF, and no more");

const filesIn = (name) =>
  Object.fromEntries(
    globSync("**/*.*", { cwd: folder.path(name) }).filter((file) => !file.endsWith(".files")).sort().map((
      file,
    ) => [file, readFileSync(folder.path(name, file))]),
  );

/** All that a caller can see of a job, in a folder of some name. */
async function outcomeOf(job, name) {
  const seen = { warnings: [], results: [], progress: undefined };
  const own = (text) => text.replaceAll(folder.path(name), "");
  seen.error = await render({ ...QUICK, ...job, output: `${folder.path(name)}/${job.output}` }, {
    onWarning: (warning) => seen.warnings.push(own(warning)),
    onProgress: ({ frames }) => seen.progress = frames,
    onResult: ({ input, outputs, error }) => seen.results.push([input, outputs.map(own), error?.code, error?.message]),
  }).then(() => undefined, ({ message }) => own(message));
  return { ...seen, warnings: seen.warnings.sort(), results: seen.results.sort(), files: filesIn(name) };
}

let runs = 0;
async function assertAsLocal(job, count, address = remote) {
  const there = await outcomeOf({ ...job, remote: address }, `remote${++runs}`);
  assert.deepEqual(there, await outcomeOf(job, `local${runs}`));
  assert.equal(Object.keys(there.files).length, count, there.error);
  return there;
}

/** Passes requests on to the service, or answers them by `instead`, and keeps their bodies. */
async function startRelay(instead = () => undefined) {
  const seen = [];
  const server = createServer(async (request, response) => {
    const body = await buffer(request);
    seen.push({ url: request.url, body });
    const answer = await instead(request, body) ?? await fetch(remote + request.url, { method: "POST", body });
    response.writeHead(answer.status).end(await answer.bytes());
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return { url: `http://127.0.0.1:${server.address().port}`, seen, [Symbol.dispose]: () => server.close() };
}

const bodyOf = (...messages) => new Blob(messages.flatMap((message) => encode({ id: 0, ...message })));
const messagesIn = (body) => Array.fromAsync(decode(ReadableStream.from([body])));

test("a folder gives the files, warnings and errors of a local run, and only what its models read is sent", async () => {
  using relay = await startRelay();
  const job = { input: folder.path("in"), output: "{name}.png", missingTextures: "skip" };
  const { warnings, error } = await assertAsLocal(job, 4, relay.url);
  assert.equal(warnings.filter((warning) => warning.includes("without texture")).length, 3);
  assert.match(error, /broken\.glb/);
  assert.ok(relay.seen.some(({ body }) => body.includes(readFileSync(red))));
  assert.ok(!relay.seen.some(({ body }) => body.includes(SECRET)));
});

test("so does a scene from memory with a stage, a preset, passes and a dataset", async () => {
  const stage = folder.write(
    "set/stage.json",
    '{ "backlot": "scene", "objects": [{ "type": "model", "file": "a.obj" }] }',
  );
  folder.write("set/a.obj", SQUARE.replaceAll(" 0\nv", " -1\nv"));
  const preset = { version: 1, shader: "Unlit", properties: { _MainTex: "../in/a/textures/red.png" } };
  await assertAsLocal({
    input: { backlot: "scene", objects: [{ type: "model", file: pathToFileURL(square) }] },
    output: "",
    stage,
    set: { "paint.preset": folder.write("set/red.json", JSON.stringify(preset)) },
    dataset: ["nerf"],
    views: 2,
    pass: ["depth"],
  }, 6);
  assert.deepEqual(await info(square, { remote }), await info(square));
});

test("a model behind a link finds its files, and a dataset is kept out of its scatter's folder", async () => {
  symlinkSync(folder.path("in"), folder.path("way"));
  const { warnings } = await assertAsLocal({
    input: folder.path("way/a/square.obj"),
    root: folder.path("in"),
    output: "a.png",
  }, 1);
  assert.deepEqual(warnings, []);
  const input = folder.write("in/heap.json", '{ "backlot": "scene", "objects": [{ "type": "scatter", "from": "a" }] }');
  const job = { ...QUICK, input, output: folder.path("in/a/set"), dataset: ["coco"], frames: 1, remote };
  await assert.rejects(render(job), /write the dataset elsewhere/);
});

test("a set sends a large model once, and again if the service has forgotten it", async () => {
  const input = folder.write("large.glb", paddedGlb(2 ** 20));
  let calls = 0;
  using relay = await startRelay(async ({ url }) => {
    if (url.includes("upload=") && ++calls === 3) await service.post(url.replace("call", "uploads/forget"));
  });
  const job = { ...QUICK, input, format: "png", angle: ["front", "top", "left", "back"] };
  assert.deepEqual((await render({ ...job, remote: relay.url })).files, (await render(job)).files);
  assert.equal(relay.seen.filter(({ body }) => body.length > 2 ** 20).length, 2);
});

test("what a service cannot do is refused by name, and its limits hold", async () => {
  const job = { ...QUICK, input: square, format: "png", remote };
  await assertFails(render({ ...job, device: "cpu" }), "INVALID_ARGUMENT", /`device` cannot be used with `remote`/);
  await assertFails(render({ ...job, randomBackground: folder.path("in"), views: 1 }), "INVALID_ARGUMENT", /`randomB/);
  const plugin = [join(ROOT, "tests/formats/off_plugin.ts")];
  await assertFails(render({ ...job, plugin }), "INVALID_ARGUMENT", /the service has no plugin "/);
  const large = { ...job, size: 5000, limit: { outputPixels: 1e9 } };
  await assertFails(render(large), "LIMIT_EXCEEDED", /past the limit of 16777216\. That is the service's/);
  await assertFails(render({ ...job, remote: "localhost:1" }), "INVALID_ARGUMENT", /takes a service's address/);
});

test("cancelling frees the service's renderer, and leaves no draft", async () => {
  const stop = new AbortController();
  const job = {
    ...QUICK,
    input: square,
    output: folder.path("long/{frame}.png"),
    turntable: true,
    frames: 3000,
    remote,
  };
  const hooks = { signal: stop.signal, onProgress: ({ frames }) => frames > 2 && stop.abort(new Error("enough")) };
  await assert.rejects(render(job, hooks), /enough/);
  await service.until(({ busy }) => busy === 0);
  assert.deepEqual(folder.list("long").filter((name) => !name.endsWith(".png")), []);
});

test("no call reads the service's own disk", async () => {
  const call = async (message) => {
    const answer = await service.post(
      `/call?version=${VERSION}`,
      bodyOf({ method: "run", output: "/a.png", ...message }),
    );
    const last = (await messagesIn(await answer.bytes())).at(-1);
    return (last.error ?? last.value.error)?.message;
  };
  const taskOf = (input) => ({ input, name: "a", ext: "obj" });
  const inline = { name: "square.obj", bytes: readFileSync(square) };
  const scene = (file) => Buffer.from(JSON.stringify({ backlot: "scene", objects: [{ type: "model", file }] }));
  const absent = /did not come with the model|is not a file/;
  const inFolder = { name: "a.json", bytes: scene("square.obj"), folder: folder.path("in/a") };
  assert.match(await call({ fields: {}, task: taskOf(inFolder) }), absent);
  const linked = { ...inFolder, bytes: scene("inline/0/square.obj"), links: { "inline/0/square.obj": square } };
  assert.match(await call({ fields: {}, task: taskOf(linked) }), absent);
  assert.match(await call({ fields: { stage: inFolder }, task: taskOf(inline) }), absent);
  assert.match(await call({ fields: {}, task: taskOf(square) }), /"task\.input"/);
  assert.match(await call({ fields: { background: red }, task: taskOf(inline) }), /must come with its file/);
  const renamed = folder.write("red.bak", readFileSync(red));
  assert.match(
    await call({ fields: { background: renamed }, task: taskOf(inline) }),
    /`background`: .* has no extension/,
  );
  assert.equal(
    (await (await service.post(`/render?background=${renamed}`, inline.bytes)).json()).error.code,
    "INVALID_ARGUMENT",
  );
  assert.match(await call({ fields: { root: "/" }, task: taskOf(inline) }), /there is no "root"/);
  const overlays = [{ type: "image", file: pathToFileURL(red) }];
  assert.match(await call({ fields: { overlays }, task: taskOf(inline) }), /cannot hold a URL/);
});

test("a service cannot have a file written that the job does not name", async () => {
  using relay = await startRelay(async (_, body) => {
    if ((await messagesIn(body))[0].method !== "run") return undefined;
    const files = [{ name: folder.path("planted.sh"), bytes: new Uint8Array(1) }];
    const events = [{ type: "loaded", shot: { frames: 1 } }, { type: "files", files }];
    return new Response(bodyOf(...events.map((value) => ({ event: "task", value }))));
  });
  const job = { ...QUICK, input: square, output: folder.path("wary/a.png"), remote: relay.url };
  await assertFails(render(job), "INTERNAL", /planted\.sh", which is no output/);
  assert.ok(!folder.list().includes("planted.sh"));
});

test("a live scene on a service draws, picks and saves as a local one does", async () => {
  async function play(options, name) {
    await using renderer = new LiveRenderer({ size: 16, scene: { env: "none" }, ...options });
    const model = await renderer.load(square);
    const ball = await renderer.add({ type: "sphere", radius: 0.3, material: { shader: "Unlit" } });
    const first = await renderer.render();
    ball.position = [0.5, 0.5, 0.5];
    await ball.set({ material: { shader: "Unlit", texture: pathToFileURL(secret) } });
    const failure = await renderer.load(folder.path("in/b/nosy.obj")).catch(({ message }) => message);
    const { color, depth } = await renderer.render();
    const isPicked = (await renderer.pick(5, 10)).object === model;
    await renderer.save(folder.path(name, "scene.json"));
    if (options.remote) await assertFails(new LiveRenderer(options).render(), "NO_DEVICE", /its 1 live scenes open/);
    return {
      first: first.color,
      color,
      depth,
      failure,
      isPicked,
      picture: await renderer.picture(),
      saved: filesIn(name),
    };
  }
  const there = await play({ remote }, "saved-there");
  assert.deepEqual(there, await play({}, "saved-here"));
  assert.ok(there.isPicked && pixel({ width: 16, height: 16, color: there.color }, 5, 10)[0] > 200);
  await eventually(() => assert.equal(service.renderers().length, 1));
});

test("on a system that cannot draw, the command works through BACKLOT_URL, and otherwise says how to", async () => {
  const preload = ["--preload", join(ROOT, "tests/remote/other_system.ts"), join(ROOT, "cli.ts")];
  const words = ["render", square, "--size=16", "--env=none", "--no-antialias", "-o", folder.path("mac.png")];
  const env = { CC: "no-such-cc", XDG_CACHE_HOME: folder.path("no-cache"), DENO_DIR: await denoFolder() };
  const alone = await runDeno([...preload, ...words], { env });
  assert.match(alone.stderr, /^backlot: drawing needs Linux: set BACKLOT_TOKEN .* "docker run [^\n]*"\n$/);
  const sent = await runDeno([...preload, ...words], { env: { ...env, BACKLOT_URL: remote } });
  assert.equal(sent.code, 0, sent.stderr);
  const { bytes } = await render({ ...QUICK, input: square, format: "png" });
  assert.deepEqual(Deno.readFileSync(folder.path("mac.png")), bytes);
});

async function denoFolder() {
  const { stdout } = await new Deno.Command(Deno.execPath(), { args: ["info", "--json"] }).output();
  return JSON.parse(new TextDecoder().decode(stdout)).denoDir;
}

longTest("a token is needed and named, and a remote run resumes, with videos and Python's renderer too", async () => {
  await using guarded = await startService(["--jobs", "1"], { BACKLOT_TOKEN: "sesame" });
  const words = ["render", square, "--size=16", "--turntable", "--frames=4", "--remote", guarded.url, "--json"];
  const run = (token, ...more) => backlot([...words, ...more], { env: { BACKLOT_TOKEN: token } });
  const frames = ["-o", folder.path("spin/{frame}.png"), "--resume"];
  assert.match((await run("", ...frames)).stderr, /needs its token in BACKLOT_TOKEN/);
  assert.match((await run("sesam", ...frames)).stderr, /does not take the token/);
  assert.equal(jsonLines((await run("sesame", ...frames)).stdout)[0].outputs.length, 4);
  assert.equal(jsonLines((await run("sesame", ...frames)).stdout)[0].skipped, true);
  await assertAsLocal({ input: square, output: "a.mp4", turntable: true, frames: 4, title: "{name}" }, 1);

  const script = `import sys, numpy, backlot
def draw(remote):
    with backlot.Renderer(16, remote=remote, env="soft") as renderer:
        model = renderer.load(sys.argv[1])
        model.material("paint").color = "blue"
        stack = renderer.render(None, ["color", "depth"], poses={model: numpy.tile(numpy.eye(4), (2, 1, 1))})
        return stack.color.tobytes(), backlot.render(sys.argv[1], format="png", size=16, remote=remote).bytes
assert draw(sys.argv[2]) == draw(None)`;
  const { success, stderr } = await new Deno.Command("/usr/bin/python3", {
    args: ["-B", "-c", script, square, remote],
    env: { PYTHONPATH: join(ROOT, "clients/python") },
  }).output();
  assert.ok(success, new TextDecoder().decode(stderr));
});
