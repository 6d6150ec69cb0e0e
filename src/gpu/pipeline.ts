import { GL, gl } from "../../ffi/gl.ts";
import type { Program } from "./program.ts";
import type { GlTexture } from "./texture.ts";

/** `straight` and `premultiplied` say what a shader writes. Either way the target ends up premultiplied. */
export type Blend = "none" | "straight" | "premultiplied" | "add";
export type Cull = "none" | "back" | "front";
/** `replace` passes everything, so that depth can be written. */
export type DepthTest = "none" | "nearer" | "equal" | "replace";

export interface RasterState {
  blend: Blend;
  cull: Cull;
  clockwise: boolean;
  depthTest: DepthTest;
  depthWrite: boolean;
  colorWrite: boolean;
}

const SOURCE_FACTORS = { straight: GL.SRC_ALPHA, premultiplied: GL.ONE, add: GL.ONE };
const DEPTH_FUNCTIONS = { nearer: GL.GEQUAL, equal: GL.EQUAL, replace: GL.ALWAYS };

function toggle(capability: number, on: boolean): void {
  if (on) gl.glEnable(capability);
  else gl.glDisable(capability);
}

const SETTERS: { [Key in keyof RasterState]: (value: RasterState[Key]) => void } = {
  blend(blend) {
    toggle(GL.BLEND, blend !== "none");
    if (blend === "none") return;
    const destination = blend === "add" ? GL.ONE : GL.ONE_MINUS_SRC_ALPHA;
    gl.glBlendFuncSeparate(SOURCE_FACTORS[blend], destination, GL.ONE, destination);
  },
  cull(cull) {
    toggle(GL.CULL_FACE, cull !== "none");
    if (cull !== "none") gl.glCullFace(cull === "back" ? GL.BACK : GL.FRONT);
  },
  clockwise: (clockwise) => gl.glFrontFace(clockwise ? GL.CW : GL.CCW),
  depthTest(test) {
    toggle(GL.DEPTH_TEST, test !== "none");
    if (test !== "none") gl.glDepthFunc(DEPTH_FUNCTIONS[test]);
  },
  depthWrite: (on) => gl.glDepthMask(Number(on)),
  colorWrite: (on) => gl.glColorMask(Number(on), Number(on), Number(on), Number(on)),
};

/** The drawing state of this thread's context, so that only what differs is set. */
export class Pipeline {
  changes = 0;
  #raster: Partial<RasterState> = {};
  #program: Program | undefined;
  #vertexArray = 0;
  #images = 0;
  #units: { texture: GlTexture; sampler: number }[] = [];

  constructor() {
    // Reversed depth: 1 is near and 0 is far, where floats are densest.
    gl.glClipControl(GL.LOWER_LEFT, GL.ZERO_TO_ONE);
    gl.glEnable(GL.PROGRAM_POINT_SIZE);
    gl.glDisable(GL.DITHER);
  }

  /**
   * Lets go of all that is bound. Deleted objects are then really freed, and another context's work is seen, which GL
   * promises only for an object that is bound again after the fence.
   */
  unbind(): void {
    gl.glBindTextures(0, this.#units.length, null);
    if (this.#images > 0) gl.glBindImageTextures(0, this.#images, null);
    gl.glBindVertexArray(0);
    gl.glUseProgram(0);
    this.#units = [];
    this.#vertexArray = this.#images = 0;
    this.#program = undefined;
  }

  setRaster(state: Partial<RasterState>): void {
    for (const key in state) this.#set(key as keyof RasterState, state[key as keyof RasterState]!);
  }

  useProgram(program: Program): void {
    if (this.#program === program) return;
    gl.glUseProgram((this.#program = program).name);
    this.changes++;
  }

  useVertexArray(name: number): void {
    if (this.#vertexArray === name) return;
    gl.glBindVertexArray(this.#vertexArray = name);
    this.changes++;
  }

  useTexture(unit: number, texture: GlTexture, sampler: number): void {
    const bound = this.#units[unit];
    if (bound?.texture === texture && bound.sampler === sampler) return;
    gl.glBindTextureUnit(unit, texture.name);
    gl.glBindSampler(unit, sampler);
    this.#units[unit] = { texture, sampler };
    this.changes++;
  }

  useImage(unit: number, texture: GlTexture): void {
    const layered = Number(texture.descriptor.layers !== undefined);
    gl.glBindImageTexture(unit, texture.name, 0, layered, 0, GL.READ_WRITE, texture.internalFormat);
    this.#images = Math.max(this.#images, unit + 1);
    this.changes++;
  }

  #set<Key extends keyof RasterState>(key: Key, value: RasterState[Key]): void {
    if (this.#raster[key] === value) return;
    SETTERS[key](this.#raster[key] = value);
    this.changes++;
  }
}
