// The functions that a formula is made of.

const modulo = (a: number, b: number): number => a - b * Math.floor(a / b);

/** From 0 to 1, starting at red. */
function hue(red: number, green: number, blue: number): number {
  const most = Math.max(red, green, blue);
  const range = most - Math.min(red, green, blue);
  if (range === 0) return 0;
  if (most === red) return modulo((green - blue) / range, 6) / 6;
  return (most === green ? 2 + (blue - red) / range : 4 + (red - green) / range) / 6;
}

function saturation(red: number, green: number, blue: number): number {
  const most = Math.max(red, green, blue);
  return most > 0 ? 1 - Math.min(red, green, blue) / most : 0;
}

/** How much red the purest colour of a hue has. Green and blue are the same a third and two thirds of a turn on. */
const redOfHue = (turns: number): number => Math.min(Math.max(Math.abs(6 * modulo(turns, 1) - 3) - 1, 0), 1);

function smoothstep(share: number): number {
  const within = Math.min(Math.max(share, 0), 1);
  return within * within * (3 - 2 * within);
}

export const OPERATIONS = {
  add: (a: number, b: number): number => a + b,
  multiply: (a: number, b: number): number => a * b,
  reciprocal: (a: number): number => 1 / a,
  greater: (a: number, b: number): number => Number(a > b),
  equal: (a: number, b: number): number => Number(a === b),
  modulo,
  power: Math.pow,
  min: Math.min,
  max: Math.max,
  absval: Math.abs,
  sign: Math.sign,
  floor: Math.floor,
  ceil: Math.ceil,
  round: Math.round,
  sqrt: Math.sqrt,
  ln: Math.log,
  exp: Math.exp,
  sin: Math.sin,
  cos: Math.cos,
  tan: Math.tan,
  smoothstep,
  hue,
  saturation,
  redOfHue,
};

export type Operation = keyof typeof OPERATIONS;
