// The table by which glowing triangles are drawn, in proportion to their power.
import type { GpuTexture } from "../../../../plugin.ts";
import { triangleArea } from "./geometry.ts";
import { writeShares } from "./sky.ts";
import { roomFor, type Tables } from "./table.ts";
import { RECORD_WORDS } from "./tree.ts";

export interface Emitters {
  uEmitters: GpuTexture;
  uEmitterCount: number;
}

function listOf(records: number[]): Float32Array {
  const list = new Float32Array(4 * roomFor(records.length));
  records.forEach((record, index) => list.set([record >> 12, record & 4095], 4 * index + 2));
  return list;
}

/**
 * Also writes each triangle's density into its record, for a bounce that meets it. `measure` gives their mean radiance.
 * The power is the sum of that times their area.
 */
export function findEmitters(
  tree: Uint32Array,
  tables: Tables,
  instanceGlows: (instance: number) => boolean,
  measure: (emitters: Emitters) => Float32Array,
): { values: Emitters; power: number } | undefined {
  const floats = new Float32Array(tree.buffer);
  const records: number[] = [];
  for (let at = 0; at < tree.length; at += RECORD_WORDS) {
    if (tree[at + 3] >>> 31 && instanceGlows(tree[at + 11])) records.push(at / RECORD_WORDS);
  }
  if (records.length === 0) return undefined;
  const list = listOf(records);
  const values = { uEmitters: tables.add("emitters", list), uEmitterCount: records.length };
  const areas = records.map((record) => triangleArea(floats, RECORD_WORDS * record));
  const power = writeShares(measure(values).map((radiance, index) => radiance * areas[index]), list, 0, 4);
  if (!(power > 0)) return undefined;
  for (const [index, record] of records.entries()) {
    const at = RECORD_WORDS * record + 3;
    const flags = tree[at];
    floats[at] = list[4 * index + 1] / areas[index];
    tree[at] = tree[at] & ~15 | flags;
  }
  values.uEmitters.upload(list);
  return { values, power };
}
