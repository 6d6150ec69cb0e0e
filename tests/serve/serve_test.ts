import { request as httpRequest } from "node:http";
import { unzipSync } from "fflate";
import sharp from "sharp";
import { render } from "../../mod.ts";
import { QUICK, triangle, TROUBLE } from "../batch/support.ts";
import { paddedGlb } from "../support/gltf.ts";
import { bytesOf, png } from "../support/meshes.ts";
import {
  assert,
  backlot,
  eventually,
  EXAMPLE_MODEL,
  longTest,
  pixel,
  readPicture,
  tempFolder,
  test,
} from "../support/mod.ts";
import { startService } from "../support/service.ts";

const RENDER = "/render?size=16&env=none&antialias=false";
const OBJ = triangle();
const HOSTILE = `-i "'><img src=x onerror=document.title='owned'>$(touch owned)é.obj`;

const folder = tempFolder();
const preset = folder.write("red.json", JSON.stringify({ version: 1, shader: "Unlit", properties: { _Color: "red" } }));
const flags = ["--jobs", "1", "--queue", "1", "--plugin", TROUBLE, "--memory", "1000", "--limit", "fileBytes=3e7"];
Deno.mkdirSync(folder.path("tmp"));
const service = await startService([...flags, "--material", `red=${preset}`], { TMPDIR: folder.path("tmp") });
const { post } = service;
Deno.test.afterAll(async () => (await service[Symbol.asyncDispose](), folder[Symbol.dispose]()));

const formOf = (files) =>
  Object.entries(files).reduce(
    (form, [name, data]) => (form.append("file", new File([data], name)), form),
    new FormData(),
  );
const middleOf = async (
  response,
) => [...await sharp(await response.bytes()).extract({ left: 6, top: 10, width: 1, height: 1 }).raw().toBuffer()];

const drained = async (response) => (await response.bytes(), response);

async function assertRefused(answer, status, message) {
  const response = await answer;
  const { error } = await response.json();
  assert.equal(response.status, status, error.message);
  assert.match(error.message, message);
  return response;
}

test("a body or a form gives the library's picture, a video, or a zip of several", async () => {
  const response = await post(RENDER, OBJ);
  assert.equal(response.headers.get("content-type"), "image/png");
  assert.deepEqual(await response.bytes(), (await render({ ...QUICK, input: bytesOf(OBJ), format: "png" })).bytes);

  const textured = `mtllib a.mtl\nusemtl skin\n${OBJ.replace("f 1 2 3", "vt 0 0\nf 1/1 2/1 3/1")}`;
  const files = {
    "blue.png": await png([[[0, 0, 255]]]),
    "a.mtl": "newmtl skin\nmap_Kd maps/blue.png",
    "a.obj": textured,
  };
  const [red, green, blue] = await middleOf(await post("/render?size=16", formOf(files)));
  assert.ok(blue > 100 && blue > 2 * Math.max(red, green));
  assert.deepEqual(await middleOf(await post(`${RENDER}&material=red&tonemap=none`, OBJ)), [255, 0, 0, 255]);

  const frames = await post(`${RENDER}&turntable&frames=2&double-sided`, formOf({ [HOSTILE]: OBJ }));
  assert.deepEqual(Object.keys(unzipSync(await frames.bytes())).map((name) => name.slice(-10)), [
    "é.0000.png",
    "é.0001.png",
  ]);
  const video = await post(`${RENDER}&turntable&frames=2&format=mp4&points=1`, OBJ);
  assert.equal(new TextDecoder().decode((await video.bytes()).subarray(4, 8)), "ftyp");
  assert.match(JSON.parse(video.headers.get("backlot-warnings"))[0], /points/);
  const large = await (await post(`${RENDER}&size=400&format=npy`.replace("size=16&", ""), OBJ)).bytes();
  assert.equal(large.length, 128 + 4 * 400 * 400);
  assert.equal((await (await post("/info", OBJ)).json()).triangles, 1);
});

test("a request names no path, plugin, device or limit, and each failure has its status", async () => {
  for (
    const query of [
      "output=a.png",
      "input=a",
      "root=/",
      "plugin=a.ts",
      "device=cpu",
      "limit=nodes=9",
      "timeout=9",
      "report=a.html",
    ]
  ) {
    await assertRefused(post(`/render?${query}`, OBJ), 400, /a request cannot give/);
  }
  for (
    const query of [
      `material=${preset}`,
      `env=${preset}`,
      `cameras=${preset}`,
      `transfer=${preset}`,
      `shots=[{"material":"${preset}"}]`,
      `shots=[{"output":"a.png"}]`,
      "env=red",
    ]
  ) {
    await assertRefused(post(`/render?${query}`, OBJ), 400, /this service has no/);
  }
  await assertRefused(post("/render?sise=2", OBJ), 400, /Did you mean "?size/);
  await assertRefused(post("/render?__proto__=2", OBJ), 400, /no option/);
  await assertRefused(post("/render"), 400, /no body/);
  await assertRefused(
    post("/render", "a", { headers: { "content-type": "multipart/form-data" } }),
    400,
    /not the form/,
  );
  const cut = { headers: { "content-type": "multipart/form-data; boundary=b" } };
  await assertRefused(
    post("/render", '--b\r\ncontent-disposition: form-data; name="a"; filename="a"\r\n\r\nv', cut),
    400,
    /not the form/,
  );
  await assertRefused(post("/render?size=5000", OBJ), 413, /limit of 16777216\.$/);
  await assertRefused(post("/render?turntable&size=1,2,3,4,5,6", OBJ), 413, /720/);
  await assertRefused(post("/render?turntable&frames=601", OBJ), 413, /frames/);
  await assertRefused(post("/render", new Uint8Array(3e7 + 1)), 413, /size in bytes/);
  await assertRefused(post("/render", ReadableStream.from([new Uint8Array(3e7 + 1)])), 413, /size in bytes/);
  await assertRefused(post("/render?name=a.frag", "void mainImage(out vec4 c, vec2 p) {}"), 415, /no plugin/);
  await assertRefused(post("/render", "glTF\x02\0\0\0, and no more"), 422, /model/);
  await assertRefused(post(RENDER, `mtllib ${preset}\n${OBJ}`.replace("f 1 2 3", "f 1 2 9")), 422, /9/);
  await assertRefused(fetch(`${service.url}/render`), 405, /POST/);
  await assertRefused(fetch(`${service.url}/absent`), 404, /openapi/);
});

test("another site cannot drive it, even by a name that leads here", async () => {
  for (const origin of ["http://example.com", "null", "http://127.0.0.1:1"]) {
    await assertRefused(post(RENDER, OBJ, { headers: { origin } }), 403, /another site/);
  }
  const options = { method: "POST", headers: { host: "example.com", origin: "http://example.com" } };
  const { statusCode } = await new Promise((resolve) => httpRequest(service.url + RENDER, options, resolve).end(OBJ));
  assert.equal(statusCode, 403);
  const exposed = await backlot(["serve", "--host", "0.0.0.0"], { env: { BACKLOT_TOKEN: "" } });
  assert.deepEqual([exposed.code, /needs a token/.test(exposed.stderr)], [2, true]);
});

test("a crash or a hog costs its request alone, a full queue says so, and leaving cancels", async () => {
  const crash = post("/render?name=a.trouble", "crash");
  const good = service.until(({ busy }) => busy).then(() => post(RENDER, OBJ));
  await assertRefused(crash, 500, /crashed/);
  assert.equal((await good).status, 200);
  await assertRefused(post("/info?name=a.trouble", "hog"), 413, /1000 MiB of memory\.$/);

  const leave = new AbortController();
  const left = ["hang", "hang"].map((word) => word.padEnd(2e6)).map((body) =>
    post("/render?name=a.trouble", body, { signal: leave.signal }).catch(() => {})
  );
  await service.until(({ busy, waiting }) => busy && waiting);
  assert.equal((await assertRefused(post(RENDER, OBJ), 503, /queue is full/)).headers.get("retry-after"), "1");
  leave.abort();
  await Promise.all(left);
  await service.until(({ busy, waiting }) => !busy && !waiting);
  assert.equal((await post(RENDER, OBJ)).status, 200);
  const metrics = await (await fetch(`${service.url}/metrics`)).text();
  assert.match(metrics, /^backlot_requests_total\{route="\/render",status="499"\} 2$/m);
  assert.match(metrics, /^backlot_render_seconds_bucket\{le="\+Inf"\} [1-9]/m);
});

test("an upload of a real size costs no more memory than its bytes, as a body or a form", async () => {
  const large = paddedGlb(24 * 2 ** 20);
  const expected = await (await post(RENDER, paddedGlb(4))).bytes();
  assert.deepEqual(await (await post(RENDER, large)).bytes(), expected);
  assert.deepEqual(await (await post(RENDER, formOf({ "a.glb": large, "notes.txt": "a" }))).bytes(), expected);
  assert.equal((await (await post("/info", large)).json()).triangles, 2);
});

longTest("what follows the drawing is held to the memory mark too, and holds up no other request", async () => {
  await assertRefused(post(`${RENDER}&dataset=swelling`, OBJ), 413, /1000 MiB of memory/);
  await using hurried = await startService(["--timeout", "6", "--plugin", TROUBLE]);
  let answered = false;
  const spinning = hurried.post(`${RENDER}&dataset=spinning`, OBJ).finally(() => answered = true);
  await hurried.until(({ busy }) => busy);
  while (!answered) assert.equal((await hurried.post(RENDER, OBJ).then(drained)).status, 200);
  await assertRefused(spinning, 504, /6 s/);
});

test("a client's mistake is a 4xx, and a name that it gives stays one plain name", async () => {
  const turn = "/render?env=none&turntable&frames=2";
  for (
    const [query, status, message] of [
      ...["webp", "avif", "jpg", "mp4", "webm"].map((format) => [`&size=65535x1&format=${format}`, 400, /a side/]),
      ...["mp4", "webm", "gif"].map((format) => [`&size=16&fps=1e-9&format=${format}`, 400, /frames a second/]),
      ["&size=16&pass=depth&depth-scale=1e9", 400, /16-bit PNG/],
      ["&size=4000x2200&format=sprites.png", 413, /pixels in the picture is 17600000/],
      ['&set={"$bytes":[0,4e9]}', 400, /MATERIAL.PROPERTY/],
    ]
  ) await assertRefused(post(turn + query, OBJ), status, message);
  const long = `${"a".repeat(70_000)}.obj`;
  await assertRefused(post(RENDER, formOf({ [long]: OBJ })), 400, /70004 characters/);
  await assertRefused(post(RENDER, formOf({ "a.obj": OBJ, [long]: OBJ })), 400, /70004 characters/);
  await assertRefused(post(`${RENDER}&name=${long.slice(-9000)}`, OBJ), 400, /9000 characters/);

  for (const [given, plain] of [["..\\..\\up\\a.obj", "a"], ["C:a.obj", "C_a"], ["a\r\nb\u2028.obj", "a__b_"]]) {
    const answer = await post(`${turn}&size=16&name=${encodeURIComponent(given)}`, OBJ);
    assert.deepEqual(Object.keys(unzipSync(await answer.bytes())), [`${plain}.0000.png`, `${plain}.0001.png`]);
  }

  const dropped = httpRequest(service.url + RENDER, { method: "POST", headers: { "content-length": 2e7 } });
  dropped.on("error", () => {}).write(new Uint8Array(5e6));
  await service.until(({ waiting }) => waiting);
  dropped.destroy();
  await service.until(({ waiting }) => !waiting);
  const metrics = await (await fetch(`${service.url}/metrics`)).text();
  assert.match(metrics, /status="499"\} 3$/m);
  assert.match(metrics, /status="500"\} 1$/m, "the crash alone");
});

test("a renderer that is killed leaves no temporary folder", async () => {
  const leave = new AbortController();
  const stuck = post(`${RENDER}&format=stuck`, OBJ, { signal: leave.signal }).catch(() => {});
  await eventually(() => assert.deepEqual(folder.list("tmp", ...folder.list("tmp")), ["draft"]));
  leave.abort();
  await stuck;
  await eventually(() => assert.deepEqual(folder.list("tmp"), []));
});

test("its description has the options that a request may give, with what a page needs to offer them", async () => {
  const { paths } = await (await fetch(`${service.url}/openapi.json`)).json();
  const declared = Object.fromEntries(paths["/render"].post.parameters.map((each) => [each.name, each]));
  const { material, quality, device, engine, frameBox, window, shadowStrength } = declared;
  assert.deepEqual([material["x-words"], quality.schema.maximum, device], [["red"], 100, undefined]);
  assert.deepEqual([engine.schema.enum.slice(0, 2), frameBox["x-label"]], [["raster", "path"], "Frame box"]);
  assert.deepEqual([window["x-formats"].includes("nii"), shadowStrength["x-needs"]], [true, { shadow: true }]);
});

test("an upload is held for whoever has its id, until it is forgotten", async () => {
  const { id } = await (await post("/uploads", formOf({ "a/b.obj": OBJ }))).json();
  const held = await (await post(`${RENDER}&upload=${id}&model=a/b.obj`)).bytes();
  assert.deepEqual(held, await (await post(RENDER, OBJ)).bytes());
  await assertRefused(post(`${RENDER}&upload=${id}&model=c.obj`), 400, /no file called "c.obj"/);
  await assertRefused(post(`${RENDER}&upload=${crypto.randomUUID()}`), 410, /Send it again/);
  await drained(await post(`/uploads/forget?upload=${id}`));
  await assertRefused(post(`${RENDER}&upload=${id}`), 410, /Send it again/);
});

test("a token guards it, a hang meets its deadline, and SIGTERM lets what is in hand be answered", async () => {
  await using guarded = await startService(["--jobs", "1", "--timeout", "2", "--plugin", TROUBLE], {
    BACKLOT_TOKEN: "sesame",
  });
  await assertRefused(guarded.post(RENDER, OBJ), 401, /token/);
  await assertRefused(guarded.post(RENDER, OBJ, { headers: { authorization: "Bearer sesam" } }), 401, /token/);
  const hanging = guarded.post("/render?name=a.trouble", "hang", { headers: { authorization: "Bearer sesame" } });
  await guarded.until(({ busy }) => busy);
  guarded.child.kill("SIGTERM");
  await assertRefused(hanging, 504, /2 s/);
  assert.equal((await guarded.child.status).code, 0);
});

test("a form may hold a scene, a stage and the files that options name, and a scene reads nothing else", async () => {
  const scene = (objects, more) => JSON.stringify({ backlot: "scene", objects, ...more });
  async function post(query, fields, files = {}) {
    const form = new FormData();
    for (const [name, text] of Object.entries(fields)) form.append(name, text);
    for (const [name, bytes] of Object.entries(files)) form.append("file", new File([bytes], name));
    return await service.post(`/render?size=8&tonemap=none&angle=front&${query}`, form);
  }
  const card = scene([{ type: "quad", shader: "Unlit", width: 0.5 }]);
  const stage = scene([{ type: "input" }], { background: "blue" });
  const response = await post("set=*.texture=fabric.png", { stage }, {
    "card.json": card,
    "fabric.png": await png([[[0, 255, 0]]]),
  });
  const picture = await readPicture(await response.bytes());
  assert.deepEqual([pixel(picture), pixel(picture, 0, 0)], [[0, 255, 0, 255], [0, 0, 255, 255]]);

  assert.equal(
    (await post(`set=*.texture=${folder.write("own.png", await png([[[9, 9, 9]]]))}`, { scene: card })).status,
    400,
  );
  for (
    const named of [
      scene([{ type: "model", file: EXAMPLE_MODEL }]),
      scene([{ type: "box" }], { env: folder.path("own.png") }),
    ]
  ) {
    const refusal = await post("", { scene: named });
    assert.match((await refusal.json()).error.message, /did not come with/);
  }
});
