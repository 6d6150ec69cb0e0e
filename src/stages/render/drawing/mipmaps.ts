// The mipmaps of drawn pictures in software. llvmpipe draws them in the same way, but with a shader that its cache does
// not keep, so every process would spend 150 ms on compiling it.
import { GlTexture, type TextureDescriptor } from "../../../gpu/texture.ts";
import { Shader } from "../../../material/shader.ts";
import mipmap from "../glsl/mipmap.glsl" with { type: "text" };
import type { RenderState } from "../state.ts";

const MIPMAP = new Shader({ name: "mipmap", fragment: mipmap });

/** A texture for a pass. Only those get their mipmaps this way, since a pass asks for them between its drawings. */
export function createPassTexture(state: RenderState, descriptor: TextureDescriptor): GlTexture {
  const texture = GlTexture.create(state.context, descriptor);
  const { format, layers } = descriptor;
  if (state.context.software && format.endsWith("f") && !layers) {
    texture.drawMipmaps = () => drawMipmaps(state, texture);
  }
  return texture;
}

function drawMipmaps(state: RenderState, texture: GlTexture): void {
  const program = state.variantsOf(MIPMAP).program([], "none");
  const levels = texture.createLevelViews();
  try {
    for (let level = 1; level < levels.length; level++) {
      state.painter.aim({ colors: [levels[level]] });
      state.painter.cover(program, { name: MIPMAP.name, shader: MIPMAP.data }, () => levels[level - 1], "none");
    }
  } finally {
    for (const view of levels) view.dispose();
  }
}
