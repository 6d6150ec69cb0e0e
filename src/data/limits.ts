import { Buffer } from "node:buffer";
import { BacklotError, checkArgument } from "../base/errors.ts";
import { quote, suggest } from "../base/names.ts";

/** Bounds on what one input may hold. Input past one of them is refused before the memory is taken. */
export interface Limits {
  /** Bytes in any one file; 2 GiB by default. */
  fileBytes: number;
  /** Bytes of all of one model's decoded textures; 4 GiB by default. */
  textureBytes: number;
  /** Bytes of all of one model's decoded vertices, indices and keyframes; 4 GiB by default. */
  geometryBytes: number;
  /** Nodes in one model; 1,000,000 by default. */
  nodes: number;
  /** Levels of nodes in one model; 1,000 by default. */
  depth: number;
  /** Meshes that one model's nodes draw, counted once for each node; 250,000 by default. */
  parts: number;
  /** Copies of meshes that one model's instancing makes; 500,000 by default. */
  instances: number;
  /** Estimated bytes of the objects that describe one model, such as its JSON and materials; 1 GiB by default. */
  structureBytes: number;
  /** Frames that a model's animation or a farm's job may ask for; 108,000 (an hour at 30 a second) by default. */
  frames: number;
  /** Pixels in one picture; 268,435,456 (16,384 squared) by default. */
  outputPixels: number;
}

const LIMITS: Record<keyof Limits, [usual: number, subject: string]> = {
  fileBytes: [2 ** 31, "the file's size in bytes"],
  textureBytes: [2 ** 32, "the size of the decoded textures in bytes"],
  geometryBytes: [2 ** 32, "the size of the decoded geometry in bytes"],
  nodes: [1_000_000, "the number of nodes"],
  depth: [1000, "the depth of the node tree"],
  parts: [250_000, "the number of meshes that its nodes draw"],
  instances: [500_000, "the number of instances"],
  structureBytes: [2 ** 30, "the estimated size of the model's structure in bytes"],
  frames: [108_000, "the animation's length in frames"],
  outputPixels: [2 ** 28, "the number of pixels in the picture"],
};

export const DEFAULT_LIMITS = Object.fromEntries(
  Object.entries(LIMITS).map(([name, [usual]]) => [name, usual]),
) as unknown as Limits;

/** Refuses an amount that is past a limit. */
export function checkLimit(limits: Readonly<Limits>, limit: keyof Limits, amount: number): void {
  const [, subject] = LIMITS[limit];
  if (!(amount >= 0)) throw new BacklotError("INVALID_INPUT", `${subject} is given as ${amount}`);
  if (amount <= limits[limit]) return;
  const problem = `${subject} is ${amount}, past the limit of ${limits[limit]}`;
  throw new BacklotError("LIMIT_EXCEEDED", `${problem}. \`limits.${limit}\` raises it.`);
}

/** The limits that result from some changes, which are checked. */
export function changeLimits(limits: Limits, changes: Partial<Limits> | undefined): Limits {
  if (!changes) return limits;
  const given = Object.entries(changes).filter(([, value]) => value !== undefined);
  for (const [name, value] of given) {
    if (!(name in LIMITS)) {
      checkArgument(false, `there is no limit ${quote(name)}. ${suggest(name, Object.keys(LIMITS))}`);
    }
    checkArgument(typeof value === "number" && value >= 0, `the limit ${name} cannot be ${value}`);
  }
  return { ...limits, ...Object.fromEntries(given) };
}

/** A running total that refuses to pass a limit. */
export function budget(limits: Readonly<Limits>, limit: keyof Limits): (amount: number) => void {
  let total = 0;
  return (amount) => checkLimit(limits, limit, amount >= 0 ? total += amount : amount);
}

/** Gathers a file that arrives bit by bit, and refuses it as soon as it is too large. */
export async function gather(chunks: AsyncIterable<Uint8Array>, limits: Readonly<Limits>): Promise<Uint8Array> {
  const spend = budget(limits, "fileBytes");
  const all: Uint8Array[] = [];
  for await (const chunk of chunks) {
    spend(chunk.length);
    all.push(chunk);
  }
  return Buffer.concat(all);
}
