// Damaged 3MF, STEP, IGES and zip files, and DDS textures within zips.
import { Buffer } from "node:buffer";
import { gzipSync } from "node:zlib";
import { model, threeMf, wall } from "../support/3mf.ts";
import { iges, StepBuilder } from "../support/cad.ts";
import { dds } from "../support/dds.ts";
import { FLAG, png } from "../support/gltf.ts";
import { zip } from "../support/zip.ts";
import { damageBytes, pick, type Random } from "./mutations.ts";

/** Changes numbers and keeps the syntax, which gets further into a reader than changing bytes does. */
export function damageText(random: Random, text: string): Buffer {
  if (random(3) === 0) return damageBytes(random, text);
  const numbers = [...text.matchAll(/\d+/g)];
  for (
    const { 0: { length }, index } of [pick(random, numbers), pick(random, numbers)].sort((a, b) => b.index - a.index)
  ) {
    const other = random(4) ? pick(random, numbers)[0] : pick(random, ["", "-1", "4294967295", "1E30", "1E-30"]);
    text = text.slice(0, index) + other.padStart(length, "0") + text.slice(index + length);
  }
  return Buffer.from(text);
}

const SKIN = await png(FLAG);
const PARTS: Record<string, string> = {
  "3D/main.model": model(
    '<object id="1"><components><component p:path="/3D/part.model" objectid="1" transform="1 0 0 1 1 0 0 0 1 0 0 0"/>' +
      `</components></object><object id="2">${wall('paint_color="1C0C843"', "")}</object>`,
    '<item objectid="1"/><item objectid="2" transform="1 0 0 0 1 0 0 0 1 3 0 0"/>',
  ),
  "3D/part.model": model(
    '<m:translucentdisplayproperties id="7"><m:translucent attenuation="1 2 3"/></m:translucentdisplayproperties>' +
      '<basematerials id="2" displaypropertiesid="7"><base displaycolor="#FF0000"/></basematerials>' +
      '<m:compositematerials id="3" matid="2" matindices="0 0"><m:composite values="1 2"/></m:compositematerials>' +
      '<m:texture2d id="4" path="/3D/skin.png"/><m:texture2dgroup id="5" texid="4"><m:tex2coord u="0" v="1"/></m:texture2dgroup>' +
      '<m:multiproperties id="6" pids="3 5"><m:multi pindices="0 0"/></m:multiproperties>' +
      `<object id="1" pid="2" pindex="0">${wall('pid="6" p1="0" p2="0" p3="0"', "")}</object>`,
    "",
  ),
  "Metadata/Slic3r_PE.config": "; filament_colour = #FF0000;#00FF00\n",
  "Metadata/Slic3r_PE_model.config":
    '<config><object id="2"><volume firstid="0" lastid="1"><metadata key="extruder" value="2"/></volume></object></config>',
};

function damaged3mf(random: Random): Uint8Array {
  const name = pick(random, Object.keys(PARTS));
  const parts = { ...PARTS, "3D/skin.png": SKIN };
  return random(8)
    ? threeMf("", { ...parts, [name]: damageText(random, PARTS[name]) })
    : damageBytes(random, threeMf("", parts));
}

const step = new StepBuilder();
const wedge = step.corner([1, 2, 3]);
const part = step.product("part", [wedge.body], "inch");
const top = step.product("top", [step.ball(10)]);
step.paint(wedge.faces[0], [1, 0, 0], { transparency: 0.5 });
step.paint(wedge.body, "blue", { use: step.use(top, part, step.axes([1, 2, 3])) });

const SQUARE = {
  "a/square.obj": "mtllib m.mtl\nusemtl m\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n",
  "a/m.mtl": "newmtl m\nmap_Kd skin.dds\n",
};
const DDS_FORMATS = [{ code: "DXT5" }, { dxgi: 95 }, { dxgi: 98 }, { dxgi: 10 }, {
  flags: 0x41,
  bits: 16,
  masks: [1, 6, 56, 64],
}];

function damagedZip(random: Random): Uint8Array {
  const texture = dds([4, 4], pick(random, DDS_FORMATS), Array.from({ length: 128 }, () => random(256)));
  const files = { ...SQUARE, "textures/skin.dds": texture };
  if (random(2)) return zip({ ...files, "textures/skin.dds": damageBytes(random, texture) });
  const archive = damageBytes(random, zip(files, { zip64: random(2) === 0 }));
  return random(4) ? archive : zip({ "inner.zip": archive });
}

export const CAD_MUTATORS: Record<string, (random: Random) => Uint8Array> = {
  "3mf": damaged3mf,
  step: (random) => damageText(random, `${step}`),
  stpz: (random) => random(2) ? gzipSync(damageText(random, `${step}`)) : damageBytes(random, gzipSync(`${step}`)),
  igs: (random) => damageText(random, iges([2, 1], [100, 50, 0])),
  zip: damagedZip,
};
