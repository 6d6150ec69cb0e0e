// Every file of a folder of uploads is accounted for, and none gives away another's.
import process from "node:process";
import { png } from "../support/gltf.ts";
import { assert, jsonLines, tempFolder, test } from "../support/mod.ts";
import { batch, COMMAND, QUICK_FLAGS, run, triangle, writeTextured } from "./support.ts";

/** Permissions do not bind root, unless it gives up the right to pass them. */
const AS_A_USER = process.getuid() === 0 ? ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] : [];

test("each upload costs at most itself, and is in the JSON and the report, which shows no absolute path", async () => {
  using folder = tempFolder();
  const uploads = "my secret place/up";
  const write = (name, data) => folder.write(`${uploads}/${name}`, data);
  write("alice/private.png", await png([[[255, 0, 0]]]));
  write("alice/good.obj", `mtllib gone.mtl\nusemtl a\n${triangle()}`);
  writeTextured(folder, `${uploads}/bob/thief`, "../alice/private.png");
  writeTextured(folder, `${uploads}/bob/lost`, "lost.png");
  write("carol/chair.rar", "Rar!");
  write("carol/slip.frag", "void mainImage(out vec4 color, in vec2 pixel) { oops; }");
  write("carol/needy.frag", '#include "gone.glsl"');
  write("locked/a.obj", triangle());
  Deno.chmodSync(folder.path(uploads, "locked"), 0);
  const cwd = folder.path(uploads);
  await run(["sh", "-c", `d=$(printf 'caf\\351'); mkdir "$d"; cp alice/good.obj "$d"`], { cwd });
  const report = folder.path("my secret place/out/sheet.html");
  const flags = ["-o", folder.path("my secret place/out/{name}.png"), ...QUICK_FLAGS, "--json", "--report", report];
  const { code, stdout, stderr } = await run([...AS_A_USER, ...COMMAND, cwd, ...flags]);
  Deno.chmodSync(folder.path(uploads, "locked"), 0o755);
  assert.equal(code, 1, stderr);
  const lines = Object.fromEntries(jsonLines(stdout).map((line) => [line.input.slice(cwd.length + 1), line]));
  const stateOf = ({ error, passedOver, warnings }) =>
    error?.code ?? `${passedOver ? "passed" : "done"} ${warnings.length}`;
  assert.deepEqual(Object.fromEntries(Object.entries(lines).map(([name, line]) => [name, stateOf(line)])), {
    "alice/good.obj": "done 1",
    "bob/lost.obj": "NOT_FOUND",
    "bob/thief.obj": "OUTSIDE_ROOT",
    "caf\ufffd": "INVALID_INPUT",
    "carol/chair.rar": "passed 1",
    "carol/needy.frag": "NOT_FOUND",
    "carol/slip.frag": "SHADER_FAILED",
    "locked": "INVALID_INPUT",
  });
  const page = Deno.readTextFileSync(report);
  for (const name of [...Object.keys(lines).map((name) => `<b>up/${name}</b>`), "gone.mtl"]) {
    assert.ok(page.includes(name), name);
  }
  assert.doesNotMatch(page, /secret|backlot-test/);

  const widened = { input: `${cwd}/bob/thief.obj`, output: folder.path("a.png"), root: cwd };
  assert.equal((await batch(widened))[0].error, undefined);
});
