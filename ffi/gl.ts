import { GL_FUNCTIONS } from "./gl_functions.ts";
import type { Shim } from "./shim.ts";

export * as GL from "./gl_constants.ts";

type Functions = Deno.DynamicLibrary<typeof GL_FUNCTIONS>["symbols"];

/**
 * OpenGL 4.5 core, acting on the calling thread's current context. Functions come from `dlopen` because a call through
 * a function pointer costs a hundred times more. Each is bound at its first use, as a thread needs few of them.
 */
export const gl = {} as Functions;

/** The calls that queue work, or that read or write the memory of a texture or buffer. */
const USES_QUEUES =
  /^gl(Draw|MultiDraw|Clear|Blit|Copy|Dispatch|Read|Generate|Map|Flush|Finish|Memory)|Quer|Image|Data$/;

let turns: Shim | undefined;

/**
 * Has this thread take turns with the others in such calls, or stop doing so. Before llvmpipe touches a texture, it
 * walks the queued work of every context, and Mesa 22.3 does so without a lock. Rasterising itself stays parallel.
 */
export function takeTurns(shim: Shim | undefined): void {
  turns = shim;
}

export function inTurn<Result>(call: () => Result): Result {
  turns?.takeTurn();
  try {
    return call();
  } finally {
    turns?.endTurn();
  }
}

for (const [name, signature] of Object.entries(GL_FUNCTIONS)) {
  Object.defineProperty(gl, name, {
    configurable: true,
    get() {
      const call = Deno.dlopen("libOpenGL.so.0", { [name]: signature }).symbols[name] as (...all: unknown[]) => unknown;
      const value = USES_QUEUES.test(name) ? (...values: unknown[]): unknown => inTurn(() => call(...values)) : call;
      Object.defineProperty(gl, name, { value });
      return value;
    },
  });
}
