import { GL, gl, inTurn, takeTurns } from "../../ffi/gl.ts";
import { FENCE_RESULTS, openShim, type Shim } from "../../ffi/shim.ts";
import { BacklotError } from "../base/errors.ts";
import type { ContextTicket } from "../channel/protocol.ts";
import type { Fences } from "../channel/swap_chain.ts";

const nameCell = new Uint32Array(1);

const DELETERS = {
  buffer: (): void => gl.glDeleteBuffers(1, nameCell),
  texture: (): void => gl.glDeleteTextures(1, nameCell),
  sampler: (): void => gl.glDeleteSamplers(1, nameCell),
  framebuffer: (): void => gl.glDeleteFramebuffers(1, nameCell),
  vertexArray: (): void => gl.glDeleteVertexArrays(1, nameCell),
  query: (): void => gl.glDeleteQueries(1, nameCell),
  program: (): void => gl.glDeleteProgram(nameCell[0]),
};

export type ObjectKind = keyof typeof DELETERS;

const ERROR_NAMES: Record<number, string> = {
  [GL.INVALID_ENUM]: "GL_INVALID_ENUM",
  [GL.INVALID_VALUE]: "GL_INVALID_VALUE",
  [GL.INVALID_OPERATION]: "GL_INVALID_OPERATION",
  [GL.INVALID_FRAMEBUFFER_OPERATION]: "GL_INVALID_FRAMEBUFFER_OPERATION",
  [GL.OUT_OF_MEMORY]: "GL_OUT_OF_MEMORY",
};

const LONGEST_WAIT_MS = 2 ** 31;

/** This llvmpipe's anisotropic filter gives black where coordinates do not change across a face, as with a palette. */
const FAULTY_ANISOTROPY = /\bMesa 25\./;

/** One GL context, current on this thread from construction to `release`. It owns every object made through it. */
export class Context implements Fences {
  /** Whether to take the shortcuts that suit llvmpipe. Tests turn them off, to run what a GPU would. */
  readonly software: boolean;
  /** Whether textures on a slant are filtered anisotropically. */
  readonly anisotropic: boolean;
  readonly shim: Shim;
  readonly fenceCounters = { fencesInserted: 0, fenceWaits: 0, fenceWaitMs: 0 };
  readonly #ticket: ContextTicket;
  readonly #objects = new Map<ObjectKind, Set<number>>();
  readonly #limits = new Map<number, number>();
  readonly #waits = new Set<Promise<unknown>>();
  #released = false;

  constructor(ticket: ContextTicket) {
    this.#ticket = ticket;
    this.software = ticket.software && Deno.env.get("BACKLOT_SOFTWARE_SHORTCUTS") !== "off";
    this.shim = openShim(ticket.shimPath);
    const version = Deno.UnsafePointerView.getCString(this.shim.groupVersion(ticket.group)!);
    this.anisotropic = !this.software && !(ticket.software && FAULTY_ANISOTROPY.test(version));
    this.bind();
    gl.glPixelStorei(GL.PACK_ALIGNMENT, 1);
    gl.glPixelStorei(GL.UNPACK_ALIGNMENT, 1);
    this.#listenToDriver();
  }

  /** Needed again only on a thread that has several contexts: that of a caller with several windows. */
  bind(): void {
    takeTurns(this.#ticket.software ? this.shim : undefined);
    if (this.shim.bindContext(this.#group, this.#ticket.index)) return;
    throw new BacklotError("CONTEXT_LOST", "the driver would not make an OpenGL context current");
  }

  get liveObjects(): number {
    return this.#objects.values().reduce((sum, names) => sum + names.size, 0);
  }

  /** Makes a GL object with a call that writes its name into the given cell. */
  create(kind: ObjectKind, make: (name: Uint32Array) => unknown): number {
    make(nameCell);
    this.#objects.set(kind, (this.#objects.get(kind) ?? new Set<number>()).add(nameCell[0]));
    return nameCell[0];
  }

  delete(kind: ObjectKind, name: number): void {
    if (!this.#objects.get(kind)?.delete(name)) {
      throw new BacklotError("INTERNAL", `${kind} ${name} is deleted by a thread that does not own it`);
    }
    nameCell[0] = name;
    DELETERS[kind]();
  }

  /** A device limit such as `GL.MAX_TEXTURE_SIZE`. */
  limit(parameter: number): number {
    if (!this.#limits.has(parameter)) {
      const value = new Int32Array(1);
      gl.glGetIntegerv(parameter, value);
      this.#limits.set(parameter, value[0]);
    }
    return this.#limits.get(parameter)!;
  }

  /** Throws if GL has recorded an error since the last check. */
  checkErrors(during: string): void {
    const code = gl.glGetError();
    if (code === GL.CONTEXT_LOST || gl.glGetGraphicsResetStatus() !== GL.NO_ERROR) {
      throw new BacklotError("CONTEXT_LOST", `the device was reset during ${during}`);
    }
    if (code === GL.NO_ERROR) return;
    while (![GL.NO_ERROR, GL.CONTEXT_LOST].includes(gl.glGetError()));
    const log = new Uint8Array(this.limit(GL.MAX_DEBUG_MESSAGE_LENGTH));
    let detail: string | undefined;
    while (gl.glGetDebugMessageLog(1, log.length, null, null, null, null, null, log) > 0) {
      detail ??= new TextDecoder().decode(log.subarray(0, log.indexOf(0)));
    }
    throw new BacklotError("GL_ERROR", `${during} failed: ${detail ?? ERROR_NAMES[code] ?? code}`);
  }

  insertFence(): number {
    const fence = inTurn(() => this.shim.insertFence(this.#group));
    if (fence === 0) throw new BacklotError("CONTEXT_LOST", "the driver could not make a fence");
    this.fenceCounters.fencesInserted++;
    return fence;
  }

  async waitForFence(fence: number): Promise<void> {
    const group = this.#group;
    const { timeoutSeconds } = this.#ticket;
    this.fenceCounters.fenceWaits++;
    let result = FENCE_RESULTS[this.shim.pollFence(group, fence, 0)];
    if (result === "timed out") {
      const start = performance.now();
      const wait = this.shim.waitFence(group, fence, Math.min(timeoutSeconds * 1000, LONGEST_WAIT_MS));
      this.#waits.add(wait);
      result = FENCE_RESULTS[await wait];
      this.#waits.delete(wait);
      this.fenceCounters.fenceWaitMs += performance.now() - start;
    }
    if (result === "timed out") {
      // Releasing waits for it. Destroying the group would wait instead, and that keeps the process from ending.
      this.#waits.add(this.shim.waitFence(group, fence, LONGEST_WAIT_MS));
      throw new BacklotError("TIMEOUT", `the device did not finish in ${timeoutSeconds} s`);
    }
    if (result === "failed") throw new BacklotError("CONTEXT_LOST", "the driver failed while a frame was awaited");
    if (result === "unknown") throw new BacklotError("INTERNAL", `fence ${fence} was never made, or is awaited twice`);
  }

  /**
   * Lets go of the context, as a thread that ends with one current leaks megabytes. What is left of its objects goes
   * with the group: another thread may still be drawing from them, and a buffer deleted under a draw is a crash.
   */
  async release(): Promise<void> {
    await Promise.all(this.#waits);
    this.shim.bindContext(this.#group, -1);
    this.#released = true;
  }

  #listenToDriver(): void {
    gl.glEnable(GL.DEBUG_OUTPUT);
    const logCallback = this.shim.glLogCallback();
    if (logCallback) {
      gl.glDebugMessageControl(GL.DONT_CARE, GL.DONT_CARE, GL.DONT_CARE, 0, null, 1);
      gl.glDebugMessageCallback(logCallback, null);
      return;
    }
    // With no callback, the driver keeps its words about each error in a log that `checkErrors` reads.
    gl.glDebugMessageControl(GL.DONT_CARE, GL.DONT_CARE, GL.DONT_CARE, 0, null, 0);
    gl.glDebugMessageControl(GL.DEBUG_SOURCE_API, GL.DEBUG_TYPE_ERROR, GL.DONT_CARE, 0, null, 1);
  }

  /** The group is freed once its contexts are released, so its address must not reach the shim after that. */
  get #group(): bigint {
    if (this.#released) throw new BacklotError("DISPOSED", "the renderer is closed");
    return this.#ticket.group;
  }
}
