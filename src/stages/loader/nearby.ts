// The pictures on disk that one which is missing could be. Only a few folders are looked at, each once for a load.
import { join, parse } from "node:path";
import { keysOf, Namesakes } from "./namesakes.ts";
import { shortKeyOf, shortKeysOf } from "./short_names.ts";
import type { Tree } from "./trees.ts";

const LIKELY_FORMATS = [".png", ".jpg", ".jpeg"];

/** Where exporters and archives put pictures, relative to the model. */
export function usualFolders(model: string): string[] {
  const usual = ["textures", "texture", "materials", "materials/textures", "images", "maps"];
  return [
    ".",
    `${parse(model).name}.fbm`,
    ...[".", "..", "../.."].flatMap((up) => usual.map((name) => `${up}/${name}`)),
  ];
}

async function indexByKey(tree: Tree, folder: string): Promise<Map<string, string[]>> {
  const index = new Map<string, string[]>();
  for (const name of (await tree.list(folder)).sort()) {
    for (const key of [...keysOf(name), ...shortKeysOf(name)]) index.getOrInsert(key, []).push(join(folder, name));
  }
  return index;
}

export class NearbyPictures {
  /** The outputs that were passed over. They are guarded, in case one is the user's own picture. */
  readonly spared = new Set<string>();
  readonly #tree: Tree;
  readonly #outputs: readonly string[];
  readonly #folders = new Map<string, Promise<Map<string, string[]>>>();

  /** A job's `outputs` are never taken: the last run's picture of chair.obj would stand in for a missing chair.jpg. */
  constructor(tree: Tree, outputs: readonly string[]) {
    this.#tree = tree;
    this.#outputs = outputs;
  }

  /** Where in a folder a picture of one of these paths would most likely be put. */
  likelyIn(folder: string, paths: string[]): string[] {
    const names = paths.map(parse).flatMap(({ base, name }) => [base, ...LIKELY_FORMATS.map((type) => name + type)]);
    return names.map((name) => join(folder, name)).filter((path) => !this.#outputs.includes(path));
  }

  /** The files in some folders that have the name of one of these paths, and that the model may read. */
  async among(
    folders: Iterable<string>,
    paths: string[],
    mayRead: (path: string) => Promise<boolean>,
    model: string,
  ): Promise<Namesakes> {
    const keys = paths.flatMap((path) => keysOf(path).concat(shortKeyOf(path, model) ?? []));
    for (const output of this.#outputs) {
      if ([...keysOf(output), ...shortKeysOf(output)].some((key) => keys.includes(key))) this.spared.add(output);
    }
    const found = new Set<string>();
    for (const folder of folders) {
      const index = await this.#folders.getOrInsertComputed(folder, () => indexByKey(this.#tree, folder));
      for (const path of keys.flatMap((key) => index.get(key) ?? [])) found.add(path);
    }
    const files: string[] = [];
    for (const path of found.difference(this.spared)) {
      if (await mayRead(path) && this.#tree.isFile(path)) files.push(path);
    }
    return new Namesakes(files.map((path) => ({ path, fingerprint: () => this.#tree.fingerprint(path) })));
  }
}
