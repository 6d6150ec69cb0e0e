// URDF's simple shapes. Each is centred on its origin, and round ones lie along Z.
import { box, cylinder, invalid, type MeshData, quote, sphere } from "../../../plugin.ts";
import type { Element } from "../mesh_tools/xml.ts";
import { numbersOf } from "./values.ts";

/** It gives a sphere an odd number of rows, so that a band lies round its equator. */
const CAPSULE_SEGMENTS = 66;

function measuresOf(shape: Element, attribute: string, count: number): number[] {
  const measures = numbersOf(shape, attribute, count) ?? invalid(`a <${shape.tag}> has no ${quote(attribute)}`);
  return measures.map(Math.abs);
}

/** A sphere whose halves are drawn apart along Y. */
function capsule(radius: number, length: number): MeshData {
  const { data } = sphere({ radius, segments: CAPSULE_SEGMENTS });
  const positions = data.positions.map((value, i) => i % 3 === 1 ? value + Math.sign(value) * length / 2 : value);
  return { ...data, name: "capsule", positions };
}

/** Turns Y to Z. */
function alongZ(mesh: MeshData): MeshData {
  for (const vectors of [mesh.positions, mesh.normals!]) {
    for (let i = 0; i < vectors.length; i += 3) vectors.set([-vectors[i + 2], vectors[i + 1]], i + 1);
  }
  return mesh;
}

/** Gives undefined for a shape of another kind. */
export function solidOf(shape: Element): MeshData | undefined {
  const measure = (attribute: string): number => measuresOf(shape, attribute, 1)[0];
  switch (shape.tag) {
    case "box": {
      const [width, height, depth] = measuresOf(shape, "size", 3);
      return box({ width, height, depth }).data;
    }
    case "sphere":
      return alongZ(sphere({ radius: measure("radius") }).data);
    case "cylinder":
      return alongZ(cylinder({ radius: measure("radius"), height: measure("length") }).data);
    case "capsule":
      return alongZ(capsule(measure("radius"), measure("length")));
  }
}
