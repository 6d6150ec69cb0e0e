import type { MeshData } from "../../../plugin.ts";

type Convert = <Values extends Float32Array | Uint16Array>(values: Values, name: string) => Values;

/** A mesh with each array that has numbers for every vertex passed through `convert`. */
export function mapVertices(mesh: MeshData, convert: Convert): MeshData {
  function each<Arrays extends object>(arrays: Arrays): Arrays {
    const entries = Object.entries(arrays).map(([name, values]) => {
      const isPerVertex = values instanceof Float32Array || (name === "joints" && values);
      return [name, isPerVertex ? convert(values, name) : values];
    });
    return Object.fromEntries(entries);
  }
  return { ...each(mesh), attributes: mesh.attributes && each(mesh.attributes), targets: mesh.targets?.map(each) };
}
