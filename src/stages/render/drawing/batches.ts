// Culls, sorts and groups what a view shows into as few draws as keep the picture right.
import { Box } from "../../../base/box.ts";
import { isMirrored } from "../../../base/math.ts";
import type { Program } from "../../../gpu/program.ts";
import type { ScenePart } from "../objects/scene.ts";
import type { RelativeCamera } from "./camera.ts";

/** Appearances of a part that are sorted as one. Only an opaque part's instances come several together. */
export interface Copy {
  part: ScenePart;
  program: Program;
  instances: readonly number[];
  depth: number;
  mirrored: boolean;
}

/** Copies that differ only in their instance records. `first` and `count` are of those records. */
export interface Batch {
  copies: Copy[];
  first: number;
  count: number;
}

export interface DrawList {
  opaque: Batch[];
  blended: Batch[];
  copies: Copy[];
  /** Of instance records. */
  count: number;
  culled: number;
}

const ONLY = [0];

export function matrixOf({ part: { matrices, count }, instances: [first] }: Copy): Float64Array {
  return count === 1 ? matrices : matrices.subarray(16 * first, 16 * first + 16);
}

/** From the end, where matrices mostly differ. */
function compareNumbers(a: ArrayLike<number>, b: ArrayLike<number>): number {
  for (let i = a.length - 1; i >= 0; i--) if (a[i] !== b[i]) return a[i] < b[i] ? -1 : 1;
  return 0;
}

/** Every key is of content, never of age: where depths tie, the order of adding must not decide what shows. */
function byState(a: Copy, b: Copy): number {
  const alike = a.program === b.program && a.part.material === b.part.material && a.part.mesh === b.part.mesh;
  if (alike) return Number(a.mirrored) - Number(b.mirrored);
  return a.program.rank - b.program.rank || a.part.material.rank - b.part.material.rank ||
    a.part.mesh.shared.fingerprint - b.part.mesh.shared.fingerprint || Number(a.mirrored) - Number(b.mirrored);
}

/** What is left to tell apart two copies that are in the same place. */
function looksOf({ part: { object: { instances } }, instances: [instance] }: Copy): number[] {
  const color = instances?.colors?.subarray(4 * instance, 4 * instance + 4) ?? [1, 1, 1, 1];
  return [...color, instances?.layers?.[instance] ?? 0];
}

const byContent = (a: Copy, b: Copy): number =>
  compareNumbers(matrixOf(a), matrixOf(b)) || compareNumbers(looksOf(a), looksOf(b));
const nearestFirst = (a: Copy, b: Copy): number => byState(a, b) || a.depth - b.depth || byContent(a, b);
const furthestFirst = (a: Copy, b: Copy): number => b.depth - a.depth || byState(a, b) || byContent(a, b);

function canShareDraw(a: Copy, b: Copy): boolean {
  const { mesh, material, skinned, morphed } = a.part;
  // A plain shader is drawn as written, and knows nothing of instance records.
  return material === b.part.material && mesh === b.part.mesh && a.program === b.program && a.mirrored === b.mirrored &&
    material.shader.kind === "surface" && (a.part === b.part || !(skinned || morphed));
}

function group(copies: Copy[], first: number): Batch[] {
  const batches: Batch[] = [];
  let batch: Batch | undefined;
  for (const copy of copies) {
    if (!batch || !canShareDraw(batch.copies[0], copy)) batches.push(batch = { copies: [], first, count: 0 });
    batch.copies.push(copy);
    batch.count += copy.instances.length;
    first += copy.instances.length;
  }
  return batches;
}

const countOf = (batches: Batch[]): number => batches.reduce((sum, { count }) => sum + count, 0);

/** Adds the instances that are in view. Their own order is content, so opaque ones need no sorting. */
function addInstances(list: Copy[], part: ScenePart, program: Program, camera: RelativeCamera, cull: boolean): void {
  const { matrices, material, localBounds } = part;
  const apart = material.blended || material.shader.kind !== "surface";
  const sides: number[][] = [[], []];
  for (let instance = 0; instance < part.count; instance++) {
    const bounds = (cull || apart) && new Box().addBox(localBounds, matrices, 16 * instance);
    if (cull && !camera.sees(bounds as Box)) continue;
    const mirrored = isMirrored(matrices, 16 * instance);
    if (apart) list.push({ part, program, instances: [instance], depth: camera.depthOf(bounds as Box), mirrored });
    else sides[Number(mirrored)].push(instance);
  }
  const depth = camera.depthOf(part.bounds);
  sides.forEach((instances, side) =>
    instances.length > 0 && list.push({ part, program, instances, depth, mirrored: side > 0 })
  );
}

export function buildDrawList(
  parts: ScenePart[],
  camera: RelativeCamera,
  programOf: (part: ScenePart) => Program,
): DrawList {
  const opaqueCopies: Copy[] = [];
  const blendedCopies: Copy[] = [];
  let total = 0;
  for (const part of parts) {
    const { bounds, count, bounded } = part;
    total += count;
    if (bounded && !camera.sees(bounds)) continue;
    const list = part.material.blended ? blendedCopies : opaqueCopies;
    const program = programOf(part);
    if (count !== 1) addInstances(list, part, program, camera, bounded && !camera.sees(bounds, "all"));
    else {
      const mirrored = isMirrored(part.skinned ? part.object.joints : part.matrices);
      list.push({ part, program, instances: ONLY, depth: camera.depthOf(bounds), mirrored });
    }
  }
  const opaque = group(opaqueCopies.sort(nearestFirst), 0);
  const blended = group(blendedCopies.sort(furthestFirst), countOf(opaque));
  const count = countOf(opaque) + countOf(blended);
  return { opaque, blended, copies: opaqueCopies.concat(blendedCopies), count, culled: total - count };
}
