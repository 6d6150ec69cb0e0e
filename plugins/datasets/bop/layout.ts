// What BOP fixes.

/** In millimetres. */
export const METRE = 1000;
export const SCENE = "train_pbr/000000";
export const PINHOLES_ONLY = "BOP has only pinhole cameras, with no curved `lens`, `distortion` or `orthographic` view";
