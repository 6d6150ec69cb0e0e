// Damaged FBX, Collada and 3DS, from samples that use most of what is read.
import { sample3ds } from "../support/3ds.ts";
import { animation, collada, dressed, material, RIG, RIGGED, shift, SQUARE, TEXTURED } from "../support/collada.ts";
import { asBinary, asText, FbxBuilder, oldKey, oldTakes } from "../support/fbx.ts";
import { zip } from "../support/zip.ts";
import { COMPANIONS, damageBytes, pick, type Random } from "./mutations.ts";

const NUMBERS = [0, 1, 2, 3, -1, -3, 0.5, 65536, 2 ** 31 - 1, 1e-40, 1e18, 1e30, -1e38];

function sampleFbx(version) {
  const file = new FbxBuilder({ version, settings: { UpAxis: 1, CoordAxisSign: 1 } });
  const layers = [
    file.layer("Normal", "ByVertice", { Normals: [0, 0, 1, 0, 0, 1, 0, 0, 1] }),
    file.layer("UV", "ByPolygonVertex", { UV: [0, 0, 1, 0, 0, 1], UVIndex: [0, 1, 2] }),
    file.layer("Material", "AllSame", { Materials: [0] }),
  ];
  const [model, geometry] = file.mesh("body", { RotationPivot: [1, 0, 0], GeometricScaling: [1, 2, 1] }, { layers });
  const paint = file.add("Material", "paint", "", { DiffuseColor: [1, 0.5, 0], ShininessExponent: 9 }, [], model);
  file.texture(paint, "DiffuseColor", "skin.png", { Scaling: [2, 2, 1] });
  file.texture(paint, "NormalMap", "held.png", { content: COMPANIONS["skin.png"] });
  const hip = file.add("Model", "hip", "LimbNode", { "Lcl Scaling": [1, 2, 1] });
  const arm = file.add("Model", "arm", "LimbNode", { InheritType: 2, RotationOrder: 3 }, [], hip);
  file.cluster(file.add("Deformer", "skin", "Skin", {}, [], geometry), arm, [1, 2], [1, 0.5], [0, 0, 0]);
  file.add("Model", "shot", "Camera", { FieldOfView: 40, FilmWidth: 2, CameraProjectionType: 0 });
  if (file.isOld) {
    file.more.push(
      oldTakes(arm, [oldKey(0, 0, "U", "s", 1, 0, "a", 0.2, 0.4), oldKey(2, 1, "C", "s"), oldKey(3, 5, "L")]),
    );
    return file;
  }
  const blend = file.add("Deformer", "blend", "BlendShape", {}, [], geometry);
  const slider = file.add("Deformer", "smile", "BlendShapeChannel", { DeformPercent: 5 }, [
    file.array("FullWeights", [100]),
  ], blend);
  file.add(
    "Geometry",
    "",
    "Shape",
    {},
    [file.array("Indexes", [1], Int32Array), file.array("Vertices", [0, 0, 1])],
    slider,
  );
  const [layer] = file.take("walk", 0, 2);
  const more = [["Post-Extrapolation", [], [["Type", [{ letter: "M" }]]]]];
  file.animate(layer, arm, "Lcl Rotation", "Z", { 0: 0, 1: 90 }, { flags: 0x408, data: [1, 2, 0, 0], more });
  file.animate(layer, slider, "DeformPercent", "DeformPercent", { 0: 0, 1: 100 });
  return file;
}

/** Changes values and keeps the syntax, which gets further into a reader than changing bytes does. */
function damageRecords(random: Random, records) {
  const lists = (records) => records.flatMap(([, values, children = []]) => [values, children, ...lists(children)]);
  const all = lists(records).filter(({ length }) => length > 0);
  for (let edits = 1 + random(3); edits > 0; edits--) {
    const list = pick(random, all);
    const at = random(list.length || 1);
    const number = pick(random, NUMBERS);
    if (at >= list.length) continue;
    if (Array.isArray(list[at]) || random(8) === 0) list.splice(at, 1);
    else if (list[at] instanceof BigInt64Array) list[at][random(list[at].length)] = BigInt(Math.round(number));
    else if (ArrayBuffer.isView(list[at])) list[at] = list[at].map((value) => random(3) ? value : number);
    else list[at] = typeof list[at] === "bigint" ? 2n ** 60n + BigInt(random(24)) : number;
  }
  return records;
}

function fbx(random: Random): Uint8Array {
  const file = sampleFbx(pick(random, [6100, 7400, 7500]));
  const write = (records) => random(2) ? asBinary(records, file.version) : new TextEncoder().encode(asText(records));
  return random(3) ? write(damageRecords(random, file.records)) : damageBytes(random, write(file.records));
}

const STEPS = `<matrix sid="all">${
  shift(0, 1, 0).join(" ")
}</matrix><rotate sid="spin">0 1 0 9</rotate><skew>9 0 1 0 1 0 0</skew>`;
const DAES = [
  collada(RIGGED, RIG + animation("a", "elbow/move.Z", [0, 4], [0, 1], "BEZIER", [[0, 0, 3, 1], [1, 0, 4, 1]])),
  collada(
    `<node id="part">${STEPS}${dressed()}</node><node><instance_node url="#part"/></node>`,
    SQUARE + material(TEXTURED) + animation("a", "part/all", [0, 1], [...shift(0, 0, 0), ...shift(1, 0, 0)]),
    '<unit meter="0.01"/><up_axis>Z_UP</up_axis>',
  ),
];

function dae(random: Random): Uint8Array {
  if (random(3) === 0) return damageBytes(random, pick(random, DAES));
  const changed = pick(random, DAES)
    .replace(/(?<=[\s">])-?[\d.]+(?=[\s"<])/g, (number) => random(60) ? number : String(pick(random, NUMBERS)))
    .replace(/<\w+ [^<>]*\/>/g, (element) => random(40) ? element : "");
  return new TextEncoder().encode(changed);
}

function zae(random: Random): Uint8Array {
  const files = {
    "a.dae": dae(random),
    "skin.png": COMPANIONS["skin.png"],
    "manifest.xml": "<dae_root>a.dae</dae_root>",
  };
  return random(3) ? zip(files) : damageBytes(random, zip(files));
}

export const FBX_COLLADA_MUTATORS = { fbx, dae, zae, "3ds": (random: Random) => damageBytes(random, sample3ds()) };
