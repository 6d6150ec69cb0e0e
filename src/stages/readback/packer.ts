// Runs a sink's own conversion of a picture on the device, straight into the buffer that the sink reads.
import { GL, gl } from "../../../ffi/gl.ts";
import type { Region } from "../../data/output.ts";
import type { Context } from "../../gpu/context.ts";
import type { PixelBuffer } from "../../gpu/pixel_buffer.ts";
import { Program } from "../../gpu/program.ts";
import type { Packing } from "../../plugin/sinks.ts";
import packGlsl from "./pack.glsl" with { type: "text" };

/** A row of work groups, since one axis may hold too few for a large picture. Both are also in the GLSL. */
const GROUPS_ACROSS = 64;
const BYTES_A_GROUP = 4 * 256;
/** A service that is asked for every size would otherwise keep a program for each. */
const KEPT_PROGRAMS = 16;

export class Packer {
  readonly #context: Context;
  readonly #programs = new Map<string, Program>();

  constructor(context: Context) {
    this.#context = context;
  }

  /** Starts the work. The array holds the bytes once a later fence has signalled. */
  pack(texture: number, region: Region, invert: boolean, { glsl, bytes }: Packing, into: PixelBuffer): Uint8Array {
    const program = this.#programFor(glsl);
    const values: Record<string, number[]> = {
      uRegion: [region.x, region.y, region.width, region.height],
      uInverted: [Number(invert)],
      uBytes: [bytes],
    };
    for (const uniform of program.numbers) program.upload(uniform, values[uniform.name]);
    gl.glUseProgram(program.name);
    gl.glBindTextureUnit(0, texture);
    const packed = into.fill(bytes, () => {
      gl.glDispatchCompute(GROUPS_ACROSS, Math.ceil(bytes / (GROUPS_ACROSS * BYTES_A_GROUP)), 1);
      gl.glMemoryBarrier(GL.CLIENT_MAPPED_BUFFER_BARRIER_BIT);
    });
    gl.glBindTextureUnit(0, 0);
    return packed;
  }

  #programFor(glsl: string): Program {
    if (!this.#programs.has(glsl) && this.#programs.size === KEPT_PROGRAMS) {
      for (const program of this.#programs.values()) program.dispose();
      this.#programs.clear();
    }
    return this.#programs.getOrInsertComputed(glsl, () => {
      const source = { stage: "compute", text: `${packGlsl}#line 1\n${glsl}`, explain: (log: string) => log } as const;
      return new Program(this.#context, "a format's packing", [source]);
    });
  }
}
