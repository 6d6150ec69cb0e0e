// Installs Backlot in each way that it is offered, in an empty folder, with no Deno on PATH, no compiler and no cache.
import { cpSync, existsSync, globSync, readdirSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { CARRIED } from "../../build/carried.ts";
import config from "../../deno.json" with { type: "json" };
import { shimKey } from "../../ffi/compile.ts";
import manifest from "../../package.json" with { type: "json" };
import { VERSION } from "../../src/base/version.ts";
import { sameScene } from "../clients/same_scene.ts";
import { decoderModels } from "../support/decoder_models.ts";
import { brokenLinks } from "../support/links.ts";
import {
  assert,
  assertNear,
  eventually,
  longTest,
  pixel,
  readPicture,
  ROOT,
  tempFolder,
  test,
} from "../support/mod.ts";
import { startRegistry } from "../support/registry.ts";
import { startService } from "../support/service.ts";
import { tiledExr } from "../support/tiled_exr.ts";

const DENO = Deno.execPath();
/** The oldest that Deno itself runs on. */
const OLDEST_GLIBC = 27;
/** A time limit puts a job in a child process. */
const SCRIPT = `
import { render } from "@backlot/backlot";
import molecules from "./plugin/mod.ts";

const size = [32, 32];
await render({ input: "models/draco.glb", output: "library.png", size, tonemap: "none" });
await render({ input: "plugin/benzene.xyz", output: "library.ppm", size, plugin: [molecules()], timeout: 300 });
`;

const scratch = tempFolder();
Deno.test.afterAll(() => scratch[Symbol.dispose]());

function once(make) {
  let made;
  return () => made ??= make();
}

/** A PATH with every program of this machine but Deno. */
const pathWithoutDeno = once(() => {
  Deno.mkdirSync(scratch.path("bin"));
  return Deno.env.get("PATH").split(":").map((folder) => {
    if (!existsSync(join(folder, "deno"))) return folder;
    const copy = Deno.makeTempDirSync({ dir: scratch.path("bin") });
    for (const name of readdirSync(folder)) if (name !== "deno") Deno.symlinkSync(join(folder, name), join(copy, name));
    return copy;
  }).join(":");
});

function start([command, ...args], cwd, env = {}) {
  env = { NO_COLOR: "1", PATH: pathWithoutDeno(), npm_config_prefer_offline: "true", ...env };
  const signal = AbortSignal.timeout(400_000);
  return new Deno.Command(command, { args, cwd, env, signal, stdin: "null", stdout: "piped", stderr: "piped" }).spawn();
}

/** Asserts the exit status, and gives all that was printed. */
async function run(words, cwd = ROOT, env = {}, status = 0) {
  const { code, stdout, stderr } = await start(words, cwd, env).output();
  const printed = new TextDecoder().decode(stdout) + new TextDecoder().decode(stderr);
  assert.equal(code, status, `${words.join(" ")}\n${printed}`);
  return printed;
}

const packages = once(async () => {
  await run([DENO, "run", "-A", "build.ts", "packages", scratch.path("dist")]);
  return { jsr: scratch.path("dist/jsr"), tarball: scratch.path(`dist/backlot-backlot-${VERSION}.tgz`) };
});
const models = once(decoderModels);
const denoFolders = once(async () => JSON.parse(await run([DENO, "info", "--json"])));

/** A user's folder, with models, a plugin and a script. */
async function project(name) {
  const path = (...names) => scratch.path(name, "my project", ...names);
  for (const [model, bytes] of Object.entries(await models())) {
    scratch.write(`${name}/my project/models/${model}.glb`, bytes);
  }
  cpSync(join(ROOT, "examples/plugin"), path("plugin"), { recursive: true });
  Deno.writeTextFileSync(path("script.ts"), SCRIPT);
  const env = { CC: "no-such-cc", XDG_CACHE_HOME: scratch.path(name, "cache") };
  return { path, env, run: (words, status) => run(words, path(), env, status) };
}

async function npmProject(name, specifier) {
  const user = await project(name);
  Deno.writeTextFileSync(user.path("package.json"), "{}");
  return { ...user, install: (env) => run(["npm", "install", specifier], user.path(), env) };
}

/** A batch in a child process that needs every decoder and the plugin, then a script. */
async function assertWorks({ path, run }, backlot, deno) {
  const flags = ["--size", "32x32", "--tonemap", "none", "--plugin", "plugin/mod.ts"];
  await run([...backlot, "render", "models", "plugin/benzene.xyz", "-o", "out/{name}.png", ...flags]);
  await run([...deno, "run", "-A", "script.ts"]);

  for (const file of ["library.png", ...Object.keys(await models()).map((name) => `out/${name}.png`)]) {
    const picture = await readPicture(path(file));
    assertNear(pixel(picture), [255, 0, 0, 255], 12, file);
    assert.equal(pixel(picture, 0, 0)[3], 0, file);
  }
  assert.ok((await readPicture(path("out/benzene.png"))).color.includes(255));
  assert.match(Deno.readTextFileSync(path("library.ppm")), /^P6\s32 32\s/);
}

test("every file that names a version names the same one", async () => {
  assert.deepEqual([manifest.name, manifest.version, config.version], [config.name, VERSION, VERSION]);
  assert.ok(Deno.readTextFileSync(join(ROOT, "clients/python/pyproject.toml")).includes(`version = "${VERSION}"`));
  assert.deepEqual(Object.keys(manifest.exports), Object.keys(config.exports));

  const entries = Object.values(config.exports).map((path) => `import ${JSON.stringify(join(ROOT, path))};`);
  const info = [DENO, "info", "--json", "--quiet", "--config", "deno.json"];
  const { modules } = JSON.parse(await run([...info, scratch.write("entries.ts", entries.join("\n"))]));
  const imported = modules.flatMap(({ dependencies = [] }) => dependencies.map(({ specifier }) => specifier));
  const needed = Object.entries(config.imports).filter(([name]) =>
    !(name in CARRIED) && imported.some((used) => `${used}/`.startsWith(`${name}/`))
  );
  const { deno, ...optional } = manifest.optionalDependencies;
  assert.deepEqual(
    Object.entries({ ...manifest.dependencies, ...optional }).map(([name, version]) => `npm:${name}@${version}`).sort(),
    needed.map(([, specifier]) => specifier).sort(),
    "run: ./dev deno run -A build.ts manifest && ./dev deno install",
  );
  const [, pinned] = Deno.readTextFileSync(join(ROOT, "dev")).match(/^DENO_VERSION=(.+)$/m);
  assert.deepEqual([deno, Object.keys(optional)], [pinned, ["occt-import-js"]]);
});

longTest("the checkout publishes with no slow types, and without its tests and tools", async () => {
  const printed = await run([DENO, "publish", "--dry-run", "--allow-dirty"]);
  // Plugins and a child's delegate are imported by their absolute URLs, which publishing has no need to rewrite.
  assert.deepEqual(printed.match(/^warning\S*/gim), Array(3).fill("warning[unanalyzable-dynamic-import]:"), printed);
  assert.match(printed, /--> .*src\/plugin\/import\.ts/);
  const files = [...printed.matchAll(/^ +(file:\S+) \(/gm)].map(([, url]) => decodeURIComponent(url).split(ROOT)[1]);
  assert.ok(files.includes("native/shim.c") && files.includes("plugins/shading/standard/standard.glsl"));
  assert.deepEqual(files.filter((file) => /^(tests|bench|build|bin|dev|dist|package|\.)/.test(file)), []);
});

longTest(
  "packages carry this source's shim for both architectures, asking no more of glibc than Deno does",
  async () => {
    assert.deepEqual(JSON.parse(Deno.readTextFileSync(join(ROOT, "native/prebuilt.json"))), {});
    const shims = JSON.parse(Deno.readTextFileSync(join((await packages()).jsr, "native/prebuilt.json")));
    for (const [architecture, machine] of [["x86_64", /X86-64/], ["aarch64", /AArch64/]]) {
      const path = scratch.write(`${architecture}.so`, Uint8Array.fromBase64(shims[shimKey(architecture)]));
      const elf = await run(["readelf", "--wide", "--file-header", "--dynamic", "--dyn-syms", path], ROOT, {
        LC_ALL: "C",
      });
      assert.match(elf, machine);
      assert.match(elf, /NODELETE/);
      assert.doesNotMatch(elf, /GLIBC_/);

      // glibc keeps each symbol's first version, which tells when it came.
      const compiler = architecture === Deno.build.arch ? "cc" : `${architecture}-linux-gnu-gcc`;
      const folder = dirname((await run([compiler, "-print-file-name=libc.so.6"])).trim());
      const libraries = readdirSync(folder).filter((name) => /^(lib(c|dl|pthread)|ld-linux.*)\.so\.\d$/.test(name));
      const glibc = await run(["readelf", "--wide", "--dyn-syms", ...libraries], folder);
      const old = [...glibc.matchAll(/ (\w+)@+GLIBC_2\.(\d+)/g)].filter(([, , minor]) => minor <= OLDEST_GLIBC);
      const needed = [...elf.matchAll(/GLOBAL .* UND (\w+)/g)].map(([, name]) => name);
      assert.ok(needed.includes("dlopen"));
      assert.deepEqual(needed.filter((name) => !old.some(([, known]) => known === name)), []);
    }
  },
);

longTest("the JSR package works when a registry serves it", async () => {
  const user = await project("jsr");
  Deno.mkdirSync(scratch.path("registry"));
  await using registry = startRegistry(scratch.path("registry"));
  // Modules are cached by address, so the cache is new but for npm's packages.
  Object.assign(user.env, { JSR_URL: registry.url, DENO_DIR: scratch.path("deno") });
  Deno.mkdirSync(user.env.DENO_DIR);
  Deno.symlinkSync((await denoFolders()).npmCache, join(user.env.DENO_DIR, "npm"));
  await run(
    [DENO, "publish", "--token", "stand-in", "--no-check", "--no-provenance", "--allow-dirty"],
    (await packages()).jsr,
    user.env,
  );

  await user.run([DENO, "add", "jsr:@backlot/backlot"]);
  const backlot = [DENO, "run", "-A", "jsr:@backlot/backlot/cli"];
  await assertWorks(user, backlot, [DENO]);
  assert.match(await user.run([...backlot, "doctor"]), /^ok +prebuilt shim/);
});

const fromTarball = once(async () => {
  const user = await npmProject("tarball", (await packages()).tarball);
  await user.run(["sh", "-c", "command -v deno || exit 9"], 9);
  // A user's settings must not be what keeps it quiet.
  return { ...user, installing: await user.install({ ...user.env, npm_config_loglevel: "notice" }) };
});

test("npm installs the tarball with no warning of engines or deprecation, as it would on any Node that is claimed", async () => {
  const { path, installing } = await fromTarball();
  assert.match(installing, /^added \d+ packages/m);
  // Newer versions of npm list every package that has an install script, as Deno's has.
  assert.deepEqual(installing.match(/^npm warn (?!install-scripts).*/gim), null);

  const { subset } = createRequire(path("node_modules/sharp/package.json"))("semver");
  const { packages } = JSON.parse(Deno.readTextFileSync(path("node_modules/.package-lock.json")));
  const unfit = Object.entries(packages).filter(([, { engines, deprecated }]) =>
    deprecated || !subset(manifest.engines.node, engines?.node ?? "*")
  );
  assert.deepEqual(unfit.map(([name]) => name), []);
});

longTest("the installed binaries need the glibc that the manual names", async () => {
  const { path } = await fromTarball();
  const binaries = globSync(["@deno/*/deno", "**/*.node", "**/*.so.*"], { cwd: path("node_modules") });
  const versions = await run(["readelf", "--version-info", ...binaries], path("node_modules"));
  const newest = Math.max(...[...versions.matchAll(/GLIBC_2\.(\d+)/g)].map(([, minor]) => Number(minor)));
  assert.match(Deno.readTextFileSync(join(ROOT, "docs/install.md")), new RegExp(`\\| glibc +\\| 2\\.${newest}\\b`));
});

longTest("the npm package reads HDR and EXR, in lines and in tiles, with the files that it carries", async () => {
  const { path, run } = await fromTarball();
  for (const name of Object.keys(CARRIED)) assert.ok(!existsSync(path("node_modules", name)), name);
  const { writeExr, writeHdr } = await import("hdrify");
  const green = () => ({
    width: 8,
    height: 4,
    data: Float32Array.from({ length: 4 * 8 * 4 }, (_, i) => i % 2),
    linearColorSpace: "linear-rec709",
  });
  const skies = { "sky.hdr": writeHdr(green()), "lines.exr": writeExr(green()), "tiles.exr": tiledExr(green()) };
  for (const [name, bytes] of Object.entries(skies)) {
    Deno.writeFileSync(path(name), bytes);
    const flags = ["--env", name, "--background", "env", "--size", "16", "--tonemap", "none", "-o", `${name}.png`];
    await run([path("node_modules/.bin/backlot"), "render", "models/draco.glb", ...flags]);
    assertNear(pixel(await readPicture(path(`${name}.png`)), 0, 0), [0, 255, 0, 255], 12, name);
  }
});

test("the npm tarball gives the command, the library and its types", async () => {
  const user = await fromTarball();
  await assertWorks(user, ["npx", "--no", "backlot"], ["npx", "--no", "deno"]);
  const findings = await user.run(["npx", "--no", "backlot", "doctor"]);
  assert.match(findings, /^ok +prebuilt shim/);
  assert.doesNotMatch(findings, /compiler/);
  Deno.writeTextFileSync(
    user.path("wrong.ts"),
    `import { render } from "@backlot/backlot"; render({ input: "a", output: 1 });`,
  );
  assert.match(
    await user.run(["npx", "--no", "deno", "check", "wrong.ts"], 1),
    /'number' is not assignable to type 'string/,
  );
});

test("Node renders through the npm package, and ends by itself", async () => {
  const { path, run } = await fromTarball();
  Deno.copyFileSync(join(ROOT, "tests/clients/node_user.mjs"), path("node_user.mjs"));
  assert.equal(await run(["node", "node_user.mjs"]), "");
});

longTest("one scene gives the same bytes from the command, Deno, Node, Python and the service", async () => {
  const { path, env } = await fromTarball();
  const files = await sameScene();
  Deno.mkdirSync(path("same"));
  for (const [name, bytes] of Object.entries(files)) Deno.writeFileSync(path("same", name), bytes);
  Deno.copyFileSync(join(ROOT, "tests/clients/same_scene.mjs"), path("same/draw.mjs"));
  const command = path("node_modules/.bin/backlot");
  const within = (...words) =>
    run(words, path("same"), { ...env, BACKLOT: command, PYTHONPATH: join(ROOT, "clients/python") });
  await within(command, "render", "scene.json", "--time", "0.5", "-o", "expected.png");
  assert.ok(new Set((await readPicture(path("same/expected.png"))).color).size > 100);
  await within("node", "draw.mjs");
  await within("npx", "--no", "deno", "run", "-A", "draw.mjs");
  await within("/usr/bin/python3", "-B", join(ROOT, "tests/clients/same_scene.py"));

  await using service = await startService(["--jobs", "1"]);
  const form = new FormData();
  form.append("scene", new TextDecoder().decode(files["scene.json"]));
  for (const name of Object.keys(files).slice(1)) form.append("file", new File([files[name]], name));
  assert.deepEqual(
    await (await service.post("/render?time=0.5", form)).bytes(),
    Deno.readFileSync(path("same/expected.png")),
  );
});

longTest(
  "Python renders through a package that pip installs from the checkout, or with the installed command",
  async () => {
    const { path, env } = await fromTarball();
    const pip = ["/usr/bin/python3", "-m", "pip", "install", "--no-index", "--no-deps", "--no-build-isolation"];
    await run([...pip, "--target", path("site"), join(ROOT, "clients/python")]);
    const python = (words, more) =>
      run(["/usr/bin/python3", ...words], path(), { ...env, PYTHONPATH: path("site"), ...more });
    assert.equal(
      await python([join(ROOT, "tests/clients/python_user.py")], { BACKLOT: path("node_modules/.bin/backlot") }),
      "",
    );
    const found = await python(["-c", "import backlot; print(backlot._pipe.find_command(), end='')"]);
    assert.equal(Deno.realPathSync(found), Deno.realPathSync(join(ROOT, "dev")));
  },
);

test("the manual's links lead somewhere in both packages, and an example runs once it is copied out", async () => {
  const { path, run } = await fromTarball();
  const installed = path("node_modules/@backlot/backlot");
  assert.deepEqual([installed, (await packages()).jsr].flatMap(brokenLinks), []);
  cpSync(join(installed, "examples"), path("examples"), { recursive: true });
  await run(["npx", "--no", "deno", "run", "-A", "examples/material_grid.ts", "grid.png"]);
  assert.equal((await readPicture(path("grid.png"))).width, 720);
});

test("a global install, which has no package.json above it, runs a batch", async () => {
  const { path, run } = await fromTarball();
  Deno.renameSync(path("node_modules"), scratch.path("tarball/node_modules"));
  try {
    const backlot = scratch.path("tarball/node_modules/.bin/backlot");
    const flags = ["--size", "8x8", "--timeout", "300", "-o", path("global.png")];
    await run(["env", "--chdir", scratch.path(), backlot, "render", path("models/draco.glb"), ...flags]);
    assert.equal(pixel(await readPicture(path("global.png")))[3], 255);
  } finally {
    Deno.renameSync(scratch.path("tarball/node_modules"), path("node_modules"));
  }
});

test("the launcher passes on the exit status and signals", async () => {
  const { path, env, run } = await fromTarball();
  await run(["npx", "--no", "backlot", "render", "absent.glb", "-o", "absent.png"], 1);
  await run(["npx", "--no", "backlot", "paint"], 2);
  for (const [signal, status] of [["SIGINT", 130], ["SIGTERM", 143]]) {
    const flags = ["--size", "16x16", "--turntable", "--frames", "100000", "-o", `${signal}/{frame}.png`];
    const child = start([path("node_modules/.bin/backlot"), "render", "models/draco.glb", ...flags], path(), env);
    const ending = child.output();
    await eventually(() => assert.ok(readdirSync(path(signal)).length > 1)).finally(() => child.kill(signal));
    const { code, signal: killedBy } = await ending;
    assert.deepEqual([code, killedBy], [status, null]);
    assert.deepEqual(readdirSync(path(signal)).filter((name) => !name.endsWith(".png")), []);
  }
});

longTest("an install from git needs no compiler until its first use", async () => {
  // A repository of the working tree as it is, committed or not.
  const repository = scratch.path("repository");
  const files = (await run(["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"])).split("\0");
  for (const file of files.filter((file) => file && existsSync(join(ROOT, file)))) {
    cpSync(join(ROOT, file), join(repository, file));
  }
  const isolated = { GIT_CONFIG_GLOBAL: "/dev/null", GIT_CONFIG_NOSYSTEM: "1" };
  const git = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.com"];
  for (const words of [["init"], ["add", "."], ["commit", "-m", "Test"]]) {
    await run([...git, ...words], repository, isolated);
  }

  const user = await npmProject("git", `git+file://${repository}`);
  await user.install({ CC: "no-such-cc" });
  assert.match(await user.run(["npx", "--no", "backlot", "doctor"], 1), /^missing C compiler.*apt install gcc/);
  assert.deepEqual(brokenLinks(user.path("node_modules/@backlot/backlot")), []);
  user.env.CC = Deno.env.get("CC") ?? "cc";
  await assertWorks(user, ["npx", "--no", "backlot"], ["npx", "--no", "deno"]);
});
