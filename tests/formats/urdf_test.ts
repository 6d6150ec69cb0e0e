import { Buffer } from "node:buffer";
import { parseUrdf } from "../../plugins/formats/urdf/parse.ts";
import { parseZip } from "../../plugins/formats/zip/parse.ts";
import { DEFAULT_LIMITS } from "../../src/data/limits.ts";
import { catalogOf } from "../../src/job/catalog.ts";
import { beginLoad, readAsset } from "../../src/stages/loader/read.ts";
import { Registry } from "../../src/stages/loader/registry.ts";
import { collada, dressed, geometry, material, SHAPE } from "../support/collada.ts";
import { areasOf, drawnParts, parseWith, png } from "../support/meshes.ts";
import { assert, assertFails, assertNear, tempFolder, test } from "../support/mod.ts";
import { zip } from "../support/zip.ts";

const QUARTER = Math.PI / 2;
const BOX = '<box size="1 1 1"/>';
const RED = '<material name="red"><color rgba="1 0 0 1"/></material>';
const OBJ = "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n";

const robot = (...body) => `<?xml version="1.0"?>\n<!-- <arm> -->\n<robot name="arm">${body.join("\n")}</robot>`;
const visual = (shape, more = "", tag = "visual") => `<${tag}><geometry>${shape}</geometry>${more}</${tag}>`;
const link = (name, ...body) => `<link name="${name}">${body.join("")}</link>`;
const mesh = (path, scale = "1 1 1") => `<mesh filename="${path}" scale="${scale}"/>`;
const joint = (name, type, parent, child, more = "") =>
  `<joint name="${name}" type="${type}"><parent link="${parent}"/><child link="${child}"/>${more}</joint>`;
/** One triangle, which reaches `size` along X and Y. */
const stl = (size = 1) =>
  `solid a\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex ${size} 0 0\nvertex 0 ${size} 0\nendloop\nendfacet\nendsolid\n`;

const parse = (text, files, more) => parseWith(parseUrdf, text, { name: "arm.urdf", files, ...more });
const showing = (visuals, files, more) => parse(robot(link("base", ...visuals)), files, more);
const cornersIn = (asset) => drawnParts(asset).flatMap(({ corners }) => corners);
const reachOf = (asset) => [0, 1, 2].map((axis) => Math.max(...cornersIn(asset).map((corner) => corner[axis])));
const colorsIn = (asset) => drawnParts(asset).map(({ material }) => material.values._Color.slice(0, 3));

/** Joints j0, j1 and so on, in a row. Each is given as its type and its contents. */
function chain(...joints) {
  const rest = joints.map(([type, more], i) => link(`l${i + 1}`) + joint(`j${i}`, type, `l${i}`, `l${i + 1}`, more));
  return parse(robot(link("l0", visual(BOX)), ...rest));
}

/** Reads the first of some files from disk, where no file is found by its name alone. */
async function readFromDisk(files, root = ".") {
  using folder = tempFolder();
  const [model] = Object.entries(files).map(([path, text]) => folder.write(path, text));
  const warnings = [];
  const load = { model, options: { root: folder.path(root) }, limits: DEFAULT_LIMITS };
  const { source, context } = await beginLoad(load, undefined, (message) => warnings.push(message));
  const { asset } = await readAsset(Registry.of((await catalogOf()).plugins), source, context);
  return { ...asset, warnings };
}

test("links hang from joints at their origins, which roll, pitch and yaw about fixed axes", async () => {
  const asset = await parse(
    robot(
      link("hand", visual(mesh("a.stl"), '<origin xyz="0 0 1"/>')),
      link("base"),
      joint("wrist", "fixed", "base", "hand", `<origin xyz="10 20 30" rpy="${QUARTER} 0 ${QUARTER}"/>`),
      '<transmission><joint name="wrist"/></transmission>',
    ),
    { "a.stl": stl() },
  );
  const [{ path, corners }] = drawnParts(asset);
  assert.equal(path, "base/wrist/hand");
  assertNear(corners.flat(), [11, 20, 30, 11, 21, 30, 11, 20, 31], 1e-6);
  const extras = asset.nodes.flatMap(({ extras }) => extras ?? []);
  assert.deepEqual(extras, [{ link: "hand" }, { link: "base" }, { fixedJoint: "wrist" }]);
  assert.deepEqual([asset.up, asset.space], ["z", undefined]);
});

test("a joint has a unit axis, its mimic, and limits only where they mean something", async () => {
  const { nodes, warnings } = await chain(
    ["revolute", '<axis xyz="0 0 -2"/><limit lower="-1" upper="2"/>'],
    ["prismatic", '<limit upper="0.04"/><mimic joint="j0" multiplier="-1"/>'],
    ["revolute", '<limit lower="0" upper="0"/>'],
    ["revolute", '<limit lower="0" upper="-1"/>'],
    ["revolute", '<limit lower="-inf" upper="inf"/>'],
    ["continuous", '<limit lower="-1" upper="1"/><mimic joint="j6"/>'],
    ["floating", '<axis xyz="0 0 0"/>'],
  );
  const axis = [1, 0, 0];
  assert.deepEqual(nodes.flatMap(({ extras }) => extras?.joint ?? extras?.fixedJoint ?? []), [
    { name: "j0", type: "revolute", axis: [0, 0, -1], limits: [-1, 2] },
    { name: "j1", type: "prismatic", axis, limits: [0, 0.04], mimic: { joint: "j0", multiplier: -1, offset: 0 } },
    ...["j2", "j3", "j4"].map((name) => ({ name, type: "revolute", axis })),
    { name: "j5", type: "continuous", axis },
    "j6",
  ]);
  assert.match(warnings.join(), /"j5" mimics "j6", which cannot move/);
});

test("a robot that makes no sense is refused with the cause", async () => {
  const refused = (work, message) => assertFails(work, "INVALID_INPUT", message);
  const mimic = (name) => ["revolute", `<mimic joint="${name}"/>`];
  await refused(() => chain(mimic("j7")), /"j0" mimics "j7", which is no joint/);
  await refused(() => chain(mimic("j1"), mimic("j0")), /in a circle: "j0", "j1", "j0"/);
  await refused(() => chain(["revolut"]), /joint "j0": .*Did you mean "revolute"/);
  await refused(() => chain(["revolute", '<axis xyz="0 0 0"/>']), /joint "j0": .*axis is 0 0 0/);
  await refused(
    () => chain(["fixed", '<origin xyz="0,5 0 0"/>']),
    /"xyz" of <origin> must be 3 numbers, not "0,5 0 0"/,
  );

  const joined = (...pairs) => {
    const joints = pairs.map((pair) => joint(pair, "fixed", ...pair));
    return parse(robot(link("a", visual(BOX)), link("b"), link("c"), ...joints));
  };
  await refused(() => joined("ab"), /no joints connect "a", "c"/);
  await refused(() => joined("ab", "ac", "bc"), /"c" is the child of joints "ac", "bc"/);
  await refused(() => joined("bc", "cb"), /circle among "b", "c"/);
  await refused(() => joined("ab", "ad"), /joint "ad" names "d", which is no link/);
  await refused(() => parse(robot(link("a"), link("a"))), /two links are named "a"/);
  await refused(() => showing([]), /none of its links has a shape/);
  const many = Array(3).fill(visual(BOX));
  await assertFails(() => showing(many, {}, { limits: { parts: 2 } }), "LIMIT_EXCEEDED");
});

test("solids have their measures along Z, and face outwards", async () => {
  for (
    const [shape, reach, volume] of [
      ['<box size="2 4 6"/>', [1, 2, 3], 48],
      ['<sphere radius="2"/>', [2, 2, 2], 32 * Math.PI / 3],
      ['<cylinder radius="1" length="6"/>', [1, 1, 3], 6 * Math.PI],
      ['<capsule radius="1" length="6"/>', [1, 1, 4], (6 + 4 / 3) * Math.PI],
    ]
  ) {
    const asset = await showing([visual(shape)]);
    assertNear(reachOf(asset), reach, 0.01, shape);
    const corners = cornersIn(asset);
    const cones = areasOf(asset.meshes[0]).flatMap((area, i) => area.map((part, k) => part * corners[3 * i][k] / 3));
    assertNear([cones.reduce((sum, cone) => sum + cone)], [volume], volume / 100, shape);
  }
});

test("collision shapes show only where the whole robot has no visuals", async () => {
  const collision = visual('<box size="4 4 4"/>', "", "collision");
  assert.deepEqual(reachOf(await showing([collision])), [2, 2, 2]);
  const mixed = robot(link("a", visual(BOX)), link("b", collision), joint("j", "fixed", "a", "b"));
  assert.deepEqual(reachOf(await parse(mixed)), [0.5, 0.5, 0.5]);
});

test("Collada's unit applies and its up axis does not, glTF is turned, and a scale may mirror", async () => {
  for (const up of ["X_UP", "Y_UP", "Z_UP"]) {
    const file = collada(
      `<node name="base">${SHAPE}</node>`,
      geometry(),
      `<unit meter="0.1"/><up_axis>${up}</up_axis>`,
    );
    const [{ path, corners }] = drawnParts(await showing([visual(mesh("a.dae", "2 -3 1"))], { "a.dae": file }));
    assertNear(corners.flat(), [0, 0, 0, 0.2, 0, 0, 0, -0.3, 0], 1e-6);
    assert.equal(path, "base");
  }
  const positions = Buffer.from(Float32Array.of(0, 0, 0, 1, 0, 0, 0, 2, 0).buffer);
  const gltf = JSON.stringify({
    asset: { version: "2.0" },
    scenes: [{ nodes: [0] }],
    nodes: [{ mesh: 0 }],
    meshes: [{ primitives: [{ attributes: { POSITION: 0 }, indices: 1 }] }],
    accessors: [
      { bufferView: 0, componentType: 5126, count: 3, type: "VEC3" },
      { bufferView: 1, componentType: 5121, count: 3, type: "SCALAR" },
    ],
    bufferViews: [{ buffer: 0, byteLength: 36 }, { buffer: 1, byteLength: 3 }],
    buffers: [{ uri: "positions.bin", byteLength: 36 }, { uri: "indices.bin", byteLength: 3 }],
  });
  const files = { "a.gltf": gltf, "positions.bin": positions, "indices.bin": Uint8Array.of(0, 1, 2) };
  assertNear(reachOf(await showing([visual(mesh("a.gltf"))], files)), [1, 0, 2], 1e-6);

  // The second link starts where the first ends, either once glTF is turned or as it is.
  const links = ["upper", "lower"].map((name) => link(name, visual(mesh("a.gltf"))));
  for (const [end, reach] of [["0 0 2", [1, 0, 4]], ["0 2 0", [1, 4, 0]]]) {
    const elbow = joint("elbow", "fixed", "upper", "lower", `<origin xyz="${end}"/>`);
    assertNear(reachOf(await parse(robot(...links, elbow), files)), reach, 1e-6);
  }
});

test("a joint may hang from a world that is not declared", async () => {
  const weld = joint("weld", "fixed", "world", "base", '<origin xyz="0 0 1"/>');
  assertNear(reachOf(await parse(robot(link("base", visual(BOX)), weld))), [0.5, 0.5, 1.5], 1e-6);
});

test("a mesh keeps its own material, and takes the URDF's where it has none", async () => {
  const green = material("<lambert><diffuse><color>0 1 0 1</color></diffuse></lambert>");
  const files = {
    "a.stl": stl(),
    "own.dae": collada(`<node>${dressed()}</node>`, geometry() + green),
    "bare.dae": collada(`<node>${SHAPE}</node>`),
    "own.obj": `mtllib a.mtl\nusemtl default\n${OBJ}`,
    "blender.obj": `mtllib a.mtl\nusemtl None\n${OBJ}`,
    "bare.obj": OBJ,
    "a.mtl": "newmtl default\nKd 0 1 0\nnewmtl None\nKd 0.8 0.8 0.8\n",
  };
  const colorOf = async (path) => {
    const text = robot(link("base", visual(mesh(path), '<material name="red"/>')), RED);
    return colorsIn(await parse(text, files))[0];
  };
  for (const path of ["a.stl", "bare.dae", "bare.obj", "blender.obj"]) assert.deepEqual(await colorOf(path), [1, 0, 0]);
  for (const path of ["own.dae", "own.obj"]) assert.deepEqual(await colorOf(path), [0, 1, 0]);
});

test("a file that is used again is loaded once, and each use has its own material", async () => {
  const glass = '<material name="red"><color rgba="0.5 0.5 0.5 0.25"/></material>';
  const uses = [RED, "", glass, '<material name="red"/>', '<material name="lost"/>'];
  const asset = await showing(uses.map((use) => visual(mesh("a.stl"), use)), { "a.stl": stl() });
  assert.equal(asset.meshes.length, 1);
  assertNear(colorsIn(asset).map(([red]) => red), [1, 1, 0.214, 1, 0.36], 0.001);
  const { mode, values } = drawnParts(asset)[2].material;
  assert.deepEqual([mode, values._Color[3]], ["Fade", 0.25]);
  assert.deepEqual(asset.warnings, ['material "lost" is defined nowhere, so a plain one stands in']);
});

test("the URDF's textures and those of its meshes each stay with their material", async () => {
  const pictures = await Promise.all([[255, 0, 0], [0, 255, 0], [0, 0, 255]].map((color) => png([[color]])));
  const files = { "textures/wood.png": pictures[0] };
  for (const index of [1, 2]) {
    files[`${index}/a.obj`] = `mtllib a.mtl\nusemtl skin\n${OBJ}`;
    files[`${index}/a.mtl`] = "newmtl skin\nmap_Kd skin.png\n";
    files[`${index}/skin.png`] = pictures[index];
  }
  const wood = '<material name="wood"><texture filename="package://arm/textures/wood.png"/></material>';
  const asset = await showing([visual(BOX, wood), visual(mesh("1/a.obj")), visual(mesh("2/a.obj"))], files);
  const worn = drawnParts(asset).map(({ material }) => asset.images[material.textures._MainTex.image]);
  assert.deepEqual(worn.map(({ contents }) => [...contents]), pictures.map((picture) => [...picture]));
});

test("every way to name a package's file finds it, within the root alone", async () => {
  const read = (path, root) =>
    readFromDisk({
      "arm-main/urdf/arm.urdf": robot(link("base", visual(mesh(path)))),
      "arm-main/package.xml": "<package><name>arm</name></package>",
      "arm-main/meshes/base.stl": stl(2),
      "hand/meshes/base.stl": stl(3),
      "hand/meshes/finger.stl": stl(4),
    }, root);
  const starts = ["package://arm", "package:///arm", "model://arm", "$(find arm)", "file://$(find arm)", "..", "."];
  for (const start of [...starts, "file:///home/me/share/arm", "C:\\robots\\arm"]) {
    const asset = await read(`${start}/meshes/base.stl`, "arm-main");
    assert.deepEqual([reachOf(asset)[0], asset.warnings], [2, []], start);
  }
  assert.equal(reachOf(await read("package://hand/meshes/base.stl"))[0], 3);
  const { warnings } = await read("package://hand/meshes/base.stl", "arm-main");
  assert.match(warnings.join(), /package "hand" was not found, so files of the same paths in "arm"/);
  const finger = "hand/meshes/finger.stl";
  await assertFails(() => read(`package://${finger}`, "arm-main"), "NOT_FOUND", /link "base": "package:.*`root`/);
  await assertFails(() => read(`../../${finger}`, "arm-main"), "OUTSIDE_ROOT");
});

test("meshes that were moved beside their robot are taken with a warning, but not one file for two", async () => {
  const read = (...uris) =>
    readFromDisk({
      "arm-main/urdf/arm.urdf": robot(link("base", ...uris.map((uri) => visual(mesh(uri))))),
      "arm-main/urdf/assets/base.stl": stl(2),
    });
  const moved = await read("package://arm/meshes/base.stl");
  assert.equal(reachOf(moved)[0], 2);
  assert.match(moved.warnings.join(), /same names are used, such as "assets\/base.stl"/);
  await assertFails(() => read("package://arm/meshes/base.stl", "package://hand/meshes/base.stl"), "NOT_FOUND");
});

test("a zip of packages shows the robot, and an exporter's empty STL is left out", async () => {
  const visuals = ["hand/meshes/base.stl", "arm/meshes/tip.STL"].map((path) => visual(mesh(`package://${path}`)));
  const asset = await parseWith(
    parseZip,
    zip({
      "arm/urdf/arm.urdf": robot(link("base", ...visuals)),
      "arm/urdf/arm.urdf.xacro": robot(),
      "arm/meshes/base.stl": stl(2),
      "arm/meshes/tip.STL": new Uint8Array(80),
      "hand/meshes/base.stl": stl(3),
    }),
  );
  assert.equal(reachOf(asset)[0], 3);
  assert.equal(asset.warnings.length, 1);
  assert.match(asset.warnings[0], /tip.STL" has no facets/);
});

test("URDF is known by its content, and Xacro is refused with the command that expands it", async () => {
  const plain = robot(link("base", visual(BOX)), "<!-- ${old} --><gazebo><a b='$(arg c)'/></gazebo>");
  assert.deepEqual(reachOf(await readFromDisk({ "arm.xml": plain })), [0.5, 0.5, 0.5]);
  const command = /`xacro arm.urdf.xacro -o arm.urdf`/;
  await assertFails(() => readFromDisk({ "arm.urdf.xacro": plain }), "UNSUPPORTED", command);
  for (const body of ['<xacro:include filename="a"/>', link("${side}_arm"), link("a", visual(mesh("$(arg file)")))]) {
    await assertFails(() => parse(robot(body)), "UNSUPPORTED", /`xacro arm.urdf -o arm_expanded.urdf`/);
  }
});
