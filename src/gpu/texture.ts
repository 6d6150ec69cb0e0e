import { GL, gl } from "../../ffi/gl.ts";
import { BacklotError, checkArgument } from "../base/errors.ts";
import { fingerprint } from "../base/hash.ts";
import { sameNumbers, type Size } from "../base/math.ts";
import { quote, suggest } from "../base/names.ts";
import type { Pixels, PixelStrips, Voxels } from "../data/image.ts";
import type { Samples } from "../data/output.ts";
import { free } from "../data/transfer.ts";
import type { Context } from "./context.ts";
import { mipmapsOf } from "./mipmaps.ts";

/** How a texture's texels are stored. `srgb8` is decoded to linear light when a shader reads it. */
export type TextureFormat =
  | "rgba8"
  | "srgb8"
  | "rgba16f"
  | "rgba32f"
  | "r8"
  | "r16"
  | "r32f"
  | "rg32f"
  | "r32ui"
  | "rgba32ui"
  | "depth";

const FORMATS: Record<TextureFormat, { internal: number; channels: number; type: number }> = {
  rgba8: { internal: GL.RGBA8, channels: GL.RGBA, type: GL.UNSIGNED_BYTE },
  srgb8: { internal: GL.SRGB8_ALPHA8, channels: GL.RGBA, type: GL.UNSIGNED_BYTE },
  rgba16f: { internal: GL.RGBA16F, channels: GL.RGBA, type: GL.FLOAT },
  rgba32f: { internal: GL.RGBA32F, channels: GL.RGBA, type: GL.FLOAT },
  r8: { internal: GL.R8, channels: GL.RED, type: GL.UNSIGNED_BYTE },
  r16: { internal: GL.R16, channels: GL.RED, type: GL.UNSIGNED_SHORT },
  r32f: { internal: GL.R32F, channels: GL.RED, type: GL.FLOAT },
  rg32f: { internal: GL.RG32F, channels: GL.RG, type: GL.FLOAT },
  r32ui: { internal: GL.R32UI, channels: GL.RED_INTEGER, type: GL.UNSIGNED_INT },
  rgba32ui: { internal: GL.RGBA32UI, channels: GL.RGBA_INTEGER, type: GL.UNSIGNED_INT },
  depth: { internal: GL.DEPTH_COMPONENT32F, channels: GL.DEPTH_COMPONENT, type: GL.FLOAT },
};

/** Most files can only be decoded from their top, so more strips take less memory and more time. */
const STRIPS = 8;

/** What to make a texture as. */
export interface TextureDescriptor {
  /** Names it in messages. */
  label: string;
  /** Width and height. */
  size: Size;
  /** How its texels are stored. */
  format: TextureFormat;
  /** Makes it an array of this many pictures. */
  layers?: number;
  /** Makes the layers the slices of a volume. */
  volume?: boolean;
  /** Gives it room for a full chain of mipmaps. */
  mipmaps?: boolean;
  /** Samples per pixel; 1 by default. */
  samples?: number;
}

/** A texture on the device. It can be used only on the thread that was given it. */
export interface GpuTexture {
  /** What it was made as. */
  readonly descriptor: Readonly<TextureDescriptor>;
  /** Fills a mipmap level, starting from the row at v = 0. Float formats take a Float32Array. */
  upload(data: Samples, level?: number): void;
  /** Computes the smaller levels from the first. */
  generateMipmaps(): void;
  /** Copies a picture of the same size and format into one of its layers, with the mipmaps that both have. */
  copy(source: GpuTexture, layer?: number): void;
  /** Copies a smaller picture to a place in one of its layers. Their texels must be of one size, and are not converted. */
  paste(source: GpuTexture, corner: readonly [number, number], layer?: number): void;
  /** Deletes it. Whatever is not deleted goes when the renderer closes. */
  dispose(): void;
}

/** A texture as another context of the group learns of it. */
export interface SharedTexture {
  name: number;
  descriptor: TextureDescriptor;
  fingerprint: number;
}

export function checkTextureSize(context: Context, label: string, [width, height]: Size): void {
  const most = context.limit(GL.MAX_TEXTURE_SIZE);
  if (width <= most && height <= most) return;
  throw new BacklotError(
    "LIMIT_EXCEEDED",
    `${quote(label)} is ${width}x${height}; this device's limit is ${most} a side`,
  );
}

function checkDescriptor(context: Context, { label, size, format, layers = 1, volume }: TextureDescriptor): void {
  if (!FORMATS[format]) {
    checkArgument(false, `${quote(format)} is no texture format. ${suggest(format, Object.keys(FORMATS))}`);
  }
  const whole = [...size, layers].every((side) => Number.isInteger(side) && side > 0);
  checkArgument(whole, `texture ${quote(label)} cannot be ${size.join("x")} with ${layers} layers`);
  checkTextureSize(context, label, size);
  const most = context.limit(volume ? GL.MAX_3D_TEXTURE_SIZE : GL.MAX_ARRAY_TEXTURE_LAYERS);
  if (Math.max(layers, ...volume ? size : []) <= most) return;
  const problem = volume ? `is ${[...size, layers].join("x")}` : `has ${layers} layers`;
  throw new BacklotError("LIMIT_EXCEEDED", `${quote(label)} ${problem}; this device's limit is ${most}`);
}

export class GlTexture implements GpuTexture {
  /** A digest of its pixels, where they came from the CPU. */
  fingerprint = 0;
  /** Takes the place of the driver's way of making its mipmaps. */
  drawMipmaps: (() => void) | undefined;
  readonly #context: Context;
  #name: number;

  private constructor(context: Context, name: number, readonly descriptor: TextureDescriptor) {
    this.#context = context;
    this.#name = name;
  }

  static create(context: Context, descriptor: TextureDescriptor): GlTexture {
    checkDescriptor(context, descriptor);
    const { size: [width, height], format, layers, samples = 1 } = descriptor;
    const name = context.create("texture", (cell) => gl.glCreateTextures(targetOf(descriptor), 1, cell));
    const { internal } = FORMATS[format];
    if (samples > 1) gl.glTextureStorage2DMultisample(name, samples, internal, width, height, 1);
    else if (layers) gl.glTextureStorage3D(name, levelsOf(descriptor), internal, width, height, layers);
    else gl.glTextureStorage2D(name, levelsOf(descriptor), internal, width, height);
    const texture = new GlTexture(context, name, descriptor);
    texture.#makeComplete();
    try {
      context.checkErrors(`making texture ${quote(descriptor.label)}`);
    } catch (error) {
      texture.dispose();
      throw error;
    }
    return texture;
  }

  /** A volume, or a picture with its mipmaps, which are averaged in linear light if it is `srgb`. */
  static fromPixels(
    context: Context,
    label: string,
    pixels: Pixels | Voxels,
    srgb: boolean,
    mipmaps = true,
  ): GlTexture {
    const { width, height, data } = pixels;
    const float = data instanceof Float32Array;
    const rgba = float ? "rgba32f" : srgb ? "srgb8" : "rgba8";
    const red = float ? "r32f" : data instanceof Uint16Array ? "r16" : "r8";
    const form: Omit<TextureDescriptor, "label" | "size"> = "depth" in pixels
      ? { format: data.length > width * height * pixels.depth ? rgba : red, layers: pixels.depth, volume: true }
      : { format: rgba, mipmaps };
    const texture = GlTexture.create(context, { label, size: [width, height], ...form });
    try {
      texture.upload(data);
    } catch (error) {
      texture.dispose();
      throw error;
    }
    if (form.mipmaps && context.software && data instanceof Uint8Array) {
      const levels = [...mipmapsOf(data, width, height, srgb)];
      levels.forEach((level, index) => texture.upload(level, index + 1));
      levels.forEach(free);
    } else if (form.mipmaps) texture.generateMipmaps();
    texture.fingerprint = fingerprint(pixels.data);
    return texture;
  }

  /** A picture with its mipmaps, of which only a strip is in memory at a time. */
  static async fromStrips(
    context: Context,
    label: string,
    { width, height, rows }: PixelStrips,
    srgb: boolean,
  ): Promise<GlTexture> {
    const texture = GlTexture.create(context, {
      label,
      size: [width, height],
      format: srgb ? "srgb8" : "rgba8",
      mipmaps: true,
    });
    try {
      for (let top = 0, step = Math.ceil(height / STRIPS); top < height; top += step) {
        const count = Math.min(step, height - top);
        const data = await rows(top, count);
        checkArgument(
          data.length === 4 * width * count,
          `${count} rows of ${quote(label)} came as ${data.length} bytes`,
        );
        gl.glTextureSubImage2D(texture.name, 0, 0, top, width, count, GL.RGBA, GL.UNSIGNED_BYTE, data);
        texture.fingerprint = fingerprint(data, texture.fingerprint);
        free(data);
      }
      texture.generateMipmaps();
      return texture;
    } catch (error) {
      texture.dispose();
      throw error;
    }
  }

  /** Another context's texture, whose fence has been awaited. Its owner deletes it. */
  static borrow(context: Context, { name, descriptor, fingerprint }: SharedTexture): GlTexture {
    return Object.assign(new GlTexture(context, name, descriptor), { fingerprint });
  }

  get name(): number {
    if (this.#name === 0) throw new BacklotError("DISPOSED", `texture ${quote(this.descriptor.label)} was disposed`);
    return this.#name;
  }

  get internalFormat(): number {
    return FORMATS[this.descriptor.format].internal;
  }

  get isInteger(): boolean {
    return FORMATS[this.descriptor.format].type === GL.UNSIGNED_INT;
  }

  share(): SharedTexture {
    return { name: this.name, descriptor: this.descriptor, fingerprint: this.fingerprint };
  }

  /** The same texels, read with or without sRGB decoding. */
  createView(format: "rgba8" | "srgb8"): GlTexture {
    return this.#view({ ...this.descriptor, format }, 0);
  }

  /** Each mipmap level as a texture of its own, with the same texels. The caller disposes of them. */
  createLevelViews(): GlTexture[] {
    const { descriptor, descriptor: { size: [width, height] } } = this;
    return Array.from(
      { length: levelsOf(descriptor) },
      (_, level) =>
        this.#view({ ...descriptor, size: [width >> level || 1, height >> level || 1], mipmaps: false }, level),
    );
  }

  upload(data: Samples, level = 0): void {
    const { label, size, format, layers } = this.descriptor;
    const { channels, type } = FORMATS[format];
    const [width, height] = size.map((side) => Math.max(1, side >> level));
    // GL reads as many bytes as the texture needs, whatever the array holds.
    const valueBytes = type === GL.UNSIGNED_BYTE ? 1 : type === GL.UNSIGNED_SHORT ? 2 : 4;
    const bytes = width * height * (layers ?? 1) * (format.includes("rgb") ? 4 : channels === GL.RG ? 2 : 1) *
      valueBytes;
    checkArgument(data.byteLength === bytes, `texture ${quote(label)} needs ${bytes} bytes, not ${data.byteLength}`);
    if (layers) gl.glTextureSubImage3D(this.name, level, 0, 0, 0, width, height, layers, channels, type, data);
    else gl.glTextureSubImage2D(this.name, level, 0, 0, width, height, channels, type, data);
  }

  generateMipmaps(): void {
    if (this.drawMipmaps) this.drawMipmaps();
    else gl.glGenerateTextureMipmap(this.name);
  }

  copy(source: GlTexture, layer = 0): void {
    const from = source.descriptor;
    const to = this.descriptor;
    checkArgument(
      from.format === to.format && sameNumbers(from.size, to.size) && layer < (to.layers ?? 1),
      `${quote(from.label)} does not fit layer ${layer} of ${quote(to.label)}`,
    );
    for (let level = 0; level < Math.min(levelsOf(from), levelsOf(to)); level++) {
      const [width, height] = to.size.map((side) => Math.max(1, side >> level));
      const origin = [source.name, targetOf(from), level, 0, 0, 0] as const;
      gl.glCopyImageSubData(...origin, this.name, targetOf(to), level, 0, 0, layer, width, height, 1);
    }
  }

  paste(source: GlTexture, [x, y]: readonly [number, number], layer = 0): void {
    const from = source.descriptor;
    const to = this.descriptor;
    checkArgument(
      x + from.size[0] <= to.size[0] && y + from.size[1] <= to.size[1] && layer < (to.layers ?? 1),
      `${quote(from.label)} does not fit at ${x}, ${y} in layer ${layer} of ${quote(to.label)}`,
    );
    gl.glCopyImageSubData(
      source.name,
      targetOf(from),
      0,
      0,
      0,
      0,
      this.name,
      targetOf(to),
      0,
      x,
      y,
      layer,
      ...from.size,
      1,
    );
  }

  dispose(): void {
    if (this.#name !== 0) this.#context.delete("texture", this.#name);
    this.#name = 0;
  }

  #view(descriptor: TextureDescriptor, firstLevel: number): GlTexture {
    // A view needs a name that has never been bound, which glCreateTextures does not give.
    const name = this.#context.create("texture", (cell) => gl.glGenTextures(1, cell));
    const { internal } = FORMATS[descriptor.format];
    const levels = levelsOf(descriptor);
    const layers = descriptor.layers ?? 1;
    gl.glTextureView(name, targetOf(descriptor), this.name, internal, firstLevel, levels, 0, layers);
    const view = new GlTexture(this.#context, name, descriptor);
    view.#makeComplete();
    return view;
  }

  /**
   * An image unit has no sampler, so a texture's own filters count there. They start as linear, which makes one of
   * integers incomplete: a strict driver reads zeros from it and drops what is written.
   */
  #makeComplete(): void {
    if (!this.isInteger || (this.descriptor.samples ?? 1) > 1) return;
    gl.glTextureParameteri(this.name, GL.TEXTURE_MAG_FILTER, GL.NEAREST);
    gl.glTextureParameteri(this.name, GL.TEXTURE_MIN_FILTER, GL.NEAREST_MIPMAP_NEAREST);
  }
}

function targetOf({ layers, volume, samples = 1 }: TextureDescriptor): number {
  if (volume) return GL.TEXTURE_3D;
  return samples > 1 ? GL.TEXTURE_2D_MULTISAMPLE : layers ? GL.TEXTURE_2D_ARRAY : GL.TEXTURE_2D;
}

function levelsOf({ size, mipmaps }: TextureDescriptor): number {
  return mipmaps ? 32 - Math.clz32(Math.max(...size)) : 1;
}
