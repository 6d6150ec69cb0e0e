// The service's page, in Chromium.
import { globSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { unzipSync } from "fflate";
import { render } from "../../mod.ts";
import { triangle } from "../batch/support.ts";
import { png } from "../support/meshes.ts";
import { assert, eventually, longTest, pixel, readPicture, ROOT, tempFolder, test } from "../support/mod.ts";
import { DESKTOP, openUser, PHONE } from "../support/page_user.ts";
import { startService } from "../support/service.ts";

const TOKEN = "sesame";
const SQUARE = "mtllib square.mtl\nv -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nvt 0 0\nusemtl paint\nf 1/1 2/1 3/1 4/1\n";
const HOSTILE = `-i '><img src=x onerror=document.title='owned'>$(touch owned)é`;
const TINY = "32";

const folder = tempFolder();
const [service, user] = await Promise.all([
  startService(["--jobs", "1", "--timeout", "30"], { BACKLOT_TOKEN: TOKEN }),
  openUser(folder.path()),
]);
Deno.test.afterAll(async () => {
  await Promise.all([user, service].map((each) => each[Symbol.asyncDispose]()));
  folder[Symbol.dispose]();
  assert.deepEqual(user.faults, []);
});

const model = folder.write("work/kit/models/square.obj", SQUARE);
const library = folder.write("work/kit/models/square.mtl", "newmtl paint\nKd 1 1 1\nmap_Kd ../textures/red.png\n");
const texture = folder.write("work/kit/textures/red.png", await png([[[255, 0, 0, 255]]]));
folder.write("work/kit/LICENSE.txt", "Anyone may.");
const plain = folder.write("work/plain.obj", triangle());

/** With small pictures from then on. */
async function begin(screen = DESKTOP) {
  await user.visit(service.url, screen);
  await user.until("empty");
  await user.drop(plain);
  await user.setOption("Size", TINY);
  await user.until("done");
}

const uploads = () => user.requests.filter((url) => url.endsWith("/uploads")).length;
const isDisabled = (id) => user.run((id) => document.getElementById(id).disabled, id);
const command = async () => (await user.forms()).Shell;

/** The files that some words of a shell write, beside the user's own. */
async function filesFrom(words) {
  const deno = `${Deno.execPath()} run -A --quiet --config ${join(ROOT, "deno.json")}`;
  const script = `rm -rf out; backlot() { ${deno} ${
    join(ROOT, "cli.ts")
  } "$@"; }; script() { ${deno} "$@"; }; ${words}`;
  const env = { BACKLOT_TOKEN: TOKEN, PYTHONPATH: join(ROOT, "clients/python") };
  const { success, stderr } = await new Deno.Command("sh", { args: ["-c", script], cwd: folder.path("work"), env })
    .output();
  assert.ok(success, `${words}: ${new TextDecoder().decode(stderr)}`);
  const cwd = folder.path("work/out");
  return globSync("*", { cwd }).sort().flatMap((name) => unpacked({ name, bytes: readFileSync(join(cwd, name)) }));
}

function unpacked({ name, bytes }) {
  const files = name.endsWith(".zip") ? Object.entries(unzipSync(bytes)) : [[name, bytes]];
  return files.map(([name, bytes]) => [name, new Uint8Array(bytes)]).sort();
}

const RUNS = {
  "Shell": (text) => text,
  "curl": (text) => text,
  "Job file": (text) => folder.write("work/job.json", text) && "backlot render --job job.json",
  "Node": (text) => `script ${folder.write("work/job.mjs", text)}`,
  "Python": (text) => `/usr/bin/python3 -B ${folder.write("work/job.py", text)}`,
};

async function assertFormsGiveSaved() {
  const saved = await user.save();
  const forms = await user.forms();
  for (const title of Object.keys(RUNS)) {
    assert.deepEqual(await filesFrom(RUNS[title](forms[title])), unpacked(saved), forms[title]);
  }
  return saved;
}

test("a wrong token is told from none, and the page then starts, with nothing from elsewhere", async () => {
  await user.visit(service.url);
  await user.enter("Token", "sesam");
  assert.equal(await user.text("token-problem"), "");
  await user.click("Continue");
  await eventually(async () => assert.match(await user.text("token-problem"), /not this service's token/));
  await user.enter("Token", TOKEN);
  await user.click("Continue");
  await user.until("empty");
  const loaded = await user.run(() => performance.getEntriesByType("resource").map(({ name }) => name));
  assert.deepEqual(loaded.filter((url) => !url.startsWith(service.url)), []);
});

test("each form gives the saved bytes, for a set of a dropped folder with a switch turned off", async () => {
  await begin();
  await user.drop(folder.path("work/kit"));
  await user.setOption("Antialiasing");
  await user.setOption("Angle", "front,hero");
  const saved = await assertFormsGiveSaved();
  assert.deepEqual([saved.name, ...unpacked(saved).map(([name]) => name)], [
    "square.zip",
    "square.front.png",
    "square.hero.png",
  ]);
  assert.equal(await user.run(() => document.querySelectorAll("#view img").length), 2);
});

test("a drag, the wheel and the keys move the camera, on a model that is sent once, and undo takes each back", async () => {
  await begin();
  const release = await user.drag(-50, 25);
  await user.until("moving");
  await eventually(async () => assert.equal(await user.text("badge"), "Preview"));
  assert.ok(await isDisabled("save"));
  await release();
  await user.mouse("mouseWheel", await user.find("Picture"), { deltaX: 0, deltaY: -200 });
  await eventually(async () => assert.match(await command(), /--azimuth=20 --elevation=10 --zoom=1.35$/));
  const job = { input: plain, format: "png", size: 32, azimuth: 20, elevation: 10, zoom: 1.35 };
  assert.deepEqual(await user.save(), { name: "plain.png", bytes: (await render(job)).bytes });
  assert.equal(uploads(), 1);

  await user.find("Picture");
  await user.press("ArrowLeft", 37);
  await user.until("done");
  assert.match(await command(), /--azimuth=30 /);
  for (let step = 0; step < 3; step++) await user.click("Undo");
  assert.equal(await command(), "backlot render plain.obj -o 'out/{name}.png' --size=32x32");
});

test("a failure shows as one, a missing texture can be added, and a file can be exported again", async () => {
  await begin();
  await user.drop(model, library);
  await user.until("failed");
  assert.match(await user.text("problem-text"), /red\.png" did not come with the model/);
  assert.ok(await isDisabled("save"));
  await user.choose("Add the file…", texture);
  const middle = async () => pixel(await readPicture((await user.save()).bytes));
  const [red, green] = await middle();
  assert.ok(red > 3 * green);

  await user.setOption("Exposure", "-1");
  await user.until("failed");
  assert.match(await user.text("problem-text"), /^Exposure: it must be at least 0/);
  assert.ok(await user.run(() => getComputedStyle(document.querySelector("#view")).opacity < 0.5));
  await user.click("Undo");
  await user.drop(folder.write("again/red.png", await png([[[0, 255, 0, 255]]])));
  await Deno.remove(folder.path("again/red.png"));
  await user.setOption("Exposure", "1.1");
  await eventually(async () => assert.ok((await middle())[1] > 3 * green));
});

longTest("an option's own file outlasts a model, and the command names it as it lies", async () => {
  await begin();
  await user.drop(folder.path("work/kit"));
  await user.click("Shot");
  await user.choose("A photograph as the background", folder.write("work/wall.png", await png([[[0, 0, 255, 255]]])));
  await user.until("done");
  await user.drop(folder.path("work/kit"));
  await user.drop(plain);
  const saved = await user.save();
  assert.deepEqual(pixel(await readPicture(saved.bytes), 0, 0), [0, 0, 255, 255]);
  assert.deepEqual(await filesFrom(await command()), unpacked(saved));
});

test("at either size the picture and the controls fit the window, and every control has a name", async () => {
  for (const screen of [DESKTOP, PHONE]) {
    await begin(screen);
    const { picture, ...outside } = await user.run(() => {
      const boxOf = (selector) => document.querySelector(selector).getBoundingClientRect();
      const juts = (selector) => boxOf(selector).bottom > innerHeight || boxOf(selector).right > innerWidth;
      const { scrollWidth, scrollHeight } = document.documentElement;
      const jutting = ["#view img", "#status", "#save", "#use", "#controls"].filter(juts);
      return {
        picture: boxOf("#view img").width,
        jutting,
        scrolls: scrollWidth > innerWidth || scrollHeight > innerHeight,
      };
    });
    assert.deepEqual(outside, { jutting: [], scrolls: false });
    assert.ok(picture > 0.6 * Math.min(screen.width, screen.height), `${picture}`);
    for (const tab of ["Shot", "Model", "All options"]) {
      await user.click(tab);
      const { nodes } = await user.send("Accessibility.getFullAXTree");
      const controls = nodes.filter(({ role }) =>
        /button|box|radio|slider|well|^tab$/i.test(role?.value) && role.value !== "InlineTextBox"
      );
      assert.ok(controls.length > 8);
      assert.deepEqual(controls.filter(({ name }) => !name?.value), []);
    }
  }
});

test("names stay text, and one model's choices do not fail the next", async () => {
  await begin();
  const objects = [{ type: "box", name: HOSTILE, position: { keys: [[0, [0, 0, 0]], [1, [1, 0, 0]]] } }, {
    type: "sphere",
    name: "ball",
  }];
  await user.drop(folder.write(`work/${HOSTILE}.json`, JSON.stringify({ backlot: "scene", objects })));
  await user.click("Model");
  await user.click("Animation > scene");
  await user.click(`Parts > ${HOSTILE}`);
  // The browser itself changes a name that it saves.
  assert.deepEqual(await filesFrom(await command()), [[`${HOSTILE}.png`, (await user.save()).bytes]]);
  assert.deepEqual([await user.text("name"), await user.run(() => document.images.length)], [`${HOSTILE}.json`, 1]);
  assert.ok(!folder.list("work").includes("owned"));
  await user.drop(plain);
  await user.until("done");
  assert.equal(await command(), "backlot render plain.obj -o 'out/{name}.png' --size=32x32");
});

longTest("each form gives the saved bytes of a sample's spin, and of a picture with no occlusion", async () => {
  await user.visit(service.url, PHONE);
  await user.until("empty");
  await user.click("Toy");
  await user.setOption("Size", TINY);
  await user.setOption("Occlusion", "false");
  await user.click("Shot");
  await user.click("Shadow");
  await user.click("Use this…");
  await user.click("Save the sample");
  await eventually(() => Deno.copyFileSync(folder.path("downloads/toy.json"), folder.path("work/toy.json")));
  await user.click("Close");
  assert.match(await command(), /--no-occlusion/);
  await assertFormsGiveSaved();

  await user.click("Make a > Spin");
  await user.enter("Seconds", "0.2");
  await user.until("ready");
  await user.click("Render the spin");
  assert.equal((await assertFormsGiveSaved()).name, "toy.mp4");
});

longTest(
  "a traced picture refines, shows its progress, can be cancelled, and gives advice when it is too long",
  async () => {
    await begin();
    await user.setOption("Size", "1024");
    await user.setOption("Engine", "path");
    await user.setOption("Samples", "60000");
    await eventually(async () => assert.match(await user.text("badge"), /Preview, \d+ samples/));
    await eventually(async () =>
      assert.match(await user.text("status"), /Tracing, \d+%: it may pass this service's 30 s/)
    );
    await user.click("Cancel");
    await service.until(({ busy }) => busy === 0);
    await user.click("Render the picture");
    await user.until("drawing");
    await new Promise((resolve) => setTimeout(resolve, 20_000));
    await user.until("failed");
    assert.match(await user.text("problem-text"), /longer than the 30 s/);
    assert.match(await command(), /--engine=path --samples=60000/);
  },
);
