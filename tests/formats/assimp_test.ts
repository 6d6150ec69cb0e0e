// Our own writers could share a misreading with our readers, so these files come from assimp.
import { parse3ds } from "../../plugins/formats/3ds/parse.ts";
import { parseCollada } from "../../plugins/formats/collada/parse.ts";
import { parseFbx } from "../../plugins/formats/fbx/parse.ts";
import { assertSamePoints, readExport, run } from "../support/exports.ts";
import { GltfBuilder } from "../support/gltf.ts";
import { cornersOf, drawnParts, png } from "../support/meshes.ts";
import { assert, assertNear, tempFolder, test } from "../support/mod.ts";

/** By assimp's name for it, each format's extension, parser and unit. Its FBX calls a metre a centimetre. */
const FORMATS = {
  fbx: ["fbx", parseFbx, 0.01],
  fbxa: ["fbx", parseFbx, 0.01],
  collada: ["dae", parseCollada, 1],
  "3ds": ["3ds", parse3ds, 1],
};

/** A red square that is stretched and moved, below a turned parent; and one that wears a picture. */
function twoSquares() {
  const file = new GltfBuilder();
  file.quad({ name: "red", pbrMetallicRoughness: { baseColorFactor: [1, 0, 0, 1] } });
  file.quad({ name: "label", pbrMetallicRoughness: { baseColorTexture: { index: 0 } } });
  Object.assign(file.json, {
    images: [{ uri: "label.png" }],
    textures: [{ source: 0 }],
    nodes: [
      { name: "arm", rotation: [0, Math.SQRT1_2, 0, Math.SQRT1_2], translation: [0, 5, 0], children: [1] },
      { name: "hand", mesh: 0, translation: [4, 0, 0], scale: [2, 1, 1] },
      { name: "card", mesh: 1 },
    ],
    scenes: [{ nodes: [0, 2] }],
    scene: 0,
  });
  return file.glb();
}

test("what assimp exports has the places, colours and texture coordinates that it was given", async () => {
  using folder = tempFolder();
  const source = folder.write("source.glb", twoSquares());
  const files = { "label.png": await png([[[0, 255, 0]]]) };
  for (const [format, [extension, parse, unit]] of Object.entries(FORMATS)) {
    const path = folder.path(`${format}.${extension}`);
    run("assimp", "export", source, path, `-f${format}`);
    const parts = drawnParts(await readExport(parse, path, files));
    assert.equal(parts.length, 2, format);
    const [hand, card] = ["hand", "card"].map((name) => parts.find(({ path }) => path.includes(name)));
    const placesOf = ({ corners }) => corners.map((corner) => corner.map((value) => value / unit));

    assertSamePoints(placesOf(hand), [[0, 4, -2], [0, 6, -2], [0, 4, -6], [0, 6, -6]], format);
    assertNear(hand.material.values._Color, [1, 0, 0, 1], 1e-6, format);
    assertNear(hand.material.values._EmissionColor, [0, 0, 0], 0, format);
    const mapped = placesOf(card).map((place, i) => [...place, ...cornersOf(card.mesh, "uvs")[i]]);
    assertSamePoints(mapped, [[-1, -1, 0, 0, 0], [1, -1, 0, 1, 0], [1, 1, 0, 1, 1], [-1, 1, 0, 0, 1]], format);
    assert.ok(card.material.textures._MainTex, format);
  }
});
