// Scenes of the four materials that glTF and Cycles define alike, so that both converge to one picture.
import { Document, NodeIO } from "@gltf-transform/core";
import {
  ALL_EXTENSIONS,
  KHRMaterialsEmissiveStrength,
  KHRMaterialsSpecular,
  KHRMaterialsTransmission,
  KHRMaterialsVolume,
} from "@gltf-transform/extensions";
import { box, type Mesh, sphere, torus, type Vec3 } from "../../mod.ts";

export interface Part {
  kind: "matte" | "mirror" | "glass" | "lamp";
  color: Vec3;
  positions: number[];
  normals: number[];
  indices: number[];
}

export interface TestScene {
  name: string;
  parts: Part[];
  eye: Vec3;
  target: Vec3;
  /** Whether the environment lights it. */
  outdoors: boolean;
}

const WHITE: Vec3 = [1, 1, 1];
const GREY: Vec3 = [0.7, 0.7, 0.7];
const RED: Vec3 = [0.7, 0.15, 0.1];
const BLUE: Vec3 = [0.15, 0.3, 0.6];

/** Only a box may be stretched, since the normals stay as they are. */
function part({ data }: Mesh, kind: Part["kind"], color: Vec3, centre: Vec3, scale: Vec3 = [1, 1, 1]): Part {
  const positions = Array.from(data.positions, (value, at) => centre[at % 3] + scale[at % 3] * value);
  return { kind, color, positions, normals: Array.from(data.normals!), indices: Array.from(data.indices!) };
}

const block = (color: Vec3, centre: Vec3, size: Vec3): Part => part(box(), "matte", color, centre, size);
const ball = (kind: Part["kind"], color: Vec3, x: number, z: number, radius: number): Part =>
  part(sphere({ radius, segments: 64 }), kind, color, [x, radius + 0.001, z]);

export function testScenes(): TestScene[] {
  const floor = block(GREY, [0, -0.05, 0], [4, 0.1, 4]);
  const ceiling = block(GREY, [0, 3.05, 0], [4, 0.1, 4]);
  const walls = [block(GREY, [0, 1.5, -2.05], [4, 3, 0.1]), block(RED, [-2.05, 1.5, 0], [0.1, 3, 4])];
  const furniture = [block(BLUE, [-0.8, 0.7, -0.8], [1, 1.4, 1]), ball("matte", GREY, 0.8, 0, 0.5)];
  const rings = Array.from(
    { length: 6 },
    (_, index) =>
      part(torus({ radius: 1.2 - 0.17 * index, tube: 0.14, segments: 128 }), "matte", index % 2 ? RED : GREY, [
        0,
        0.15 + 0.25 * index,
        0,
      ]),
  );
  const above = { eye: [3, 3, 4], target: [0, 0.3, 0], outdoors: true } as const;
  const front = { eye: [0, 1.5, 5.5], target: [0, 1.4, 0] } as const;
  const lamp = part(box(), "lamp", [12, 11, 9], [0, 2.9, 0], [1, 0.02, 1]);
  return [
    { name: "Blocks on a floor", parts: [floor, ...furniture], ...above },
    { name: "A stack of rings", parts: [floor, ...rings], ...above },
    {
      name: "Glass and a mirror",
      parts: [floor, ball("glass", WHITE, 0.6, 0.8, 0.7), ball("mirror", WHITE, -0.9, -0.5, 0.8)],
      ...above,
    },
    { name: "A porch", parts: [floor, ceiling, ...walls, ...furniture], ...front, outdoors: true },
    {
      name: "A room with a lamp",
      parts: [floor, ceiling, ...walls, block(BLUE, [2.05, 1.5, 0], [0.1, 3, 4]), ...furniture, lamp],
      ...front,
      outdoors: false,
    },
  ];
}

export function toGlb(parts: Part[]): Promise<Uint8Array> {
  const document = new Document();
  const buffer = document.createBuffer();
  const scene = document.createScene();
  const vectors = (values: number[]) =>
    document.createAccessor("", buffer).setType("VEC3").setArray(Float32Array.from(values));
  for (const { kind, color, positions, normals, indices } of parts) {
    const material = document.createMaterial().setBaseColorFactor(kind === "lamp" ? [0, 0, 0, 1] : [...color, 1])
      .setMetallicFactor(+(kind === "mirror")).setRoughnessFactor(0);
    const peak = Math.max(...color);
    const layers = {
      matte: () => [document.createExtension(KHRMaterialsSpecular).createSpecular().setSpecularFactor(0)],
      mirror: () => [],
      glass: () => [
        document.createExtension(KHRMaterialsTransmission).createTransmission().setTransmissionFactor(1),
        document.createExtension(KHRMaterialsVolume).createVolume().setThicknessFactor(1),
      ],
      lamp: () => [
        document.createExtension(KHRMaterialsSpecular).createSpecular().setSpecularFactor(0),
        document.createExtension(KHRMaterialsEmissiveStrength).createEmissiveStrength().setEmissiveStrength(peak),
      ],
    };
    for (const layer of layers[kind]()) material.setExtension(layer.extensionName, layer);
    if (kind === "lamp") material.setEmissiveFactor([color[0] / peak, color[1] / peak, color[2] / peak]);
    const primitive = document.createPrimitive().setMaterial(material)
      .setAttribute("POSITION", vectors(positions)).setAttribute("NORMAL", vectors(normals))
      .setIndices(document.createAccessor("", buffer).setArray(Uint32Array.from(indices)));
    scene.addChild(document.createNode().setMesh(document.createMesh().addPrimitive(primitive)));
  }
  return new NodeIO().registerExtensions(ALL_EXTENSIONS).writeBinary(document);
}
