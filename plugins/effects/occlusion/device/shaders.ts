import { Shader } from "../../../../plugin.ts";
import { PIECES, RAYS, SETS, VARIANTS } from "../rays.ts";
import * as tuning from "../tuning.ts";
import field from "./field.glsl" with { type: "text" };
import layout from "./layout.glsl" with { type: "text" };
import neighbours from "./neighbours.glsl" with { type: "text" };
import patches from "./patches.glsl" with { type: "text" };
import samples from "./samples.glsl" with { type: "text" };
import smooth from "./smooth.glsl" with { type: "text" };
import tracer from "./tracer.glsl" with { type: "text" };

/** A tally counts in this many steps to 1. */
export const TALLY_STEPS: number = 2 ** 20;
/** The sizes of layout.glsl's structures. */
export const BYTES = { cell: 8, patch: 192, light: 208 } as const;

const floats = Object.entries({ ...tuning, TALLY_STEPS }).filter(([, value]) => typeof value === "number");
const constants = [
  ...floats.map(([name, value]) => `#define ${name} ${(value as number).toExponential()}`),
  ...Object.entries({ PIECES, RAYS, SETS, VARIANTS }).map(([name, value]) => `#define ${name} ${value}`),
  `const int BAYER[] = int[](${tuning.BAYER});`,
].join("\n");

const FOR_EACH_PATCH =
  "void main() { if (int(gl_GlobalInvocationID.x) < uCount) visit(int(gl_GlobalInvocationID.x)); }";

const compute = (name: string, ...parts: string[]): Shader =>
  new Shader({ name: `occlusion ${name}`, compute: [constants, layout, ...parts].join("\n") });

const PATCHES = compute("patches", patches);
const NEIGHBOURS = compute("neighbours", tracer, neighbours, FOR_EACH_PATCH);
const SAMPLES = compute("samples", tracer, samples, FOR_EACH_PATCH);
const SMOOTH = compute("light", smooth, FOR_EACH_PATCH);

/** Each step's shader. Its name is the keyword that picks it there. */
export const STEPS = {
  MARK: PATCHES,
  NUMBER: PATCHES,
  JOIN: PATCHES,
  SHAPE: PATCHES,
  FIND: NEIGHBOURS,
  MEASURE: NEIGHBOURS,
  CUT: NEIGHBOURS,
  TRACE: SAMPLES,
  LOOK_AROUND: SAMPLES,
  BURY: SAMPLES,
  SUNLIGHT: SAMPLES,
  BOUNCE: SAMPLES,
  GATHER: SAMPLES,
  POOL: SMOOTH,
  JUDGE: SMOOTH,
  DENOISE: SMOOTH,
  SEAL: SMOOTH,
  FIELD: compute("field", field),
} as const;
