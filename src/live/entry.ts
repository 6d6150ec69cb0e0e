// One object of a live scene, or its look. Each is a scene of its own to the loader, so that it can come and go alone.
import { asBacklotError, BacklotError } from "../base/errors.ts";
import type { ModelBytes } from "../data/asset.ts";
import { pack, sceneFileOf } from "../data/bytes.ts";
import { type Change, changed, type DescribedFiles, valueIn } from "../data/description.ts";
import { changeLimits, DEFAULT_LIMITS } from "../data/limits.ts";
import type { Model } from "../scene/model.ts";
import type { Node } from "../scene/node.ts";
import type { Loader } from "../shot/look.ts";
import { findPicture } from "../stages/loader/pictures.ts";
import { Source } from "../stages/loader/source.ts";
import type { ReadingOptions } from "./protocol.ts";

export type Fields = Record<string, unknown>;

export interface Surroundings {
  loader: Pick<Loader, "load">;
  folder: string;
  /** On a service: the client's files, which stand in for the disk. */
  disk?(): ModelBytes["disk"];
  reading: ReadingOptions;
  /** The scene's named materials. */
  materials(): unknown;
  warn(message: string): void;
}

/** The names of its own scene and of its place there would tell the user nothing. */
function inOwnTerms(thrown: unknown): BacklotError {
  const { code, message } = asBacklotError(thrown);
  return new BacklotError(
    code,
    message.replace(/^("scene\.json": )?("objects\.0": )?/, "").replace(/^"objects\.0\./, '"'),
  );
}

export class Entry implements Disposable {
  model!: Model;
  /** The files on disk that it was made from. */
  readonly files = new Set<string>();
  readonly #around: Surroundings;
  readonly #prefix: Change["path"];

  /** `fields` are an object's, or else those of the look. */
  constructor(public fields: Fields, around: Surroundings, readonly parent?: Entry) {
    this.#around = around;
    this.#prefix = "type" in fields ? ["objects", 0] : [];
  }

  /** What a group's objects are added to. */
  get node(): Node {
    return this.model.children[0];
  }

  /** The new model takes the old one's place. */
  async load(fields: Fields = this.fields): Promise<void> {
    const { loader, folder, disk, reading, materials, warn } = this.#around;
    const own = this.#prefix.length > 0 ? { objects: [fields], materials: materials() } : { ...fields, objects: [] };
    const onWarning = (message: string): void => warn(message.replace(/^"scene\.json": /, ""));
    const file = { ...sceneFileOf({ ...own, backlot: "scene" }, folder), disk: disk?.() };
    const model = await loader.load(file, { ...reading, onWarning })
      .catch((error) => Promise.reject(inOwnTerms(error)));
    const old = this.model as Model | undefined;
    if (old?.parent) {
      const { parent } = old;
      for (const node of [model, ...parent.children.slice(parent.children.indexOf(old) + 1)]) parent.add(node);
    }
    if (old && fields.type === "group") { for (const child of [...this.node.children]) model.children[0].add(child); }
    old?.dispose();
    Object.assign(this, { model: Object.assign(model, { name: "" }), fields });
    for (const file of model.files) this.files.add(file);
  }

  /** Gives false, and does nothing, unless the change only moves something. */
  place({ path, value }: Change): boolean {
    const isDone = this.model.description!.place({ path: [...this.#prefix, ...path], value });
    if (isDone) this.fields = changed(this.fields, path, value);
    return isDone;
  }

  /** Makes all of some changes or none. Gives whether they only moved things. */
  async change(changes: Change[]): Promise<boolean> {
    const undo: Change[] = [];
    try {
      for (const change of changes) {
        const earlier = valueIn(this.fields, change.path) ?? null;
        // One that is wrong alone may be right with the rest, as a target is once the rotation has gone.
        if (!await Promise.try(() => this.place(change)).catch(() => false)) break;
        undo.unshift({ path: change.path, value: earlier });
      }
      if (undo.length < changes.length) await this.#rebuild(changes);
      return undo.length === changes.length;
    } catch (error) {
      for (const change of undo) this.place(change);
      throw inOwnTerms(error);
    }
  }

  [Symbol.dispose](): void {
    this.model?.dispose();
  }

  async #rebuild(changes: Change[]): Promise<void> {
    const { folder, disk, reading: { limits: changedLimits, ...options }, warn } = this.#around;
    const fields = changes.reduce((whole, { path, value }) => changed(whole, path, value), this.fields);
    const { json, ...attached } = pack(changes.map(({ value }) => ({ value })));
    const limits = changeLimits(DEFAULT_LIMITS, changedLimits);
    const source = await Source.inline(
      { name: "scene.json", bytes: new Uint8Array(), folder, disk: disk?.(), ...attached },
      options,
      limits,
    );
    const files: DescribedFiles = {
      limits,
      read(uri) {
        const [own, name] = source.route(uri);
        return own.read(name);
      },
      list: (folder) => source.list(folder),
      picture: (path) => findPicture(source, [path], { options, warn }),
    };
    const packed = changes.map(({ path }, index) => ({
      path: [...this.#prefix, ...path],
      value: (json as Change[])[index].value,
    }));
    if (!await this.model.description!.change(packed, files)) return await this.load(fields);
    this.fields = fields;
    for (const file of source.used) this.files.add(file);
  }
}
