// What a batch tells its user: the summary, JSON, the bar and the contact sheet.
import { existsSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { writeReport } from "../../src/batch/report.ts";
import { BROWSER, browserFlags } from "../support/browser.ts";
import { GltfBuilder, png } from "../support/gltf.ts";
import { assert, backlot, jsonLines, readPicture, tempFolder, test } from "../support/mod.ts";
import { COMMAND, QUICK_FLAGS, run, triangle } from "./support.ts";

const HOSTILE =
  `-i "'><script>document.title='owned'<\\script><img src=x> $(touch owned);%d%s#?&amp;\x1b[2J\n\u202e{frame}`;

async function chromium(folder, page, ...flags) {
  const { code, stdout, stderr } = await run([
    BROWSER,
    ...browserFlags(folder.path("profile")),
    ...["--virtual-time-budget=5000", "--dump-dom", ...flags, pathToFileURL(page).href],
  ]);
  assert.equal(code, 0, stderr);
  return stdout;
}

test("a bad model fails alone, and hostile names stay text in messages, JSON, ffmpeg and the report", async () => {
  using folder = tempFolder();
  const broken = new GltfBuilder();
  broken.quad(undefined, { name: HOSTILE, translation: [1e300, 0, 0], mesh: { name: HOSTILE } });
  broken.json.images = [{ uri: `</p><script>document.title='owned'</script>\x1b[2J.png` }];
  broken.json.materials[0].pbrMetallicRoughness.baseColorTexture = { index: broken.add("textures", { source: 0 }) };
  const inputs = [folder.write(`in/${HOSTILE}.obj`, triangle()), folder.write(`in/b/${HOSTILE}.glb`, broken.glb())];
  const flags = [...QUICK_FLAGS, "--turntable", "--frames", "3", "--json", "--report", "pages/sheet.html"];
  const { code, stdout, stderr } = await backlot(["render", "in", "-o", "{name}.webm", ...flags], {
    cwd: folder.path(),
  });
  assert.equal(code, 1);
  for (const character of ["\x1b", "\u202e"]) assert.ok(!(stdout + stderr).includes(character));
  assert.match(stderr, /\n1 rendered, 1 failed in [\d.]+ s\n {2}"in\/b\/-i .*\.glb": .+\n$/);
  const lines = jsonLines(stdout).sort((a, b) => b.outputs.length - a.outputs.length);
  assert.deepEqual(lines.map(({ input }) => folder.path(input)), inputs);
  assert.deepEqual(lines.map(({ outputs }) => outputs), [[folder.path(`${HOSTILE}.webm`)], []]);
  assert.deepEqual(folder.list(), [`${HOSTILE}.webm`, "in", "pages"]);

  const page = await chromium(folder, folder.path("pages/sheet.html"));
  assert.match(page, /<title>Contact sheet<\/title>/);
  assert.doesNotMatch(page.replace(/="[^"]*"/g, ""), /<script|<img/);
  assert.match(page, new RegExp(`<small>${lines[1].error.code}</small><p>.*&lt;script&gt;`));
  const video = new URL(page.match(/<video src="([^"]+)"/)[1], pathToFileURL(folder.path("pages/sheet.html")));
  assert.ok(existsSync(video));
});

test("the report shows its pictures and its style, and its policy stops a script", async () => {
  using folder = tempFolder();
  const picture = folder.write(`a:b/${HOSTILE}.png`, await png([[[255, 0, 255]]]));
  const path = folder.path("sheet.html");
  await writeReport(path, [{ input: HOSTILE, outputs: [picture], warnings: [] }], { inputs: [] });
  Deno.writeTextFileSync(path, "<script>document.title = 'owned'</script>", { append: true });
  assert.match(await chromium(folder, path, `--screenshot=${folder.path("shot.png")}`), /<title>Contact sheet</);
  // Only the style sheet can make one pixel fill a card.
  const pixels = new Uint32Array((await readPicture(folder.path("shot.png"))).color.buffer);
  assert.ok(pixels.filter((pixel) => pixel === 0xffff00ff).length > 200 * 200);
});

test("on a terminal, a bar shows the rate and the time left", async () => {
  using folder = tempFolder();
  for (const name of ["a", "b"]) folder.write(`in/${name}.obj`, triangle());
  const words = [...COMMAND, "in", "-o", "{name}/{frame}.png", ...QUICK_FLAGS, "--turntable", "--frames", "100"];
  const line = `stty cols 100; ${words.map((word) => `'${word.replaceAll("'", `'\\''`)}'`).join(" ")}`;
  const { code, stdout } = await run(["script", "-qec", line, "/dev/null"], { cwd: folder.path(), stdin: "null" });
  assert.equal(code, 0, stdout);
  assert.match(stdout, /\d+% \| \d of 2 inputs \| [\d.]+ frames\/s \| \d+:\d\d left/);
  assert.match(stdout, /2 rendered in/);
});
