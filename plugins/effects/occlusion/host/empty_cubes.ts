// Measures the open space of a grid, so that rays can leap over it.

const WIDEST_CUBE = 255;

/**
 * For each octant that a ray can point into and each block, the side of the largest empty cube of blocks that has its
 * near corner there. A ray that leaves a surface crosses open space in a step or two.
 */
export function emptyCubes(filled: Uint8Array, [width, height, depth]: number[]): Uint8Array {
  const cubes = new Uint8Array(8 * filled.length).fill(WIDEST_CUBE);
  for (let octant = 0; octant < 8; octant++) {
    const own = cubes.subarray(octant * filled.length);
    const a = octant & 1 ? 1 : -1;
    const b = octant & 2 ? width : -width;
    const c = octant & 4 ? width * height : -width * height;
    for (let k = 1; k < depth - 1; k++) {
      for (let j = 1; j < height - 1; j++) {
        const row = width * ((b > 0 ? height - 1 - j : j) + height * (c > 0 ? depth - 1 - k : k));
        for (let i = 1, at = row + (a > 0 ? width - 2 : 1), before = WIDEST_CUBE; i < width - 1; i++, at -= a) {
          const beside = Math.min(own[at + b], own[at + c], own[at + b + c]);
          own[at] = filled[at] ? 0 : 1 + Math.min(own[at + a], beside, before, WIDEST_CUBE - 1);
          before = beside;
        }
      }
    }
  }
  return cubes;
}
