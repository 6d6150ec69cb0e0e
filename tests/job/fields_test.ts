// Each field of a job reaches the part of the library that it stands for.
import * as fc from "fast-check";
import { join } from "node:path";
import { render } from "../../mod.ts";
import { catalogOf } from "../../src/job/catalog.ts";
import { checkFields } from "../../src/job/check_fields.ts";
import { jobSchema } from "../../src/job/schema.ts";
import { GltfBuilder, png, unlit } from "../support/gltf.ts";
import {
  assert,
  assertFails,
  assertNear,
  EXAMPLE_MODEL,
  pixel,
  readPicture,
  ROOT,
  tempFolder,
  test,
} from "../support/mod.ts";

const RED = [1, 0, 0, 1];
const GREEN = [0, 1, 0, 1];
const BLUE = [0, 0, 1, 1];

function drawer(folder, input) {
  return async (job) => {
    const { results } = await render({
      input,
      output: folder.path("out.png"),
      size: [32, 32],
      tonemap: "none",
      ...job,
    });
    return await readPicture(results[0].outputs[0]);
  };
}

test("scene, variant, animation, camera and up choose what is seen", async () => {
  using folder = tempFolder();
  const file = new GltfBuilder();
  const mappings = [{ material: file.add("materials", unlit(GREEN)), variants: [0] }];
  const red = file.quad(unlit(RED), { primitive: { extensions: { KHR_materials_variants: { mappings } } } });
  const blue = file.quad(unlit(BLUE));
  const lens = file.add("cameras", {
    name: "aside",
    type: "orthographic",
    orthographic: { xmag: 1, ymag: 1, znear: 0, zfar: 9 },
  });
  const camera = file.add("nodes", { camera: lens, translation: [5, 0, 1] });
  file.animate({ node: red, path: "translation" }, [0, 1], [[0, 0, 0], [5, 0, 0]]);
  Object.assign(file.json, {
    scenes: [{ nodes: [red, camera] }, { name: "other", nodes: [blue] }],
    extensions: { KHR_materials_variants: { variants: [{ name: "green" }] } },
  });
  const draw = drawer(folder, folder.write("choices.glb", file.glb()));
  const cases = [
    [{}, RED],
    [{ scene: "other" }, BLUE],
    [{ variant: "green" }, GREEN],
    [{ camera: "aside" }, [0, 0, 0, 0]],
    [{ camera: "aside", animation: 0, time: 1 }, RED],
    [{ up: "z", eye: [0, 5, 0.1], target: [0, 0, 0] }, RED],
    [{ up: "z", eye: [0, -1, 5], target: [0, 0, 0] }, [0, 0, 0, 0]],
  ];
  for (const [job, color] of cases) {
    assertNear(pixel(await draw(job)), color.map((value) => 255 * value), 0, JSON.stringify(job));
  }

  const turned = {
    input: folder.path("choices.glb"),
    output: folder.path("{frame}.png"),
    size: [8, 8],
    metadata: true,
  };
  const { results } = await render({ ...turned, turntable: true, frames: 2, time: 0.5 });
  assert.deepEqual(JSON.parse(Deno.readTextFileSync(results[0].outputs[2])).frames.map(({ time }) => time), [0.5, 0.5]);
});

test("envRotation turns the surroundings, and bloom spills past an edge", async () => {
  using folder = tempFolder();
  const halves = await png(
    [[...Array(8).fill([255, 0, 0, 255]), ...Array(8).fill([0, 0, 255, 255])]].flatMap((row) => Array(8).fill(row)),
  );
  const draw = drawer(folder, EXAMPLE_MODEL);
  const sky = { env: folder.write("halves.png", halves), background: "env", azimuth: 0 };
  const one = pixel(await draw(sky), 0, 0);
  const other = pixel(await draw({ ...sky, envRotation: 180 }), 0, 0);
  assertNear([one[0], one[2]], [other[2], other[0]], 2);
  assert.ok(Math.abs(one[0] - one[2]) > 200);

  const bright = { background: "black", envIntensity: 30 };
  const lit = ({ color }) => color.filter((value, i) => i % 4 === 0 && value > 8).length;
  assert.ok(lit(await draw({ ...bright, bloom: true })) > 1.2 * lit(await draw(bright)));
});

test("no pass or frame replaces a file that the job reads", async () => {
  using folder = tempFolder();
  const picture = await png([[[255, 0, 0, 255]]]);
  const names = ["normal.png", "wood.png", "s0000.png", "s0001.png"];
  for (const name of names) folder.write(name, picture);
  folder.write("m.mtl", "newmtl m\nmap_Kd normal.png\n");
  const input = folder.write("m.obj", "mtllib m.mtl\nusemtl m\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n");
  const preset = { version: 1, shader: "Unlit", properties: { _MainTex: "wood.png" } };
  const shader = folder.write("c.frag", "void mainImage(out vec4 c, vec2 p) { c = texture(iChannel0, p); }");
  const jobs = [
    { input, output: folder.path("{pass}.png"), pass: ["color", "normal"] },
    { input, output: folder.path("wood.png"), material: folder.write("wood.json", JSON.stringify(preset)) },
    { input: shader, output: folder.path("s{frame}.png"), channel: [folder.path("s{frame}.png")], frames: 2 },
  ];
  for (const job of jobs) await assert.rejects(render({ ...job, size: [8, 8] }), /would replace/);
  for (const name of names) assert.ok(picture.equals(Deno.readFileSync(folder.path(name))), name);
});

test("a dataset that fails to be redone keeps its passes and metadata in step", async () => {
  using folder = tempFolder();
  const job = { input: EXAMPLE_MODEL, output: folder.path("{frame}.{pass}.png"), size: [16, 16], views: 3 };
  const contents = () => folder.list().map((name) => [name, Deno.readFileSync(folder.path(name))]);
  await render({ ...job, pass: ["color", "depth"] });
  const before = contents();
  await assert.rejects(render({ ...job, pass: ["color", "depth"], seed: 5, depthScale: 1e9 }), /depth/);
  assert.deepEqual(contents(), before);
});

test("a misspelt hook is refused, and a slip in a plugin is placed by its line", async () => {
  using folder = tempFolder();
  const write = (name, hooks) =>
    folder.write(
      name,
      `import { definePlugin } from ${JSON.stringify(join(ROOT, "plugin.ts"))};
      export default definePlugin(import.meta, () => ({ name: "mine", ${hooks} }));`,
    );
  const draw = drawer(folder, folder.write("a.off", "OFF"));
  await assertFails(draw({ plugin: [write("typo.js", "renders() {}")] }), "INVALID_ARGUMENT", /mean "render"/);
  const slip = write("slip.js", `load: (assets) => assets.format(".off", (bytes) => bytes.faces.length)`);
  await assertFails(draw({ plugin: [slip] }), "INVALID_INPUT", /plugin "mine" at slip\.js:2/);
});

test("the published schema and the checks of a job accept the same values", async () => {
  const { options } = await catalogOf();
  const schema = jobSchema(options);
  const word = fc.constantFrom("", "a", "a=1", "front", "color", "none", "a.json", "y");
  const single = fc.oneof(word, fc.constantFrom(-1, 0, 0.5, 1, 2, 64, 1e6, true, false, null));
  const value = fc.oneof(
    single,
    fc.array(single, { maxLength: 4 }),
    fc.array(fc.array(single, { maxLength: 3 }), { maxLength: 2 }),
    fc.dictionary(word, single, { maxKeys: 2, noNullPrototype: true }),
  );
  const samples = await fc.sample(value, { seed: 1, numRuns: 300 });
  for (const name of Object.keys(options).filter((name) => name !== "job")) {
    for (const sample of samples) {
      let problem;
      try {
        checkFields({ [name]: sample }, options);
      } catch (error) {
        problem = error.message;
      }
      // A schema says nothing of a path's ending.
      if (problem?.includes("must end in")) continue;
      assert.equal(!problem, schema.safeParse({ [name]: sample }).success, `${name}: ${JSON.stringify(sample)}`);
    }
  }
});
