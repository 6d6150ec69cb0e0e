import { withFlagTables } from "../build/flag_tables.ts";
import { existsSync, globSync } from "node:fs";
import { dirname, join } from "node:path";
import { assert, EXAMPLE_MODEL, ROOT, runDeno, tempFolder, test } from "./support/mod.ts";

const PAGES = globSync(["README.md", "docs/*.md"], { cwd: ROOT });
const read = (page) => Deno.readTextFileSync(join(ROOT, page));

async function check(...args) {
  const { code, stderr } = await new Deno.Command(Deno.execPath(), {
    args: ["check", "--quiet", "--config", join(ROOT, "deno.json"), ...args],
    cwd: ROOT,
  }).output();
  assert.equal(code, 0, new TextDecoder().decode(stderr));
}

test("the manual's programs have sound types, and run", async () => {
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

test("the examples in doc comments have sound types", () =>
  check(
    "--doc-only",
    ...globSync(["*.ts", "{src,plugins}/**/*.ts"], { cwd: ROOT }).filter((file) => /```ts\n/.test(read(file))),
  ));

test("the manual's links lead somewhere", () => {
  const anchors = (page) =>
    [...read(page).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title.toLowerCase().replace(/[^\w -]/g, "").replaceAll(" ", "-")
    );
  const broken = PAGES.flatMap((page) =>
    [...read(page).replace(/```[^]*?```/g, "").matchAll(/\]\(([^):#]*)(?:#([^)]*))?\)/g)].filter(([, file, anchor]) => {
      const target = file ? join(dirname(page), file) : page;
      return !existsSync(join(ROOT, target)) || (anchor && !anchors(target).includes(anchor));
    }).map(([link]) => `${page}: ${link}`)
  );
  assert.deepEqual(broken, []);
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
