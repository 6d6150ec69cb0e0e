// Makes examples/lamp.glb, the example model: deno run -A examples/model/make_lamp.ts
import { Document, type Material, type Node, NodeIO } from "@gltf-transform/core";
import { KHRMaterialsClearcoat } from "@gltf-transform/extensions";
import sharp from "sharp";
import { lathe, rounded, type Surface, tube } from "./shapes.ts";

const document = new Document();
const buffer = document.createBuffer();

function part(name: string, { positions, normals, uvs, indices }: Surface, material: Material): Node {
  const floats = (type: "VEC2" | "VEC3", values: number[]) =>
    document.createAccessor("", buffer).setType(type).setArray(Float32Array.from(values));
  const primitive = document.createPrimitive().setMaterial(material)
    .setAttribute("POSITION", floats("VEC3", positions))
    .setAttribute("NORMAL", floats("VEC3", normals))
    .setIndices(document.createAccessor("", buffer).setArray(Uint16Array.from(indices)));
  if (material.getBaseColorTexture()) primitive.setAttribute("TEXCOORD_0", floats("VEC2", uvs));
  return document.createNode(name).setMesh(document.createMesh(name).addPrimitive(primitive));
}

function paint(name: string, [red, green, blue]: number[], metallic: number, roughness: number): Material {
  return document.createMaterial(name).setBaseColorFactor([red, green, blue, 1]).setMetallicFactor(metallic)
    .setRoughnessFactor(roughness);
}

/** Growth rings, cut at a slant and disturbed by a few waves. */
async function woodGrain(side = 512): Promise<Uint8Array> {
  const pixels = Uint8Array.from({ length: 3 * side * side }, (_, i) => {
    const u = Math.floor(i / 3) % side / side;
    const v = Math.floor(i / 3 / side) / side;
    const rings = 26 * Math.hypot(0.22 * (u + 0.3), v - 0.42) + 0.35 * Math.sin(7 * u + 3 * v) +
      0.12 * Math.sin(23 * u - 31 * v);
    const shade = 1 - 0.38 * (((rings % 1) + 1) % 1) ** 3 - 0.06 * Math.sin(610 * v + 9 * Math.sin(11 * u));
    return [150, 98, 58][i % 3] * shade;
  });
  return await sharp(pixels, { raw: { width: side, height: side, channels: 3 } }).jpeg({ quality: 85 }).toBuffer();
}

const lacquer = document.createExtension(KHRMaterialsClearcoat).createClearcoat().setClearcoatFactor(1)
  .setClearcoatRoughnessFactor(0.04);
const enamel = paint("enamel", [0.012, 0.19, 0.17], 0, 0.4).setExtension("KHR_materials_clearcoat", lacquer);
const brass = paint("brass", [0.92, 0.68, 0.3], 1, 0.22);
const lining = paint("lining", [0.8, 0.72, 0.58], 0, 0.6).setEmissiveFactor([0.5, 0.33, 0.13]);
const bulb = paint("bulb", [1, 1, 1], 0, 0.1).setEmissiveFactor([1, 0.85, 0.55]);
const walnut = paint("walnut", [1, 1, 1], 0, 0.42).setBaseColorTexture(
  document.createTexture("grain").setMimeType("image/jpeg").setImage(await woodGrain()),
);

const dome = rounded([[0, 0], [0.024, 0], [0.026, -0.012], [0.026, -0.04], [0.065, -0.052], [0.094, -0.09], [
  0.1,
  -0.135,
]]);
const inside = dome.map(([radius, y]) => [0.975 * radius, 0.975 * y - 0.003]).reverse();
const circle = (x: number, y: number, radius: number, from: number, to: number): number[][] =>
  Array.from({ length: 25 }, (_, i) => from + (to - from) * i / 24).map((
    angle,
  ) => [x + radius * Math.sin(angle), y + radius * Math.cos(angle)]);

const tilt = 0.72;
const head = document.createNode("head").setTranslation([0.07, 0.335, 0]).setRotation([
  0,
  0,
  Math.sin(tilt / 2),
  Math.cos(tilt / 2),
])
  .addChild(part("shade", lathe(dome), enamel))
  .addChild(part("lining", lathe(inside, 48), lining))
  .addChild(part("rim", lathe(circle(0.099, -0.135, 0.0032, 0, 2 * Math.PI).filter((_, i) => i % 2 === 0)), brass))
  .addChild(part("bulb", lathe(circle(0, -0.105, 0.03, 0, Math.PI), 32), bulb))
  .addChild(
    part(
      "cap",
      lathe(rounded([[0, 0.016], [0.012, 0.016], [0.012, 0.004], [0.018, 0.003], [0.018, -0.001]], 2), 32),
      brass,
    ),
  );

const neck = rounded([[0.07, 0.335], [0.02, 0.392], [-0.075, 0.365], [-0.105, 0.25], [-0.05, 0.13], [-0.05, 0.02]], 4);
const collar = rounded([[0, 0.062], [0.011, 0.062], [0.011, 0.038], [0.022, 0.033], [0.022, 0.024]], 2);
const button = rounded([[0, 0.038], [0.007, 0.038], [0.007, 0.03], [0.012, 0.03], [0.012, 0.024]], 2);
const base = rounded([[0, 0.026], [0.08, 0.026], [0.094, 0.026], [0.096, 0.018], [0.096, 0.006], [0.095, 0.004]], 2);
const foot = rounded([[0.09, 0.005], [0.099, 0.005], [0.099, 0], [0.095, 0], [0, 0]], 2);

const lamp = document.createNode("lamp").setRotation([0, Math.sin(-0.02), 0, Math.cos(-0.02)]).addChild(head)
  .addChild(part("neck", tube(neck, 0.0062), brass))
  .addChild(part("collar", lathe(collar, 32), brass).setTranslation([-0.05, 0, 0]))
  .addChild(part("switch", lathe(button, 24), brass).setTranslation([0.045, 0, 0.035]))
  .addChild(part("base", lathe(base), walnut))
  .addChild(part("foot", lathe(foot), brass));
document.getRoot().setDefaultScene(document.createScene().addChild(lamp));

const bytes = await new NodeIO().registerExtensions([KHRMaterialsClearcoat]).writeBinary(document);
await Deno.writeFile(new URL("../lamp.glb", import.meta.url), bytes);
