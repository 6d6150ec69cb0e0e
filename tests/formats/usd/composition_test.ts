import { assert, assertNear, test } from "../../support/mod.ts";
import { drawnAt, paint, parse, placed, square, usda } from "../../support/usd.ts";

/** A statement that tells whose opinion won. */
const grey = (level) => `color3f[] primvars:displayColor = [(${level}, ${level}, ${level})]`;
const greys = (asset) => drawnAt(asset).map(({ material }) => material.values._Color[0]);
const names = (asset) => drawnAt(asset).map(({ name }) => name);
const moved = (to) => placed(["double3", "translate", to]);

test("opinions win in USD's order: local, sublayer, inherited, variant, referenced, payload, specialised", async () => {
  for (let weakest = 0; weakest < 7; weakest++) {
    const says = (rank) => rank >= weakest ? grey(rank / 8) : "";
    const arcs = `specializes = </Base>; payload = @heavy.usda@; references = @part.usda@</Part>; inherits = </Kind>
      variantSets = "look"; variants = { string look = "b" }`;
    const model = square("Top", `${says(0)}\nvariantSet "look" = { "a" { ${grey(1)} } "b" { ${says(3)} } }`, arcs) +
      `class "Kind" { ${says(2)} }\nclass "Base" { ${says(6)} }`;
    const files = {
      "under.usda": usda(`over "Top" { ${says(1)} }`),
      "part.usda": usda(`def "Part" { ${says(4)} }`),
      "heavy.usda": usda(`def "Heavy" { ${says(5)} }`, 'defaultPrim = "Heavy"'),
    };
    assert.deepEqual(greys(await parse(usda(model, "subLayers = [@under.usda@]"), { files })), [weakest / 8]);
  }
});

test("a reference's variants are chosen from outside, may nest, and load only what they need", async () => {
  const part = `def "Part" (variantSets = "size"; variants = { string size = "small" }) {
    variantSet "size" = {
      "small" { ${square("Small")} }
      "large" (variantSets = "trim"; variants = { string trim = "gold" }) {
        variantSet "trim" = { "gold" { ${square("Gold")} } "lost" (payload = @lost.usda@) {} }
      }
    }
  }`;
  const model = `def "A" (references = @part.usda@</Part>) {}
    def "B" (references = @part.usda@</Part>; variants = { string size = "large" }) {}
    def "C" (references = @part.usda@</Part/Small>) {}`;
  assert.deepEqual(names(await parse(usda(model), { files: { "part.usda": usda(part) } })), ["Small", "Gold", "C"]);
});

test("lists of references are edited by stronger layers, and classes reach into referenced files", async () => {
  const files = {
    "under.usda": usda('def "Top" (references = [@parts.usda@</A>, @parts.usda@</B>]) {}'),
    "parts.usda": usda(
      ["A", "B", "C"].map((name) => `def "${name}" { ${square(name, grey(0), "inherits = </Kind>")} }`).join(""),
    ),
  };
  const model = `over "Top" (delete references = @parts.usda@</A>; prepend references = @parts.usda@</C>) {}
    class "Kind" { ${grey(0.5)} }`;
  const asset = await parse(usda(model, "subLayers = [@under.usda@]"), { files });
  assert.deepEqual([names(asset), greys(asset)], [["B", "C"], [0.5, 0.5]]);
});

test("what is inactive, invisible, abstract, a mere override, a guide or a proxy is not drawn", async () => {
  const hidden = square("Off", "", "active = false") +
    `def Xform "Unseen" { token visibility = "invisible"\n${square()} }` +
    `class "Kind" { ${square()} }\nover "Over" { ${square()} }` + square("Guide", 'uniform token purpose = "guide"');
  const [proxy, render] = ["proxy", "render"].map((purpose) => square(purpose, `uniform token purpose = "${purpose}"`));
  assert.deepEqual(names(await parse(usda(hidden + proxy + render))), ["render"]);
  assert.deepEqual(names(await parse(usda(hidden + proxy))), ["proxy"]);
});

test("references that lead nowhere or round in a circle are named and passed over", async () => {
  const { warnings } = await parse(
    usda(square("A", "", "references = [</B>, </Gone>, @a.abc@]") + 'def "B" (references = </A>) {}'),
  );
  for (const cause of [/leads back to it/, /"<\/Gone>", which does not exist/, /"a.abc" is left out/]) {
    assert.match(warnings.join("\n"), cause);
  }
});

test("instances share meshes and materials, and ignore what is said of their children", async () => {
  const part = `def "Part" { ${square("Square", "rel material:binding = </Part/Paint>")} ${
    paint("color3f inputs:diffuseColor = (0.5, 0, 0)")
  } }`;
  const copy = (x, metadata, more = "") =>
    `def Xform "C${x}" (references = @part.usda@</Part>; ${metadata}) { ${moved(`(${x}, 0, 0)`)}\n${more} }`;
  const model = copy(10, "instanceable = true", 'over "Square" (active = false) {}') + copy(20, "instanceable = true") +
    copy(30, "");
  const asset = await parse(usda(model), { files: { "part.usda": usda(part) } });
  assert.deepEqual([asset.meshes.length, asset.materials.length, greys(asset)], [1, 1, [0.5, 0.5, 0.5]]);
  assert.deepEqual(drawnAt(asset).map(({ points }) => points[0][0]), [9, 19, 29]);
});

test("a PointInstancer places, turns, scales and hides its copies, and may copy another", async () => {
  const inner = `def PointInstancer "Row" (inactiveIds = [9]) {
    rel prototypes = [<Kinds/A>, <Kinds/B>]
    int[] protoIndices = [0, 1, 0, 0]
    int64[] ids = [6, 7, 8, 9]
    int64[] invisibleIds = [8]
    point3f[] positions = [(10, 0, 0), (20, 0, 0), (30, 0, 0), (40, 0, 0)]
    quath[] orientations = [(0.7071, 0, 0, 0.7071), (1, 0, 0, 0), (1, 0, 0, 0), (1, 0, 0, 0)]
    float3[] scales = [(2, 1, 1), (1, 1, 1), (1, 1, 1), (1, 1, 1)]
    over "Kinds" { ${square("A", moved("(0, 0, 5)"))} ${square("B", grey(1))} }
  }`;
  const outer = (positions) =>
    `def PointInstancer "Rows" { rel prototypes = <Row>\nint[] protoIndices = [0, 0]\n${positions}\n${inner} }`;
  const firsts = (asset, time) =>
    drawnAt(asset, time).map(({ points }) => points[0]).sort((a, b) => a[0] - b[0] || a[1] - b[1]).flat();
  const still = await parse(usda(outer("point3f[] positions = [(0, 0, 0), (0, 100, 0)]")));
  assert.deepEqual(still.nodes.flatMap(({ instances }) => instances ? instances.length / 16 : []), [2, 2]);
  assertNear(firsts(still), [11, -2, 5, 11, 98, 5, 19, -1, 0, 19, 99, 0], 1e-3);
  const moving = await parse(
    usda(outer("point3f[] positions.timeSamples = { 0: [(0, 0, 0), (0, 50, 0)], 48: [(0, 0, 0), (0, 150, 0)] }")),
  );
  assertNear(firsts(moving, 1), firsts(still), 1e-3);
});

test("a reference's time is shifted, stretched and counted at its own rate", async () => {
  const part = usda(square("Part", moved("{ 0: (0, 0, 0), 100: (8, 0, 0) }")), "timeCodesPerSecond = 100");
  const model = usda(
    'def "Top" (references = @part.usda@</Part> (offset = 10; scale = 2)) {}',
    "framesPerSecond = 10\nstartTimeCode = 0\nendTimeCode = 40",
  );
  const asset = await parse(model, { files: { "part.usda": part } });
  assertNear([0.5, 1, 2, 3, 4].map((time) => drawnAt(asset, time)[0].points[0][0] + 1), [0, 0, 4, 8, 8], 1e-5);
  assert.equal(asset.clips[0].tracks[0].times.at(-1), 4);
});

test("thousands of sublayers cost structure by their number, and not by its square", async () => {
  const layers = Array.from({ length: 2000 }, (_, index) => [`${index}.usda`, usda(square(`s${index}`))]);
  const top = usda("", `subLayers = [${layers.map(([name]) => `@${name}@`)}]`);
  const asset = await parse(top, { files: Object.fromEntries(layers), limits: { structureBytes: 2 ** 25 } });
  assert.equal(new Set(names(asset)).size, 2000);
});

test("a layer that is missing or unreadable is named, and skipped only on request", async () => {
  const files = { "bad.usda": "#usda 1.0\ndef {" };
  for (const asset of ["gone.usd", "gone.mtlx", "bad.usda", "omniverse://server/gone.usd"]) {
    const text = usda(`${square()}def "Sky" (references = @${asset}@) {}`, `subLayers = [@${asset}@]`);
    const namesIt = ({ message }) => message.includes(asset) && message.includes('missingTextures: "skip"');
    await assert.rejects(parse(text, { files }), namesIt);
    const { meshes, warnings } = await parse(text, { files, options: { missingTextures: "skip" } });
    assert.deepEqual([meshes.length, warnings], [1, [`going on without layer "${asset}"`]]);
  }
});
