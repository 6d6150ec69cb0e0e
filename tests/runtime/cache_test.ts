// The cache only saves time: whatever state it is in, the picture is the same.
import { globSync } from "node:fs";
import { join } from "node:path";
import { png } from "../support/gltf.ts";
import { assert, assertSamePicture, backlot, longTest, pixel, readPicture, tempFolder } from "../support/mod.ts";

longTest("a damaged cache is rebuilt, and none is needed", async () => {
  using folder = tempFolder();
  const { stdout } = await new Deno.Command(Deno.execPath(), { args: ["info", "--json"] }).output();
  // Deno's own cache stays where it is.
  const always = { PATH: Deno.env.get("PATH"), DENO_DIR: JSON.parse(new TextDecoder().decode(stdout)).denoDir };
  const input = folder.write("a.obj", "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nf 1 2 3 4\n");
  const sky = folder.write("sky.png", await png([[[255, 255, 255], [255, 255, 255]]]));
  Deno.mkdirSync(folder.path("tmp"));
  async function draw(env) {
    const args = ["render", input, "-o", folder.path("a.png"), "--size", "16", "--env", sky, "--no-antialias", "-q"];
    const { code, stderr } = await backlot(args, {
      clearEnv: true,
      env: { ...always, TMPDIR: folder.path("tmp"), ...env },
    });
    assert.equal(code, 0, stderr);
    assert.deepEqual(folder.list("tmp"), []);
    return await readPicture(folder.path("a.png"));
  }
  const cached = { XDG_CACHE_HOME: folder.path("cache") };
  const first = await draw(cached);
  assert.ok(pixel(first)[0] > 100);

  const files = globSync(["shim-*", "images/*"], { cwd: folder.path("cache/backlot") })
    .map((name) => join(folder.path("cache/backlot"), name));
  assert.ok(files.length > 1);
  const sound = files.map((path) => Deno.readFileSync(path));
  files.forEach((path, index) => Deno.writeFileSync(path, sound[index].slice().fill(0, 1024)));
  assertSamePicture(await draw(cached), first);
  files.forEach((path, index) => assert.ok(Deno.readFileSync(path).toHex() === sound[index].toHex(), path));

  for (const env of [{}, { XDG_CACHE_HOME: input }]) assertSamePicture(await draw(env), first);
});
