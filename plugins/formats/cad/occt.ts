// The only use of occt-import-js, which is Open CASCADE as WebAssembly. It is LGPL, so it is optional and replaceable.
import { createRequire } from "node:module";
import { resolve } from "node:path";
import { BacklotError, invalid, quote } from "../../../plugin.ts";

/** Its colours are linear. */
export interface OcctMesh {
  name: string;
  color?: number[];
  attributes: { position: { array: number[] } };
  index: { array: number[] };
  /** Runs of triangles. */
  brep_faces: { first: number; last: number; color: number[] | null }[];
}

export interface OcctNode {
  name: string;
  meshes: number[];
  children: OcctNode[];
}

export interface OcctResult {
  root: OcctNode;
  meshes: OcctMesh[];
}

interface Occt {
  HEAPU8?: Uint8Array;
  ReadFile(format: string, bytes: Uint8Array, settings: object): OcctResult & { success: boolean };
}

type Start = (settings: object) => Promise<Occt>;

/** Names another build's main file. */
const LIBRARY_VARIABLE = "BACKLOT_OCCT";
/** In radians. It keeps a hole round even when it is a small part of a large body. */
const GREATEST_TURN = 0.35;
/** Its memory never shrinks, so an instance that has grown past this is let go. */
const KEPT_BYTES = 1 << 27;

let starting: Promise<Occt> | undefined;

async function findLibrary(): Promise<Start> {
  const path = Deno.env.get(LIBRARY_VARIABLE);
  try {
    return path ? createRequire(resolve(path))(resolve(path)) : (await import("occt-import-js")).default;
  } catch (cause) {
    const problem = path
      ? `${LIBRARY_VARIABLE} names ${quote(path)}, which cannot be loaded`
      : "STEP and IGES need the optional package occt-import-js. Install it with: npm install occt-import-js";
    throw new BacklotError("MISSING_DEPENDENCY", problem, { cause });
  }
}

/** For `backlot doctor`. */
export async function describeLibrary(): Promise<string> {
  await findLibrary();
  return Deno.env.get(LIBRARY_VARIABLE) || "occt-import-js";
}

/** Gives triangles in millimetres that stray from each shape by no more than `tolerance` times its size. */
export async function tessellate(format: "step" | "iges", bytes: Uint8Array, tolerance: number): Promise<OcctResult> {
  const silent = (): void => {};
  // Whoever uses the instance holds it alone, and gives it back only if it is sound.
  const taken = starting ?? findLibrary().then((start) => start({ print: silent, printErr: silent }));
  starting = undefined;
  const occt = await taken;
  let result;
  try {
    result = occt.ReadFile(format, bytes, { linearDeflection: tolerance, angularDeflection: GREATEST_TURN });
  } catch {
    // A trap leaves its memory in no known state.
  }
  if (!result?.success) invalid("its surfaces are damaged, or too large to be cut into triangles");
  if ((occt.HEAPU8?.length ?? 0) <= KEPT_BYTES) starting = taken;
  return result;
}
