// What container.sh checks of the image that it built. It runs as root, with mounts and a network of its own.
import { execFileSync } from "node:child_process";
import { globSync, statSync } from "node:fs";
import { join } from "node:path";
import { composeFile } from "../../support/compose.ts";
import { decoderModels } from "../../support/decoder_models.ts";
import {
  assert,
  assertNear,
  eventually,
  EXAMPLE_MODEL,
  pixel,
  readPicture,
  tempFolder,
  test,
} from "../../support/mod.ts";
import { container, image, STRANGER } from "./runtime.ts";

const TOKEN = "a-token";
const MODELS = await decoderModels();

execFileSync("ip", ["link", "set", "lo", "up"]);

async function succeeds(ending) {
  const { code, printed } = await ending;
  assert.equal(code, 0, printed);
  return printed;
}

async function assertRedSquare(path) {
  const picture = await readPicture(path);
  assertNear(pixel(picture), [255, 0, 0, 255], 12, path);
  assert.equal(pixel(picture, 0, 0)[3], 0, path);
}

/** A folder that the container's user owns, with `model.glb`. */
function sharedFolder() {
  const folder = tempFolder();
  folder.write("model.glb", MODELS.draco);
  Deno.chownSync(folder.path(), STRANGER, STRANGER);
  return folder;
}

/** Each file of compiled shaders or of a filtered environment, with its size. */
function compiled(cache) {
  return globSync(["mesa_shader_cache*/**", "backlot/{llvmpipe*,images}/**"], { cwd: cache })
    .map((name) => [name, statSync(join(cache, name))])
    .filter(([, status]) => status.isFile())
    .map(([name, { size }]) => `${name} ${size}`);
}

test("the image's own user is not root, and these checks' root is read-only", async () => {
  assert.match(image.User, /^[1-9]\d*:[1-9]\d*$/);
  const box = container();
  assert.equal(await succeeds(box.exec(["id", "-u"]).ended), `${STRANGER}\n`);
  assert.match((await box.exec(["touch", "/var/tmp/file"]).ended).printed, /Read-only file system/);
});

test("the service draws a posted model, is healthy only while it answers, and ends on SIGTERM", async () => {
  using folder = tempFolder();
  const box = container({ env: { BACKLOT_TOKEN: TOKEN } });
  await using service = box.start();
  await eventually(async () => assert.match(await succeeds(box.health()), /"status": ?"ok"/));

  const post = (body, headers) =>
    fetch("http://127.0.0.1:8740/render?size=32&tonemap=none", { method: "POST", body, headers });
  assert.equal((await post(MODELS.draco)).status, 401);
  for (const [name, model] of Object.entries(MODELS)) {
    const answer = await post(model, { authorization: `Bearer ${TOKEN}` });
    assert.equal(answer.status, 200, name);
    await assertRedSquare(folder.write(`${name}.png`, await answer.bytes()));
  }

  await succeeds(service.stop());
  const { code, printed } = await box.health();
  assert.equal(code, 1);
  assert.match(printed, /ECONNREFUSED/);
});

test("the health check follows the service's address", async () => {
  const box = container();
  await using _service = box.start(["serve", "--jobs", "1", "--host=127.0.0.2", "--port", "9000"]);
  await eventually(async () => assert.match(await succeeds(box.health()), /"renderers": ?1/));
});

test("the service says what it lacks: a token, or a /tmp", async () => {
  const tokenless = await container().start().ended;
  assert.notEqual(tokenless.code, 0);
  assert.match(tokenless.printed, /needs a token in BACKLOT_TOKEN/);
  const cramped = await container({ env: { BACKLOT_TOKEN: TOKEN }, tmpfs: false }).start().ended;
  assert.equal(cramped.code, 1);
  assert.match(cramped.printed, /add --tmpfs \/tmp/);
});

test("a container compiles nothing that the build warmed", async () => {
  const box = container();
  const warmed = compiled(`${box.root}/var/cache/backlot`);
  await succeeds(box.start(["warm"]).ended);
  assert.deepEqual(compiled(`${box.root}/tmp/cache`).sort(), warmed.sort());

  // That shows nothing if this user cannot use the cache at all, so see that what is missing from it comes back.
  const shaders = warmed.map((line) => line.split(" ")[0]).filter((name) => !name.startsWith("backlot/images"));
  for (const name of shaders) Deno.removeSync(`${box.root}/tmp/cache/${name}`);
  const left = compiled(`${box.root}/tmp/cache`).length;
  await succeeds(
    box.exec(["backlot", "render", "/backlot/node_modules/@backlot/backlot/examples/lamp.glb", "-o", "/tmp/lamp.png"])
      .ended,
  );
  assert.ok(compiled(`${box.root}/tmp/cache`).length > left + 1);
});

test("a job runs in a mounted folder with no /tmp to write to, and a script with one", async () => {
  using folder = sharedFolder();
  const box = container({ binds: { [image.WorkingDir]: folder.path() }, tmpfs: false });
  await succeeds(box.start(["render", "model.glb", "-o", "job.png", "--size", "32", "--tonemap", "none"]).ended);
  await assertRedSquare(folder.path("job.png"));

  folder.write(
    "script.ts",
    `import { render } from "@backlot/backlot";
    await render({ input: "model.glb", output: "script.png", size: 32, tonemap: "none" });`,
  );
  const other = container({ binds: { [image.WorkingDir]: folder.path() } });
  await succeeds(other.start(["deno", "run", "-A", "script.ts"]).ended);
  await assertRedSquare(folder.path("script.png"));
});

test("compose.yaml's workers draw a picture and a video from its Redis, and are healthy with no port", async () => {
  using shared = sharedFolder();
  using scratch = tempFolder();
  const variables = { BACKLOT_TOKEN: TOKEN, BACKLOT_REDIS_PASSWORD: "secret", BACKLOT_SHARED: shared.path() };
  const { worker, redis } = composeFile(variables).services;

  const [command, ...args] = redis.command;
  await using _server = new Deno.Command(command, { args, cwd: scratch.path(), stdout: "null" }).spawn();
  await eventually(() =>
    execFileSync("sh", ["-c", redis.healthcheck.test[1]], {
      env: { ...Deno.env.toObject(), ...redis.environment },
      stdio: "ignore",
    })
  );

  const [{ source, target }] = worker.volumes;
  const binds = { [target]: source, "/etc/hosts": scratch.write("hosts", "127.0.0.1 localhost redis\n") };
  const replica = () => container({ env: worker.environment, binds });
  const boxes = Array.from({ length: worker.deploy.replicas }, replica);
  await using stack = new AsyncDisposableStack();
  const workers = boxes.map((box) => stack.use(box.start(worker.command)));

  const submit = ["farm", "submit", "--wait", "--size", "32", "--tonemap", "none"];
  await succeeds(replica().start([...submit, "model.glb", "-o", "model.png"]).ended);
  await assertRedSquare(shared.path("model.png"));
  Deno.copyFileSync(EXAMPLE_MODEL, shared.path("lamp.glb"));
  const inParts = ["--turntable", "--frames", "8", "--chunk", "2"];
  await succeeds(replica().start([...submit, "lamp.glb", "-o", "spin.mp4", ...inParts]).ended);
  const count = ["-v", "error", "-count_frames", "-show_entries", "stream=nb_read_frames", "-of", "csv=p=0"];
  assert.equal(execFileSync("ffprobe", [...count, shared.path("spin.mp4")], { encoding: "utf8" }).trim(), "8");

  for (const box of boxes) await succeeds(box.health());
  for (const { stop } of workers) {
    const { printed } = await stop();
    assert.match(printed, /^working for redis:6379/);
    assert.doesNotMatch(printed, /warning|error/i);
  }
});
