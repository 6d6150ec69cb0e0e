import { LiveRenderer } from "../../mod.ts";
import { readNpy } from "../../plugin.ts";
import { assert, assertFails, assertNear, tempFolder, test } from "../support/mod.ts";
import { measureInPython } from "../support/python.ts";
import { filesOf, scene } from "./support.ts";

const link = (name) =>
  `<link name="${name}"><visual><origin xyz="0.5 0 0"/><geometry><box size="1 0.2 0.2"/></geometry></visual></link>`;
const joint = (name, type, parent, child, more) =>
  `<joint name="${name}" type="${type}"><parent link="${parent}"/><child link="${child}"/><origin xyz="1 0 0"/>${more}</joint>`;
const ABOUT_Z = '<axis xyz="0 0 2"/>';
/** Bars of length 1 in the plane Z = 0. The wrist undoes the elbow's turn. */
const ARM = `<robot name="arm">${["base", "upper", "lower", "tip"].map(link).join("")}
  ${joint("elbow", "revolute", "base", "upper", `${ABOUT_Z}<limit lower="-1" upper="2"/>`)}
  ${joint("wrist", "continuous", "upper", "lower", `${ABOUT_Z}<mimic joint="elbow" multiplier="-1"/>`)}
  ${joint("slide", "prismatic", "lower", "tip", '<limit lower="0" upper="0.5"/>')}</robot>`;
const bytesOf = (name, text) => ({ name, bytes: new TextEncoder().encode(text) });
const input = bytesOf("arm.urdf", ARM);
const tipOf = ({ robots: [{ links: { tip } }] }) => [tip[0][3], tip[1][3]];
const tipAt = (elbow, slide) => [2 + Math.cos(elbow) + slide, Math.sin(elbow)];
const framesOf = async (job) => (await filesOf({ input, size: 16, pass: ["id"], ...job })).metadata.frames;

test("joints are set by name, in any unit, and a mimic follows", async () => {
  const [frame] = await framesOf({ joint: ["elbow=90deg", "sl*=250mm"] });
  assertNear(Object.values(frame.robots[0].joints), [Math.PI / 2, -Math.PI / 2, 0.25], 1e-12);
  assertNear(tipOf(frame), [2.25, 1], 1e-12);
  assert.match(
    `${(await filesOf({ input, size: 16, joint: { elbow: 90 } }, "a.png")).warnings}`,
    /"elbow" is set beyond/,
  );
  await assertFails(() => framesOf({ joint: ["elbo=1"] }), "NOT_FOUND", /Did you mean "elbow"/);
  await assertFails(() => framesOf({ joint: ["slide=1deg"] }), "INVALID_ARGUMENT", /slides, and takes no "deg"/);
});

test("a trajectory is followed to its last row, however it was saved, and equals a scene's keys", async () => {
  const keys = { elbow: { keys: [[0, 0], [1, 1]] }, slide: { keys: [[0, 0], [1, 0.5]] } };
  const trajectories = [
    "time,elbow,slide\n0,0,0\n1,1,0.5",
    "\ufeffTime (ms);slide [mm];elbow/position\r\n500;0;0\r\n1000;;0,5\r\n1500;500;1\r\n",
    "%time,elbow,slide\n1700000000000000000,0,0\n1700000001000000000,1,.5",
    "elbow,slide\n0,0\n.5,.25\n1,.5",
  ].map((text) => bytesOf("moves.csv", text));
  const jobs = [
    ...trajectories.map((trajectory) => ({ trajectory })),
    ...[{ joints: keys }, { trajectory: trajectories[0] }].map((more) => (
      { input: scene([{ type: "model", file: input, ...more }]), frames: 3 }
    )),
  ];
  for (const job of jobs) {
    assertNear((await framesOf({ fps: 2, ...job })).flatMap(tipOf), [0, 0.5, 1].flatMap((t) => tipAt(t, t / 2)), 1e-6);
  }
  for (
    const [text, message] of [["t,knee\n0,1", /none of the joints/], ["t,elbow\n1,0\n0,1", /row 3 comes before/], [
      "t,elbow\n0,up",
      /row 2 has "up"/,
    ]]
  ) {
    await assertFails(() => framesOf({ trajectory: bytesOf("a.csv", text) }), "INVALID_INPUT", message);
  }
});

test("random poses keep their limits, stay in view, are the same for both eyes and alone, and label each link", async () => {
  const job = {
    randomJoints: true,
    linkObjects: true,
    joint: { slide: 0.1 },
    frames: 6,
    stereo: 0.01,
    size: 48,
    azimuth: 0,
  };
  const frames = await framesOf(job);
  const elbows = frames.map(({ robots: [{ joints }] }) => joints.elbow);
  assert.equal(new Set(elbows).size, 6);
  assert.ok(elbows.every((value, at) => value >= -1 && value <= 2 && value === elbows[at ^ 1]));
  for (const frame of frames) {
    assertNear(tipOf(frame), tipAt(frame.robots[0].joints.elbow, 0.1), 1e-9);
    assert.deepEqual(frame.objects.map(({ fullPixels, amodalPixels }) => fullPixels - amodalPixels), [0, 0, 0, 0]);
  }
  assert.deepEqual((await framesOf({ ...job, range: [7, 7] }))[0].robots, frames[7].robots);
});

test("the clients pose a robot, and draw a stack of poses, as a job does", async () => {
  using folder = tempFolder();
  const path = folder.write("arm.urdf", ARM);
  const camera = { K: [[8, 0, 2], [0, 8, 20], [0, 0, 1]], R: [[1, 0, 0], [0, -1, 0], [0, 0, -1]], t: [0, 0, 1.1] };
  const files = await filesOf({ input, cameras: [camera], size: 40, pass: ["depth"], joint: { elbow: 1, slide: 0.3 } });
  const expected = readNpy(files["depth/0000.npy"]).data;
  await using renderer = new LiveRenderer({ size: 40 });
  const arm = await renderer.load(path);
  assert.deepEqual(arm.jointLimits, { elbow: [-1, 2], slide: [0, 0.5] });
  const [rest, bent] = await renderer.renderStack([[0, 0], [1, 0.3]].map((row) => ({ camera, joints: [[arm, row]] })), {
    passes: ["depth"],
  });
  assert.deepEqual(bent.depth, expected);
  assert.deepEqual((await renderer.render({ camera, passes: ["depth"] })).depth, rest.depth);
  arm.joints = { elbow: 1 };
  arm.joints.slide = 0.3;
  assert.deepEqual((await renderer.render({ camera, passes: ["depth"] })).depth, expected);
  assert.throws(() => arm.joints = [1], /takes 2 finite numbers/);

  const covered = expected.reduce((sum, depth, at) => sum + (depth > 0 ? at : 0), 0);
  const script = new URL("../clients/python_robot.py", import.meta.url);
  assert.deepEqual(await measureInPython(script, path, JSON.stringify(camera)), {
    joints: { elbow: 1, slide: 0.3 },
    covered: [covered, covered],
  });
});

test("scattered robots lie on the floor as each frame bends them, also in a frame that is drawn alone", async () => {
  using folder = tempFolder();
  folder.write("arms/arm.urdf", ARM);
  const write = (more) =>
    folder.write("s.json", JSON.stringify(scene([{ type: "scatter", from: "arms", count: 2, ...more }])));
  const job = { input: write(), randomJoints: true, frames: 4, pass: ["object"] };
  const frames = await framesOf(job);
  const corners = [0, 1].flatMap((x) => [-0.1, 0.1].flatMap((y) => [-0.1, 0.1].map((z) => [x, y, z, 1])));
  const times = (rows, point) => rows.map((row) => row.reduce((sum, value, at) => sum + value * point[at], 0));
  for (const { robots } of frames) {
    const heights = robots.flatMap(({ baseToWorld, links }) =>
      Object.values(links).flatMap((link) => corners.map((corner) => times(baseToWorld, times(link, corner))[1]))
    );
    assertNear([Math.min(...heights)], [0], 0.04);
  }
  const [alone] = await framesOf({ ...job, range: [2, 2] });
  assert.deepEqual([alone.robots, alone.t], [frames[2].robots, frames[2].t]);
  await assertFails(framesOf({ ...job, input: write({ motion: { type: "fall" } }) }), "INVALID_ARGUMENT", /rigid/);
});

test("a scatter beside a robot keeps its floor, and at rest stays through a trajectory", async () => {
  using folder = tempFolder();
  folder.write("arm.urdf", ARM);
  folder.write("path.csv", "Time,/joint_states/elbow/position,SLIDE（mm）\n0,0,0\n1,1,500");
  folder.write("parts/peg.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4");
  const objects = [
    { type: "model", file: "arm.urdf", position: [1, 0, 0] },
    { type: "model", file: "arm.urdf", name: "spare", visible: false },
    { type: "scatter", from: "parts", count: 1, area: 0.5, motion: { type: "rest" } },
  ];
  const frames = await framesOf({
    input: folder.write("s.json", JSON.stringify(scene(objects))),
    trajectory: folder.path("path.csv"),
    fps: 1,
    pass: ["object"],
  });
  assertNear(frames.flatMap(tipOf), [...tipAt(0, 0), ...tipAt(1, 0.5)], 1e-9);
  assert.equal(frames[0].robots.length, 1);
  const [first, last] = frames.map(({ objects }) => objects.find((object) => object.class === 2).t);
  assert.deepEqual(last, first);
});
