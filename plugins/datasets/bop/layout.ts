// What BOP fixes.

/** In millimetres. */
export const METRE = 1000;
export const FRAMES_IN_A_SCENE = 1000;
export const PINHOLES_ONLY = "BOP has only pinhole cameras, with no curved `lens`, `distortion` or `orthographic` view";

export const sixDigits = (number: number): string => String(number).padStart(6, "0");
export const sceneFolder = (scene: number): string => `train_pbr/${sixDigits(scene)}`;
