import { allocate, type Budget, NO_INDEX } from "./list.ts";

/** Values for the corners of faces. */
export interface Attribute {
  /** The values, one after another. */
  values: Float32Array;
  /** How many numbers make one value. */
  size: number;
  /** Which value each corner has, or `NO_INDEX`. */
  indices: Uint32Array;
}

/** Differs between runs, so that no file can be made to collide. Results do not depend on it. */
const SEED = crypto.getRandomValues(new Int32Array(1))[0];

/** Numbers corners so that those alike in every attribute share an id. `firsts` has the first corner with each id. */
export function weld(attributes: Attribute[], budget: Budget): { ids: Uint32Array; firsts: Uint32Array } {
  const count = attributes[0].indices.length;
  const columns = attributes.map(({ values, size, indices }) => ({
    bits: new Int32Array(values.buffer, values.byteOffset, values.length),
    size,
    indices,
  }));
  const hashOf = (corner: number): number => {
    let hash = SEED;
    for (const { bits, size, indices } of columns) {
      if (indices[corner] === NO_INDEX) continue;
      for (let i = size * indices[corner], end = i + size; i < end; i++) {
        hash = Math.imul(hash ^ bits[i], 0x9e3779b1);
        hash = Math.imul(hash ^ hash >>> 15, 0x85ebca6b);
        hash ^= hash >>> 13;
      }
    }
    return hash;
  };
  const alike = (a: number, b: number): boolean => {
    for (const { bits, size, indices } of columns) {
      if (indices[a] === indices[b]) continue;
      for (let i = 0; i < size; i++) if (bits[size * indices[a] + i] !== bits[size * indices[b] + i]) return false;
    }
    return true;
  };

  const table = allocate(Uint32Array, 2 ** Math.ceil(Math.log2(1.3 * count + 1)), budget).fill(NO_INDEX);
  const mask = table.length - 1;
  const ids = allocate(Uint32Array, count, budget);
  const firsts = allocate(Uint32Array, count, budget);
  let distinct = 0;
  for (let corner = 0; corner < count; corner++) {
    let slot = hashOf(corner) & mask;
    while (table[slot] !== NO_INDEX && !alike(table[slot], corner)) slot = (slot + 1) & mask;
    if (table[slot] === NO_INDEX) {
      table[slot] = firsts[distinct] = corner;
      ids[corner] = distinct++;
    } else ids[corner] = ids[table[slot]];
  }
  return { ids, firsts: firsts.subarray(0, distinct) };
}

/** The numbers from 0 up. */
export function sequence(count: number, budget: Budget): Uint32Array {
  const numbers = allocate(Uint32Array, count, budget);
  for (let i = 0; i < count; i++) numbers[i] = i;
  return numbers;
}

/** Sorts the indices of some keys by key. Those with key k are `members` from `starts[k]` up to `starts[k + 1]`. */
export function groupBy(
  keys: Uint32Array,
  keyCount: number,
  budget: Budget,
): { members: Uint32Array; starts: Uint32Array } {
  const starts = allocate(Uint32Array, keyCount + 1, budget);
  for (let i = 0; i < keys.length; i++) starts[keys[i]]++;
  for (let key = 1; key <= keyCount; key++) starts[key] += starts[key - 1];
  const members = allocate(Uint32Array, keys.length, budget);
  for (let i = keys.length - 1; i >= 0; i--) members[--starts[keys[i]]] = i;
  return { members, starts };
}
