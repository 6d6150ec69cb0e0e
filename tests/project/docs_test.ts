import { withFlagTables } from "../../build/flag_tables.ts";
import { existsSync, globSync } from "node:fs";
import { join } from "node:path";
import { createRenderer } from "../../mod.ts";
import { brokenLinks } from "../support/links.ts";
import { assert, EXAMPLE_MODEL, longTest, readPicture, ROOT, runDeno, tempFolder, test } from "../support/mod.ts";

const PAGES = globSync(["README.md", "docs/*.md"], { cwd: ROOT });
const read = (page) => Deno.readTextFileSync(join(ROOT, page));

async function check(...args) {
  const { code, stderr } = await new Deno.Command(Deno.execPath(), {
    args: ["check", "--quiet", "--config", join(ROOT, "deno.json"), ...args],
    cwd: ROOT,
  }).output();
  assert.equal(code, 0, new TextDecoder().decode(stderr));
}

longTest("the manual's programs have sound types, and run", async () => {
  using folder = tempFolder();
  for (const name of ["chair.glb", "examples/lamp.glb", "uploads/lamp.glb"]) {
    folder.write(name, Deno.readFileSync(EXAMPLE_MODEL));
  }
  const programs = PAGES.flatMap((page) =>
    [...read(page).matchAll(/^```ts(.*)\n([^]*?)^```/gm)].map(([, tag, code], index) => ({
      path: folder.write(`${page}.${index}.ts`, code),
      runs: tag.trim() !== "no-run",
    }))
  );
  await check(...programs.map(({ path }) => path));
  const imports = programs.filter(({ runs }) => runs).map(({ path }) => `await import(${JSON.stringify(path)});`);
  const { code, stdout, stderr } = await runDeno([folder.write("all.ts", imports.join("\n"))], { cwd: folder.path() });
  assert.equal(code, 0, stderr);
  assert.match(stdout, /\[ 2, 4, 6 \]/);
  for (const name of ["lamp.webp", "lamp.mp4", "chair.png", "ball.png", "thumbs/lamp.webp"]) {
    assert.ok(existsSync(folder.path(name)), name);
  }
});

longTest("the examples in doc comments have sound types", () =>
  check(
    "--doc-only",
    ...globSync(["*.ts", "{src,plugins}/**/*.ts"], { cwd: ROOT }).filter((file) => /```ts\n/.test(read(file))),
  ));

test("the manual's links lead somewhere", () => assert.deepEqual(brokenLinks(ROOT), []));

test("a link to an absent file, picture or heading counts as broken", () => {
  using folder = tempFolder();
  folder.write("CHANGELOG.md", "# Two words");
  folder.write(
    "README.md",
    `[a](CHANGELOG.md#two-words) [b](https://example.com) [c](bench) [d](#no) <img src="e.png">`,
  );
  assert.deepEqual(brokenLinks(folder.path()), ["README.md: ](bench)", "README.md: ](#no)", `README.md: src="e.png"`]);
});

test("the table of input formats has every extension that is read, and no other", async () => {
  await using renderer = await createRenderer();
  const [table] = read("docs/formats.md").match(/(^\|.*\n)+/m);
  const listed = table.split("\n").flatMap((row) => row.split("|")[1]?.split(" with ")[0].match(/\.[\w.]+/g) ?? []);
  assert.deepEqual(listed.sort(), [...renderer.formats.inputs].sort());
});

for (const [set, side] of [["gallery", "48"], ["figures", "16"]]) {
  longTest(`examples/${set}.ts draws each picture in docs/${set}, and they are small and all shown`, async () => {
    using folder = tempFolder();
    const { code, stderr } = await runDeno([join(ROOT, `examples/${set}.ts`), folder.path(), side]);
    assert.equal(code, 0, stderr);
    const [drawn, kept] = [folder.path(), join(ROOT, "docs", set)].map((cwd) => globSync("*.webp", { cwd }).sort());
    assert.deepEqual(drawn, kept);
    for (const name of drawn) assert.ok(new Set((await readPicture(folder.path(name))).color).size > 100, name);
    assert.ok(kept.reduce((sum, name) => sum + Deno.statSync(join(ROOT, "docs", set, name)).size, 0) < 300_000);
    const manual = PAGES.map(read).join("\n");
    assert.deepEqual(kept.filter((name) => !manual.includes(`${set}/${name})`)), []);
  });
}

test("the manual's index links to every page", () => {
  const index = read("docs/README.md");
  const pages = globSync("*.md", { cwd: join(ROOT, "docs") });
  assert.deepEqual(pages.filter((page) => !index.includes(`](${page})`)), ["README.md"]);
});

test("the scripts that the manual runs from a checkout exist", () => {
  const scripts = PAGES.flatMap((page) => read(page).match(/(?<=\.\/dev deno run -A )[\w/]+\/\w+\.ts/g) ?? []);
  assert.ok(scripts.length > 0);
  assert.deepEqual(scripts.filter((script) => !existsSync(join(ROOT, script))), []);
});

test("the page on the command has the current flags of render", async () => {
  assert.equal(read("docs/command.md"), await withFlagTables(read("docs/command.md")));
  assert.match(read("docs/command.md"), /`--env-blur <0-1>`/);
});
