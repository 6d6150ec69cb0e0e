// Keeps the render Worker's copies of meshes, textures, shaders and materials the same as the caller's.
import { BacklotError } from "../base/errors.ts";
import { sameNumbers } from "../base/math.ts";
import { quote } from "../base/names.ts";
import { checkLive, Resource, unwatchDisposal, watchDisposal } from "../base/resource.ts";
import { HandleAllocator } from "../channel/handles.ts";
import type { Limits } from "../data/limits.ts";
import { isTextureProperty } from "../data/material.ts";
import { buffersIn, copyOf } from "../data/transfer.ts";
import type { Material, MaterialSnapshot } from "../material/material.ts";
import { type MovingSource, recipeAt } from "../material/moving_texture.ts";
import type { StorageBuffer } from "../material/storage_buffer.ts";
import type { Shader } from "../material/shader.ts";
import type { Texture } from "../material/texture.ts";
import type { Mesh } from "../scene/mesh.ts";
import type { Workers } from "./workers.ts";

interface Entry {
  handle: number;
  /** What was last sent. Such values never change, so comparing references finds what did. */
  sent?: unknown;
  /** The last frame in which it was brought up to date. */
  frame?: number;
  loading?: Promise<void>;
  /** For a material, the handles that were last sent for each of its textures and buffers. */
  bound?: Map<string, number[]>;
  /** For a moving texture, the number of its decoder. */
  stream?: number;
}

let nextStream = 0;

export class ResourceMirror {
  /** The textures that show a camera's view, as this frame comes upon them. */
  viewTextures = new Set<Texture>();
  readonly #workers: Workers;
  readonly #handles = new HandleAllocator(0);
  readonly #entries = new WeakMap<object, Entry>();
  readonly #live = new Map<number, { owner: WeakRef<object>; allocatedHere: boolean; onRelease?(): void }>();
  /** How many materials here use each shader that goes with its last one. */
  readonly #shaderUsers = new WeakMap<Shader, number>();
  readonly #collected = new FinalizationRegistry<number>((handle) => this.#release(handle));
  #frame = 0;
  #time = 0;
  #limits: Limits;

  constructor(workers: Workers) {
    this.#workers = workers;
    this.#limits = workers.limits;
  }

  /** Moving textures show their picture for `time`, and files are read under `limits`. */
  beginFrame(limits: Limits, time: number = this.#time): void {
    this.#limits = limits;
    this.#time = time;
    this.#frame++;
    this.viewTextures = new Set();
  }

  /** Gives an object a handle that is released when it is disposed or collected. A loader's handle may be passed. */
  register(owner: object, loaded?: { handle: number; sent: unknown }): Entry {
    const entry: Entry = loaded ?? { handle: this.#handles.allocate() };
    this.#entries.set(owner, entry);
    this.#live.set(entry.handle, { owner: new WeakRef(owner), allocatedHere: !loaded });
    this.#collected.register(owner, entry.handle, entry);
    if (owner instanceof Resource) watchDisposal(owner, this.#forget);
    return entry;
  }

  mesh(mesh: Mesh): number {
    const buffer = mesh.source && this.buffer(mesh.source.buffer);
    const known = this.#entries.get(mesh);
    if (known?.sent === mesh.data) return known.handle;
    checkLive(mesh);
    if (known) this.#forget(mesh);
    const entry = this.register(mesh);
    const data = copyOf(entry.sent = mesh.data);
    const { commands } = this.#workers.render;
    if (buffer) {
      const { buffer: _, ...layout } = mesh.source!;
      commands.write("createBufferMesh", {
        mesh: entry.handle,
        buffer,
        name: mesh.name,
        layout,
        corners: data.positions,
      });
    } else commands.write("createMesh", { mesh: entry.handle, data }, buffersIn(data));
    return entry.handle;
  }

  buffer(buffer: StorageBuffer): number {
    const known = this.#entries.get(buffer);
    if (known && known.sent === buffer.data) return known.handle;
    checkLive(buffer);
    const bytes = buffer.byteLength;
    const most = this.#workers.abilities.render.maxBufferBytes;
    if (bytes > most) {
      throw new BacklotError(
        "LIMIT_EXCEEDED",
        `${quote(buffer.name)} has ${bytes} bytes; this device's limit is ${most}`,
      );
    }
    const entry = known ?? this.register(buffer);
    const data = copyOf(entry.sent = buffer.data);
    this.#workers.render.commands.write("fillBuffer", { buffer: entry.handle, bytes, data }, buffersIn(data));
    return entry.handle;
  }

  /** `srgb` is how it is first used, which decides how its mipmaps are averaged. */
  texture(texture: Texture, srgb: boolean): number {
    const { source, name } = texture;
    if ("moving" in source) return this.#movingTexture(texture, source.moving, srgb);
    if ("camera" in source) this.viewTextures.add(texture);
    const known = this.#entries.get(texture);
    if (known?.sent === source) return known.handle;
    checkLive(texture);
    if ("uploaded" in source) {
      throw new BacklotError(
        "INVALID_ARGUMENT",
        `texture ${quote(name)} came with a model that another renderer loaded`,
      );
    }
    const entry = known ?? this.register(texture);
    const common = { texture: entry.handle, srgb: Number(srgb) };
    entry.sent = source;
    if ("pixels" in source || "voxels" in source) {
      const pixels = copyOf("pixels" in source ? source.pixels : source.voxels);
      this.#workers.render.commands.write("setPixels", { ...common, name, pixels }, buffersIn(pixels));
    } else if (!("camera" in source)) {
      entry.loading = this.#workers.idlestLoader.request("loadTexture", {
        ...common,
        recipe: source,
        limits: this.#limits,
      });
      entry.loading.catch(() => {}); // A failure reaches the caller through the frames that show the texture.
    }
    return entry.handle;
  }

  /** Settles when a loader has finished with a texture that was asked for. */
  async loading(texture: Texture): Promise<void> {
    await this.#entries.get(texture)?.loading;
  }

  material(material: Material): number {
    let entry = this.#entries.get(material);
    if (entry?.frame === this.#frame) return entry.handle;
    checkLive(material);
    if (!entry) {
      const shader = this.#shader(material.shader);
      entry = this.register(material);
      this.#workers.render.commands.write("createMaterial", { material: entry.handle, shader, name: material.name });
      this.#countUser(material.shader, 1);
      this.#live.get(entry.handle)!.onRelease = this.#countUser.bind(this, material.shader, -1);
    }
    const now = material.snapshot();
    // These are looked at every frame, since one may have been updated or disposed, or may move with time.
    const bound = new Map<string, number[]>();
    for (const [name, value] of now.values) {
      const { srgb = false } = now.shader.properties[name];
      if ("textures" in value) bound.set(name, value.textures.map((texture) => this.texture(texture, srgb)));
      else if ("byteLength" in value) bound.set(name, [this.buffer(value)]);
    }
    const rebound = [...bound.keys()].filter((name) => !sameNumbers(bound.get(name)!, entry.bound?.get(name) ?? []));
    if (entry.sent !== now || rebound.length > 0) this.#sendChanges(entry, now, bound, rebound);
    Object.assign(entry, { sent: now, bound, frame: this.#frame });
    return entry.handle;
  }

  /** Has a model's own shader freed with its materials. Any other is kept while it exists, as compiling is slow. */
  tieToMaterials(shader: Shader): Shader {
    this.#shaderUsers.set(shader, 0);
    return shader;
  }

  /** Lets go of the user's objects, which may outlive the renderer. */
  close(): void {
    for (const { owner } of this.#live.values()) {
      const resource = owner.deref();
      if (resource instanceof Resource) unwatchDisposal(resource, this.#forget);
    }
    this.#live.clear();
  }

  #shader(shader: Shader): number {
    const known = this.#entries.get(shader);
    if (known) return known.handle;
    const { handle } = this.register(shader);
    this.#workers.render.commands.write("createShader", { shader: handle, data: shader.data });
    return handle;
  }

  #countUser(shader: Shader, change: number): void {
    const users = this.#shaderUsers.get(shader);
    if (users === undefined) return;
    this.#shaderUsers.set(shader, users + change);
    if (users + change === 0) this.#forget(shader);
  }

  /** Each picture has a handle of its own, so a loader can decode the next while this one is still being drawn. */
  #movingTexture(texture: Texture, source: MovingSource, srgb: boolean): number {
    checkLive(texture);
    const known = this.#entries.get(texture);
    const stream = known?.stream ?? nextStream++;
    const recipe = recipeAt(source, this.#time, stream);
    if (known?.sent === JSON.stringify(recipe)) return known.handle;
    if (known) {
      this.#live.get(known.handle)!.onRelease = undefined;
      this.#forget(texture);
    }
    const entry = Object.assign(this.register(texture), { stream, sent: JSON.stringify(recipe) });
    const loader = this.#workers.loaders[stream % this.#workers.loaders.length];
    loader.request("loadTexture", { texture: entry.handle, recipe, srgb: Number(srgb), limits: this.#limits }).catch(
      () => {},
    );
    if ("video" in source) this.#closeVideoWith(entry.handle, loader, stream);
    return entry.handle;
  }

  /** It is a method apart so that its closure cannot keep the texture from being collected. */
  #closeVideoWith(handle: number, { commands }: Workers["loaders"][number], stream: number): void {
    this.#live.get(handle)!.onRelease = () => {
      commands.write("closeVideo", { stream });
      commands.commit();
    };
  }

  #sendChanges(
    { handle: material, sent }: Entry,
    now: MaterialSnapshot,
    bound: Map<string, number[]>,
    rebound: string[],
  ): void {
    const before = sent as MaterialSnapshot | undefined;
    const { commands } = this.#workers.render;
    if (JSON.stringify(before?.state) !== JSON.stringify(now.state)) {
      commands.write("setMaterialState", { material, state: now.state });
    }
    Object.entries(now.shader.properties).forEach(([name, declaration], property) => {
      const old = before?.values.get(name);
      const value = now.values.get(name);
      if (old === value && !rebound.includes(name)) return;
      if (declaration.type === "buffer") {
        commands.write("setBuffer", { material, property, buffer: bound.get(name)?.[0] ?? 0 });
      } else if (isTextureProperty(declaration)) {
        const sampling = value && "sampling" in value ? value.sampling : undefined;
        commands.write("setTextures", { material, property, textures: bound.get(name) ?? [], sampling });
      } else if (!sameNumbers(old as number[] ?? [], value as number[] ?? [])) {
        commands.write("setNumbers", { material, property, values: value as number[] ?? [] });
      }
    });
  }

  readonly #forget = (owner: object): void => {
    const entry = this.#entries.get(owner)!;
    this.#entries.delete(owner);
    this.#collected.unregister(entry);
    this.#release(entry.handle);
  };

  #release(handle: number): void {
    const live = this.#live.get(handle);
    if (!live || this.#workers.stoppedBy) return;
    this.#live.delete(handle);
    if (live.allocatedHere) this.#handles.free(handle);
    const { commands } = this.#workers.render;
    commands.write("release", { handle });
    live.onRelease?.();
    queueMicrotask(() => this.#workers.stoppedBy || commands.commit());
  }
}
