/** The linear colour of a surface that has none. It stands out from white under the studio, and from black. */
export const CLAY: readonly number[] = [0.36, 0.38, 0.42];
