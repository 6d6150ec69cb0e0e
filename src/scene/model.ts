import { BacklotError, checkArgument } from "../base/errors.ts";
import { quote, suggest } from "../base/names.ts";
import type { Description } from "../data/description.ts";
import type { UpAxis } from "../data/space.ts";
import type { Material } from "../material/material.ts";
import type { Camera } from "./camera.ts";
import { Node } from "./node.ts";

/** One of a model's animations. */
export interface Clip {
  /** As the file names it. */
  readonly name: string;
  /** The time of its last keyframe, in seconds. */
  readonly duration: number;
}

/** One animation's part in a pose. */
export interface PoseLayer {
  /** The animation's index. */
  clip: number;
  /** In seconds from its start. */
  time: number;
  /** From 0 to 1. What a pose's weights leave over goes to the model at rest. */
  weight: number;
}

/** One animation, to be blended with others. */
export interface Blended {
  /** By index or name. */
  animation: number | string;
  /** In seconds. */
  time: number;
  /** From 0 to 1. */
  weight: number;
  /** True by default. */
  loop?: boolean;
}

/** The nodes and materials of one copy of a model, and what moves them. */
export interface ModelBody extends Disposable {
  /** Its animations. */
  readonly clips: readonly Clip[];
  /** The names of its material variants. */
  readonly variants: readonly string[];
  /** Its cameras. */
  readonly cameras: readonly Camera[];
  /** Its materials. */
  readonly materials: readonly Material[];
  /** Present if it was built from a scene's description. */
  readonly description?: Description;
  /** The result does not depend on the pose before. No layers mean the rest pose. */
  pose(layers: readonly PoseLayer[]): void;
  /** Undefined stands for the default. */
  setVariant(name: string | undefined): void;
}

/** What all copies of a model share. It is disposed with the last of them. */
export interface ModelRecipe extends Disposable {
  /** Makes a copy below `root`. With `ownMaterials`, it shares no material with another. */
  build(root: Node, ownMaterials: boolean): ModelBody;
}

/** A recipe, with where it came from. */
export interface ModelSource {
  /** The file's name. */
  name: string;
  /** Makes its copies. */
  recipe: ModelRecipe;
  /** As on `Model`. */
  files?: readonly string[];
  /** As on `Model`. */
  mentionedFiles?: readonly string[];
  /** As on `Model`. */
  up?: UpAxis;
  /** Says that its file states no unit. */
  hasNoUnit?: boolean;
  /** How many copies are not yet disposed. */
  users: number;
}

/** Picks from a list by index or name. A name that is all digits is tried as a name first. */
export function pick<Item>(what: string, items: readonly Item[], names: string[], key: number | string): Item {
  const named = typeof key === "string" ? names.indexOf(key) : -1;
  const item = items[named >= 0 ? named : /^\d+$/.test(String(key)) ? Number(key) : -1];
  if (item !== undefined) return item;
  const choices = names.map((name, index) => name || String(index));
  throw new BacklotError("NOT_FOUND", `there is no ${what} ${quote(key)}. ${suggest(String(key), choices)}`);
}

/**
 * A loaded file, as ordinary nodes below this one. Edit them and their materials freely.
 * `dispose()` or `using` frees its meshes and textures once every clone is disposed too.
 */
export class Model extends Node implements Disposable {
  /** The other files that it was read from, such as textures. */
  readonly files: readonly string[];
  /** The files that it names and did not need, such as the texture of a material that nothing uses. */
  readonly mentionedFiles: readonly string[];
  /** The axis that points up in files of its kind. It is loaded as it is stored, whichever that is. */
  readonly up: "y" | "-y" | "z";
  /** Whether its lengths are known to be metres. Files such as STL state no unit. */
  readonly isInMetres: boolean;
  readonly #source: ModelSource;
  readonly #body: ModelBody;
  #variant: string | undefined;
  #disposed = false;

  /** `renderer.load` makes models. */
  constructor(source: ModelSource, ownMaterials = false) {
    super({ name: source.name });
    this.#source = source;
    this.#body = source.recipe.build(this, ownMaterials);
    source.users++;
    this.files = source.files ?? [];
    this.mentionedFiles = source.mentionedFiles ?? [];
    this.up = source.up ?? "y";
    this.isInMetres = !source.hasNoUnit;
  }

  /** Its animations, for `pose`. */
  get clips(): readonly Clip[] {
    return this.#body.clips;
  }

  /** The names of its material variants, for `setVariant`. */
  get variants(): readonly string[] {
    return this.#body.variants;
  }

  /** The name of the variant that it shows, unless that is the default. */
  get variant(): string | undefined {
    return this.#variant;
  }

  /** The file's own cameras. */
  get cameras(): readonly Camera[] {
    return this.#body.cameras;
  }

  /** Its materials, in the file's order. Clones share all but those that are animated. */
  get materials(): readonly Material[] {
    return this.#body.materials;
  }

  /** What a scene file says beyond its objects, and a way to change those. Other models have none. */
  get description(): Description | undefined {
    return this.#body.description;
  }

  /** One of its animations, by index or name. */
  clip(key: number | string): Clip {
    return pick("animation", this.clips, this.clips.map(({ name }) => name), key);
  }

  /** One of the file's cameras, by index, by its name or by that of its node. */
  camera(key: number | string): Camera {
    const { cameras } = this;
    const named = cameras.find(({ name }) => name === key) ?? cameras.find(({ parent }) => parent?.name === key);
    return named ?? pick("camera", cameras, cameras.map(({ name }) => name), key);
  }

  /**
   * Poses it as an animation has it at a time, whatever pose it had before; null returns it to rest.
   * Past its end an animation repeats, or holds its last pose with `loop: false`.
   */
  pose(animation: number | string | null, seconds = 0, { loop = true }: { loop?: boolean } = {}): this {
    checkArgument(Number.isFinite(seconds), `a pose's time cannot be ${seconds}`);
    return this.blend(animation === null ? [] : [{ animation, time: seconds, weight: 1, loop }]);
  }

  /** Poses it between several animations, as in a cross-fade. What their weights leave of 1 goes to the rest pose. */
  blend(animations: readonly Blended[]): this {
    this.#body.pose(animations.map(({ animation, time, weight, loop = true }) => {
      checkArgument(Number.isFinite(time) && weight >= 0, "a blend needs a time, and a weight of 0 or more");
      const clip = this.clip(animation);
      const repeats = loop && clip.duration > 0 && Math.fround(time) > Math.fround(clip.duration);
      return { clip: this.clips.indexOf(clip), time: repeats ? time % clip.duration : time, weight };
    }));
    return this;
  }

  /** Switches to one of its material variants, or back to the default with null. */
  setVariant(variant: number | string | null): this {
    this.#variant = variant === null ? undefined : pick("variant", this.variants, [...this.variants], variant);
    this.#body.setVariant(this.#variant);
    return this;
  }

  /** Another copy as the file has it, which shares this one's meshes and textures on the device. With `materials`, it has copies of those. */
  clone({ materials = false }: { materials?: boolean } = {}): Model {
    if (this.#disposed) throw new BacklotError("DISPOSED", `Model ${quote(this.name)} is used after its disposal`);
    return new Model(this.#source, materials);
  }

  /** Takes it out of its scene, and frees what no clone still uses. */
  dispose(): void {
    if (this.#disposed) return;
    this.#disposed = true;
    this.remove();
    this.#body[Symbol.dispose]();
    if (--this.#source.users === 0) this.#source.recipe[Symbol.dispose]();
  }

  /** Calls `dispose()`. */
  [Symbol.dispose](): void {
    this.dispose();
  }
}
