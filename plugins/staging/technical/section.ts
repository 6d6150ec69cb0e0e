// Cuts a model's meshes by a plane that stays with the model, and caps what is solid.
import {
  drawnParts,
  forEachVertex,
  invert,
  lookRotation,
  Material,
  type Matrix,
  Mesh,
  type MeshData,
  multiply,
  Node,
  parseColor,
  posedParts,
  refuse,
  type Shot,
  Texture,
  transformPoint,
  type Vec3,
  vec3,
} from "../../../plugin.ts";
import { Standard } from "../../shading/standard/shaders.ts";
import { capsOf } from "./caps.ts";
import { clip } from "./clip.ts";
import type { SECTION_SIDES, TechnicalJob } from "./mod.ts";

const NORMALS: Record<(typeof SECTION_SIDES)[number], Vec3> = {
  x: [1, 0, 0],
  y: [0, 1, 0],
  z: [0, 0, 1],
  right: [1, 0, 0],
  left: [-1, 0, 0],
  top: [0, 1, 0],
  bottom: [0, -1, 0],
  front: [0, 0, 1],
  back: [0, 0, -1],
};
/** How many lines of hatching cross the model. */
const HATCHES = 60;
const HATCH_TEXELS = 16;
/** A textured part has no one colour. */
const PLAIN = "#b9b4ab";
/** The part of the model's depth by which the plane misses faces that would lie just in it, and caps one another. */
const NUDGE = 2e-5;

function hatching(): Texture {
  const data = new Uint8Array(HATCH_TEXELS).map((_, texel) => texel < 3 ? 130 : 255);
  return Texture.fromPixels({ width: HATCH_TEXELS, height: 1, data }, "hatching");
}

/** A node that is cut. */
interface Piece {
  node: Node;
  /** It has the node's meshes as they were, and is in no scene. */
  whole: Node;
  /** One for each of those, and last the cap. */
  meshes: Mesh[];
  cap: Material;
  /** From the node's space to the plane's, in which what goes has a z above 0. */
  toPlane?: Matrix;
  /** What that and its pose were when it was last cut. */
  cutFor?: string;
}

export class Section {
  readonly #shot: Shot;
  readonly #pieces: Piece[];
  /** From the model's space to one with z along the plane's normal, in which the model is 1 across. */
  readonly #toAxes: Matrix;
  #nearest = -Infinity;
  #furthest = Infinity;

  constructor(shot: Shot, { section, sectionColor }: TechnicalJob) {
    const { model, use, warn } = this.#shot = shot;
    const normal = typeof section === "string" ? NORMALS[section] : section!;
    if (vec3.length(normal) === 0) refuse("`section`: its direction cannot be 0,0,0");
    const rotation = lookRotation(normal, [0, 1, 0]);
    const { center, size } = model.bounds();
    const axes = new Node({
      position: center.every(Number.isFinite) ? center : undefined,
      rotation,
      scale: Math.max(1e-30, ...size),
    });
    const toAxes = invert(axes.worldMatrix);
    this.#toAxes = multiply(toAxes, model.worldMatrix);
    forEachVertex(model, (...point) => {
      const [, , z] = transformPoint(point, toAxes);
      this.#nearest = Math.max(this.#nearest, z);
      this.#furthest = Math.min(this.#furthest, z);
    });

    const nodes = [...new Set(drawnParts(model).map(({ node }) => node))];
    const canBeCut = ({ parts, instances }: Node): boolean =>
      !instances &&
      parts.every(({ mesh, material }) => !mesh.data.outline && !mesh.source && material.shader.data.kind !== "screen");
    if (!nodes.every(canBeCut)) warn("`section` leaves volumes, splats, and coloured or very many instances whole");
    const _MainTex = use(hatching());
    // The caps of smaller parts lie on top, as a bolt's does in a nut that it overlaps.
    const reachOf = (node: Node): number => Math.max(...node.parts.map(({ mesh }) => vec3.length(mesh.bounds.size)));
    this.#pieces = nodes.filter(canBeCut).sort((a, b) => reachOf(b) - reachOf(a)).map((node) => {
      const { parts, material, skin } = node;
      // A shell that is not closed gets no cap, and shows its inside.
      for (const part of parts) part.material.doubleSided ||= part.material.mode === "Opaque";
      const isPlain = material!.hasProperty("_Color") && !material!.snapshot().values.has("_MainTex");
      const color = sectionColor ?? (isPlain ? material!.getColor("_Color") : PLAIN);
      const values = { _Color: parseColor(color).slice(0, 3), _Metallic: 0, _Smoothness: 0.15, _MainTex };
      return {
        node,
        whole: Object.assign(new Node(), { parts, skin }),
        meshes: [...parts, undefined].map(() => use(new Mesh({ positions: [] }))),
        cap: use(new Material(Standard, { name: "section", doubleSided: true, ...values })),
      };
    });
  }

  /** Notes where the plane lies in each node, as it is now posed. `share` is how much of the model goes. */
  aim(share: number): void {
    const toAxes = multiply(this.#toAxes, invert(this.#shot.model.worldMatrix));
    const depth = this.#nearest + (share === 0 ? NUDGE : -NUDGE) - share * (this.#nearest - this.#furthest);
    const toPlane = toAxes.with(14, toAxes[14] - depth);
    for (const piece of this.#pieces) piece.toPlane = multiply(toPlane, piece.node.worldMatrix);
  }

  /** Cuts the nodes in which the plane has moved. */
  cut(): void {
    for (const [index, piece] of this.#pieces.entries()) {
      const { node, toPlane } = piece;
      const toNode = invert(node.worldMatrix);
      const joints = node.skin?.joints.map(({ worldMatrix }) => multiply(toNode, worldMatrix)) ?? [];
      const cutFor = String([toPlane!, node.morphWeights, ...joints].flat().map(Math.fround));
      if (cutFor !== piece.cutFor) this.#cutPiece(piece, index);
      piece.cutFor = cutFor;
    }
  }

  #cutPiece(piece: Piece, index: number): void {
    const { node, whole, meshes, cap } = piece;
    const toPlane = piece.toPlane!;
    const fromWorld = multiply(toPlane, invert(node.worldMatrix));
    whole.morphWeights = node.morphWeights;
    const ends: [number, number][] = [];
    const posed = posedParts(whole, (each) => each === whole ? toPlane : multiply(fromWorld, each.worldMatrix));
    const parts = Array.from(posed, ({ mesh, vertices, positions }, at) => {
      const count = mesh.positions.length / 3;
      const [xs, ys, heights] = [0, 1, 2].map((axis) => {
        const values = new Float64Array(count);
        vertices.forEach((vertex, used) => values[vertex] = positions[3 * used + axis]);
        return values;
      });
      // A variant may have changed its material.
      const { material } = node.parts[at];
      if (vertices.every((vertex) => heights[vertex] < 0)) return { mesh: whole.parts[at].mesh, material };
      const { mesh: left, rim } = clip(mesh, heights);
      for (const { kept, lost, share } of rim) {
        ends.push([xs[kept] + share * (xs[lost] - xs[kept]), ys[kept] + share * (ys[lost] - ys[kept])]);
      }
      meshes[at].update(left, { copy: false });
      return { mesh: meshes[at], material };
    });
    const corners = capsOf(ends);
    if (corners.length > 0) meshes.at(-1)!.update(capMesh(corners, invert(toPlane), index), { copy: false });
    node.parts = corners.length > 0 ? [...parts, { mesh: meshes.at(-1)!, material: cap }] : parts;
  }
}

/** Neighbours are hatched different ways. */
function capMesh(corners: (readonly [number, number])[], toNode: Matrix, index: number): MeshData {
  const lift = NUDGE * Math.min(index, 20);
  const slant = index % 2 ? -1 : 1;
  return {
    name: "section",
    positions: Float32Array.from(corners.flatMap(([x, y]) => transformPoint([x, y, lift], toNode))),
    uvs: Float32Array.from(corners.flatMap(([x, y]) => [HATCHES * (x + slant * y) + index / 3, 0.5])),
  };
}
