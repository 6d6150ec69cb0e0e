// Skins and morphs, which wrap a geometry or one another.
import { identity, invalid, mat4, type Matrix, quote } from "../../../plugin.ts";
import { Influences } from "../mesh_tools/kit.ts";
import { allocate } from "../mesh_tools/mod.ts";
import { type Document, inputsOf, labelOf } from "./document.ts";
import { positionsOf } from "./geometry.ts";
import { child, childrenOf, type Element } from "../mesh_tools/xml.ts";

export interface Skin {
  influences: Influences;
  /** Each joint's name, and the matrix from the world to its own space when it was bound. */
  joints: { name: string; inverseBind: Matrix }[];
  /** From the geometry's space to the world, at that time. */
  bindShape: Matrix;
}

export interface Morph {
  offsets: Float32Array[];
  weights: number[];
  /** The source of the weights, which is what an animation names. */
  source?: Element;
}

/** Collada writes a matrix by rows. */
export const fromRows = (rows: readonly number[]): number[] => mat4.transpose([], rows) as number[];

/** The geometry that is inside some controllers, and the outermost skin and morph among them. */
export function unwrap(top: Element, document: Document): { geometry?: Element; skin?: Element; morph?: Element } {
  const found: ReturnType<typeof unwrap> = {};
  let next: Element | undefined = top;
  while (next?.tag === "controller") {
    const inner: Element | undefined = childrenOf(next, "skin", "morph")[0];
    const kind = inner?.tag as "skin" | "morph";
    if (!inner || found[kind]) invalid(`controller ${quote(labelOf(top))} leads to no geometry`);
    found[kind] = inner;
    next = document.find(inner!.attributes.source, "geometry", "controller");
  }
  return { ...found, geometry: next };
}

export function readSkin(skin: Element, pointCount: number, document: Document): Skin {
  const joints = child(skin, "joints");
  const pulls = child(skin, "vertex_weights");
  const [jointInput] = inputsOf(pulls, "JOINT");
  const [weightInput] = inputsOf(pulls, "WEIGHT");
  const names = document.words(inputsOf(joints, "JOINT")[0]);
  const [matrixInput] = inputsOf(joints, "INV_BIND_MATRIX");
  const influences = new Influences(pointCount, names.length, document.budget);
  if (jointInput && weightInput) {
    const [jointAt, weightAt] = [jointInput, weightInput].map(({ attributes }) => Number(attributes.offset ?? 0));
    const indices = document.numbers(child(pulls, "v"));
    const weights = document.source(weightInput).values;
    const stride = Math.max(1, jointAt + 1, weightAt + 1);
    let at = 0;
    document.numbers(child(pulls, "vcount")).forEach((count, point) => {
      for (let i = 0; i < count && at < indices.length; i++, at += stride) {
        influences.add(point, indices[at + jointAt], weights[indices[at + weightAt]]);
      }
    });
  }
  const bindShape = fromRows(document.tuple(child(skin, "bind_shape_matrix"), identity()));
  const matrices = matrixInput ? document.source(matrixInput).values : [];
  document.budget.reserve(32 * Float64Array.BYTES_PER_ELEMENT * names.length);
  const inverseBindOf = (joint: number): Matrix =>
    fromRows(identity().map((usual, i) => matrices[16 * joint + i] ?? usual));
  return { influences, bindShape, joints: names.map((name, joint) => ({ name, inverseBind: inverseBindOf(joint) })) };
}

export function readMorph(morph: Element, base: Float64Array, document: Document): Morph {
  const targets = child(morph, "targets");
  const [weightInput] = inputsOf(targets, "MORPH_WEIGHT");
  const isRelative = morph.attributes.method === "RELATIVE";
  const offsets = document.words(inputsOf(targets, "MORPH_TARGET")[0]).map((id) => {
    const shape = positionsOf(
      document.find(id, "geometry") ?? invalid(`it has no morph target ${quote(id)}`),
      document,
    );
    if (shape.length !== base.length) invalid(`morph target ${quote(id)} has other vertices than its mesh`);
    return allocate(Float32Array, base.length, document.budget).map((_, i) => shape[i] - (isRelative ? 0 : base[i]));
  });
  const weights = weightInput ? document.source(weightInput).values : [];
  const source = document.find(weightInput?.attributes.source, "source");
  return { offsets, weights: offsets.map((_, i) => weights[i] ?? 0), source };
}
