import { GL, gl } from "../../../../ffi/gl.ts";
import type { Size } from "../../../base/math.ts";
import type { Context } from "../../../gpu/context.ts";
import { Framebuffer } from "../../../gpu/framebuffer.ts";
import type { SamplerUniform } from "../../../gpu/program.ts";
import { GlTexture, type TextureFormat } from "../../../gpu/texture.ts";

/** The form in which a shader needs a texture. */
export interface TextureForm {
  srgb: boolean;
  /** Bottom row first, as plain GLSL expects. */
  flipped: boolean;
  layered: boolean;
}

let nextSerial = 0;

/** A user's texture. It has no picture while it is a camera's view that this frame has not drawn yet. */
export class TextureRecord {
  /** Unlike a handle, it changes with the pixels. */
  readonly serial = nextSerial++;
  /** Deletes what was derived from it. */
  readonly onDispose = new Set<() => void>();
  readonly #owned: boolean;

  constructor(readonly texture: GlTexture | undefined, owned: boolean) {
    this.#owned = owned;
  }

  dispose(): void {
    for (const listener of this.onDispose) listener();
    if (this.#owned) this.texture?.dispose();
  }
}

/** Copies between textures, with framebuffers of its own so that it may be used in the middle of drawing. */
export class Copier {
  readonly #context: Context;
  readonly #from: Framebuffer;
  readonly #to: Framebuffer;

  constructor(context: Context) {
    this.#context = context;
    this.#from = new Framebuffer(context);
    this.#to = new Framebuffer(context);
  }

  /** Scales to fit, converts between formats, and resolves samples. */
  copy(source: GlTexture, target: GlTexture, { flip = false, layer = 0 } = {}): void {
    const [width, height] = this.#from.attach({ colors: [source] });
    const [right, top] = this.#to.attach({ colors: [target], layer });
    const converts = source.descriptor.format !== target.descriptor.format;
    if (converts) gl.glEnable(GL.FRAMEBUFFER_SRGB);
    // The drawing that it interrupts may be kept to a region.
    const scissored = gl.glIsEnabled(GL.SCISSOR_TEST);
    if (scissored) gl.glDisable(GL.SCISSOR_TEST);
    const filter = width === right && height === top ? GL.NEAREST : GL.LINEAR;
    const [startY, endY] = flip ? [top, 0] : [0, top];
    gl.glBlitNamedFramebuffer(
      this.#from.name,
      this.#to.name,
      0,
      0,
      width,
      height,
      0,
      startY,
      right,
      endY,
      GL.COLOR_BUFFER_BIT,
      filter,
    );
    if (scissored) gl.glEnable(GL.SCISSOR_TEST);
    if (converts) gl.glDisable(GL.FRAMEBUFFER_SRGB);
    this.#from.detach();
    this.#to.detach();
  }

  /** Turns the rows over, byte for byte. It is for llvmpipe, which copies them several times faster than it draws them. */
  async flipRows(source: GlTexture, target: GlTexture): Promise<void> {
    // The first copy would wait too, but while keeping the other threads from their turns.
    await this.#context.waitForFence(this.#context.insertFence());
    const [width, height] = source.descriptor.size;
    for (let row = 0, flat = GL.TEXTURE_2D; row < height; row++) {
      gl.glCopyImageSubData(source.name, flat, 0, 0, row, 0, target.name, flat, 0, 0, height - 1 - row, 0, width, 1, 1);
    }
  }
}

/** Makes the other forms of users' textures as shaders ask for them, and keeps each while its sources last. */
export class TextureForms {
  readonly #context: Context;
  readonly #copier: Copier;
  readonly #derived = new Map<string, GlTexture>();
  readonly #solids = new Map<string, GlTexture>();

  constructor(context: Context, copier: Copier) {
    this.#context = context;
    this.#copier = copier;
  }

  /** One texel of a colour, for a sampler that has no texture. */
  solid(color: readonly number[], shape: SamplerUniform["shape"]): GlTexture {
    return this.#solids.getOrInsertComputed(`${shape} ${color}`, () => {
      const texture = GlTexture.create(this.#context, {
        label: "solid",
        size: [1, 1],
        format: "rgba32f",
        layers: shape === "flat" ? undefined : 1,
        volume: shape === "volume",
      });
      texture.upload(Float32Array.from(color));
      return texture;
    });
  }

  get(records: TextureRecord[], { srgb, flipped, layered }: TextureForm): GlTexture {
    if (records[0].texture?.descriptor.volume || (!flipped && !layered)) return this.#inColorSpace(records[0], srgb);
    return this.#derive(records, `${srgb} ${flipped} ${layered}`, () => {
      const sources = records.map((record) => this.#inColorSpace(record, srgb));
      const largest = (axis: number): number => Math.max(...sources.map(({ descriptor }) => descriptor.size[axis]));
      const size: Size = [largest(0), largest(1)];
      const formats = new Set(sources.map(({ descriptor }) => descriptor.format));
      const format: TextureFormat = formats.size === 1 ? [...formats][0] : "rgba32f";
      const layers = layered ? sources.length : undefined;
      const texture = GlTexture.create(this.#context, {
        label: sources[0].descriptor.label,
        size,
        format,
        layers,
        mipmaps: true,
      });
      sources.forEach((source, layer) => this.#copier.copy(source, texture, { flip: flipped, layer }));
      texture.generateMipmaps();
      return texture;
    });
  }

  #inColorSpace(record: TextureRecord, srgb: boolean): GlTexture {
    const { texture } = record;
    if (!texture) return this.solid([0, 0, 0, 1], "flat");
    const [wanted, other] = srgb ? ["srgb8", "rgba8"] as const : ["rgba8", "srgb8"] as const;
    return texture.descriptor.format === other
      ? this.#derive([record], wanted, () => texture.createView(wanted))
      : texture;
  }

  #derive(sources: TextureRecord[], form: string, make: () => GlTexture): GlTexture {
    const key = `${form} ${sources.map(({ serial }) => serial)}`;
    return this.#derived.getOrInsertComputed(key, () => {
      const texture = make();
      const forget = (): void => {
        texture.dispose();
        this.#derived.delete(key);
        for (const source of sources) source.onDispose.delete(forget);
      };
      for (const source of sources) source.onDispose.add(forget);
      return texture;
    });
  }
}
