// The meshes, textures and presets that a scene's objects and its copies share. Each lasts as long as some object uses it.
import {
  type ComposeContext,
  invalid,
  type Material,
  materialOfPreset,
  type Mesh,
  Texture,
} from "../../../../plugin.ts";
import type { FetchedPreset, Picture } from "../file/fetch.ts";

export type Use = <Held extends Disposable>(held: Held) => Held;

const isPicture = (value: unknown): value is Picture => Object(value).bytes instanceof Uint8Array;

export class Stock {
  readonly #context: ComposeContext;
  readonly #held = new Map<unknown, { value: Disposable; users: number }>();
  readonly #ids = new WeakMap<object, number>();
  #lastId = 0;

  constructor(context: ComposeContext) {
    this.#context = context;
  }

  /** `key` is what it is made from. Arrays in it count by their identity. */
  mesh(key: unknown[], make: () => Mesh, use: Use): Mesh {
    const identify = (_: string, part: unknown): unknown =>
      ArrayBuffer.isView(part) ? `#${this.#ids.getOrInsertComputed(part, () => ++this.#lastId)}` : part;
    return this.#take(JSON.stringify(key, identify), make, use);
  }

  /** Some values with a texture for each picture, and a material for each preset. */
  revive<Value>(value: Value, use: Use): Value {
    if (isPicture(value)) {
      return ("pictures" in value
        ? this.#preset(value as Picture as FetchedPreset, use)
        : this.#texture(value, use)) as Value;
    }
    if (Array.isArray(value)) return value.map((item) => this.revive(item, use)) as Value;
    if (typeof value !== "object" || value === null || ArrayBuffer.isView(value)) return value;
    return Object.fromEntries(Object.entries(value).map(([key, field]) => [key, this.revive(field, use)])) as Value;
  }

  #texture(picture: Picture, use: Use): Texture {
    return this.#take(picture, () => Texture.fromBytes(picture.bytes, picture.name), use);
  }

  #preset({ name, preset, pictures }: FetchedPreset, use: Use): Material {
    return use(materialOfPreset(name, preset, {
      shaders: this.#context.shaders,
      texture: (path) => {
        if (!Object.hasOwn(pictures, path)) invalid("a picture needs the extension of its format");
        return pictures[path] ? this.#texture(pictures[path], use) : null;
      },
      shader: () => invalid("a scene can bring no GLSL. `material` takes such a preset."),
      warn: this.#context.warn,
    }));
  }

  #take<Value extends Disposable>(key: unknown, make: () => Value, use: Use): Value {
    const entry = this.#held.getOrInsertComputed(key, () => ({ value: make(), users: 0 }));
    entry.users++;
    use({
      [Symbol.dispose]: () => {
        if (--entry.users > 0) return;
        this.#held.delete(key);
        entry.value[Symbol.dispose]();
      },
    });
    return entry.value as Value;
  }
}
