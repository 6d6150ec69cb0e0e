import { GL, gl } from "../../ffi/gl.ts";
import { BacklotError } from "../base/errors.ts";
import { sameNumbers, type Size } from "../base/math.ts";
import { quote } from "../base/names.ts";
import type { Region } from "../data/output.ts";
import type { Context } from "./context.ts";
import type { GlTexture } from "./texture.ts";

export interface Attachments {
  colors: GlTexture[];
  depth?: GlTexture;
  /** Which picture of array textures. */
  layer?: number;
}

/** GL's own status says little, and it accepts targets of unlike sizes, so the usual causes are looked for first. */
function findMismatch({ colors, depth, layer = 0 }: Attachments): string | undefined {
  const all = [...colors, ...depth ? [depth] : []].map(({ descriptor }) => descriptor);
  if (all.length === 0) return "it has neither a colour nor a depth target";
  const [first] = all;
  const misplaced = colors.find(({ descriptor }) => descriptor.format === "depth");
  if (misplaced) return `${quote(misplaced.descriptor.label)} holds depth, so it cannot be a colour target`;
  if (depth && depth.descriptor.format !== "depth") return `${quote(depth.descriptor.label)} does not hold depth`;
  for (const { label, size, samples = 1, layers = 1 } of all) {
    const pair = (): string => `${quote(first.label)} and ${quote(label)}`;
    if (!sameNumbers(size, first.size)) return `${pair()} are ${first.size.join("x")} and ${size.join("x")}`;
    if (samples !== (first.samples ?? 1)) return `${pair()} have ${first.samples ?? 1} and ${samples} samples`;
    if (layer >= layers) return `${quote(label)} has no layer ${layer}`;
  }
}

/** Keeps some drawing to a region of its target, if one is given. */
export function within(region: Region | undefined, draw: () => void): void {
  if (!region) return draw();
  gl.glScissor(region.x, region.y, region.width, region.height);
  gl.glEnable(GL.SCISSOR_TEST);
  try {
    draw();
  } finally {
    gl.glDisable(GL.SCISSOR_TEST);
  }
}

/** How many samples of some drawing pass their tests. */
export async function countSamples(context: Context, draw: () => void): Promise<number> {
  const query = context.create("query", (cell) => gl.glCreateQueries(GL.SAMPLES_PASSED, 1, cell));
  try {
    gl.glBeginQuery(GL.SAMPLES_PASSED, query);
    try {
      draw();
    } finally {
      gl.glEndQuery(GL.SAMPLES_PASSED);
    }
    // Asking for the result would wait too, but with no time limit.
    await context.waitForFence(context.insertFence());
    const result = new Uint32Array(1);
    gl.glGetQueryObjectuiv(query, GL.QUERY_RESULT, result);
    return result[0];
  } finally {
    context.delete("query", query);
  }
}

/** One framebuffer object, pointed at new textures for each use. It cannot be shared with another context. */
export class Framebuffer {
  readonly name: number;
  #colorCount = 0;

  constructor(context: Context) {
    this.name = context.create("framebuffer", (cell) => gl.glCreateFramebuffers(1, cell));
  }

  /** Gives the size of the targets. */
  attach(attachments: Attachments): Size {
    const mismatch = findMismatch(attachments);
    if (mismatch) throw new BacklotError("GL_ERROR", `incomplete framebuffer: ${mismatch}`);
    const { colors, depth, layer = 0 } = attachments;
    for (let i = 0; i < Math.max(colors.length, this.#colorCount); i++) {
      this.#point(GL.COLOR_ATTACHMENT0 + i, colors[i], layer);
    }
    this.#colorCount = colors.length;
    this.#point(GL.DEPTH_ATTACHMENT, depth, layer);
    const drawn = colors.length > 0 ? colors.map((_, i) => GL.COLOR_ATTACHMENT0 + i) : [GL.NONE];
    gl.glNamedFramebufferDrawBuffers(this.name, drawn.length, Uint32Array.from(drawn));
    gl.glNamedFramebufferReadBuffer(this.name, drawn[0]);

    const { label, size, format } = (colors[0] ?? depth).descriptor;
    const status = gl.glCheckNamedFramebufferStatus(this.name, GL.DRAW_FRAMEBUFFER);
    if (status === GL.FRAMEBUFFER_COMPLETE) return size;
    const cause = `this device cannot draw into ${quote(label)} as ${format} (status 0x${status.toString(16)})`;
    throw new BacklotError("GL_ERROR", `incomplete framebuffer: ${cause}`);
  }

  /** An attached texture's memory stays in use even after the texture is deleted. */
  detach(): void {
    while (this.#colorCount > 0) this.#point(GL.COLOR_ATTACHMENT0 + --this.#colorCount, undefined, 0);
    this.#point(GL.DEPTH_ATTACHMENT, undefined, 0);
  }

  #point(attachment: number, texture: GlTexture | undefined, layer: number): void {
    if (texture?.descriptor.layers) gl.glNamedFramebufferTextureLayer(this.name, attachment, texture.name, 0, layer);
    else gl.glNamedFramebufferTexture(this.name, attachment, texture?.name ?? 0, 0);
  }
}
