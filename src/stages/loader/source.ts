// The one place that turns a name found in a model into a file, and so the one that keeps a model to its folder.
import { basename, dirname, isAbsolute, join, posix, relative, resolve, sep } from "node:path";
import { unescape } from "node:querystring";
import { BacklotError } from "../../base/errors.ts";
import { isHidden, isWithin } from "../../base/files.ts";
import { quote } from "../../base/names.ts";
import type { AssetOptions, ModelBytes } from "../../data/asset.ts";
import { checkLimit, type Limits } from "../../data/limits.ts";
import type { NestedModel } from "../../plugin/assets.ts";
import { folded, type Namesake, type Namesakes } from "./namesakes.ts";
import { NearbyPictures, usualFolders } from "./nearby.ts";
import { Root } from "./root.ts";
import { copiedTree, DISK, memoryPath, memoryTree, type Tree } from "./trees.ts";

const BEHIND_A_LINK = "is behind a link that is broken or leads out of";
/** How ROS and Gazebo name a file within a package. */
const IN_PACKAGE = /^(?:package|model):\/\/+(.+)/i;
const MOST_ABOVE = 7;
const MOST_TAILS = 16;
const MOST_LISTED = 50_000;

/** Where a path really leads, if that is within the root. */
async function locateWithin(tree: Tree, root: Root, path: string): Promise<string | undefined> {
  const real = await tree.locate(path).catch(() => undefined);
  return real && root.holds(real, await tree.locate(root.path)) ? real : undefined;
}

async function mayPass(tree: Tree, root: Root, folder: string): Promise<boolean> {
  const real = await tree.locate(folder).catch(() => undefined);
  return real !== undefined && root.leadsOn(real, await tree.locate(root.path));
}

/**
 * The path as it is, or else with each name matched regardless of case and of how its accents are encoded. It stops at
 * a link that leaves the root, so that nothing shows of what lies beyond.
 */
async function findLoosely(tree: Tree, root: Root, folder: string, names: string[]): Promise<string | undefined> {
  let path = folder;
  for (const name of names) {
    if (path !== folder && !await mayPass(tree, root, path)) break;
    if (await tree.exists(join(path, name))) {
      path = join(path, name);
      continue;
    }
    const alike = (await tree.list(path)).filter((entry) => folded(entry) === folded(name));
    if (alike.length > 1) {
      throw new BacklotError("INVALID_INPUT", `${quote(name)} could be any of ${alike.sort().map(quote).join(", ")}`);
    }
    if (alike.length === 0) return undefined;
    path = join(path, alike[0]);
  }
  return path;
}

/** The first two names of a path, under which a packed scene keeps one of its files. */
const attachmentOf = (uri: string): string => uri.split("/", 2).join("/");

/** Whether it is an absolute path, on any system. */
const isForeign = (path: string): boolean => isAbsolute(path) || /^[a-z]:/i.test(path);

function spellingsOf(uri: string): string[] {
  const written = uri.replace(/^file:(\/\/(?=\/))?/i, "");
  return [...new Set([unescape(written), written])].map((path) => path.replaceAll("\\", "/"));
}

/** A model's own bytes, and the files around it: a folder, or what came with it in memory. */
export class Source {
  /** What has been read, and where a file that was missing would have been. */
  used = new Set<string>();
  readonly #tree: Tree;
  readonly #folder: string;
  readonly #root: Root;
  readonly #limits: Limits;
  /** The real path of a root that the user did not choose. It may hold other people's files, so it is not listed. */
  #unlisted: string | undefined;
  #nearby: NearbyPictures | undefined;
  /** What came with an inline scene, by its folder there. With `isRoot`, that folder stands for the source's own. */
  readonly #attached = new Map<string, { source: Source; isRoot?: boolean }>();
  /** A file in its folder that a program chose, and that may therefore be a link to anywhere. */
  #vouchedFor: { path: string; options: AssetOptions } | undefined;

  private constructor(
    readonly name: string,
    readonly bytes: Uint8Array,
    tree: Tree,
    folder: string,
    root: Root,
    limits: Limits,
  ) {
    this.#tree = tree;
    this.#folder = folder;
    this.#root = root;
    this.#limits = limits;
  }

  /** Where a root is given, the model must lie within it, and a link must not lead out of it. */
  static async onDisk(path: string, options: AssetOptions, limits: Limits, tree: Tree = DISK): Promise<Source> {
    const { root = dirname(path), followLink = true } = options;
    const real = await tree.locate(path);
    if ((options.root !== undefined || !followLink) && !isWithin(await tree.locate(root), real)) {
      throw outside(path, root);
    }
    return await Source.#inFolder(tree, basename(path), await tree.read(path, limits), dirname(path), options, limits);
  }

  static async #inFolder(
    tree: Tree,
    name: string,
    bytes: Uint8Array,
    folder: string,
    options: AssetOptions,
    limits: Limits,
  ): Promise<Source> {
    const { root: given, outputs = [] } = options;
    let root = given ?? folder;
    const realRoot = await tree.locate(root);
    // One of the two may have been named through a link, and the other not.
    if (!isWithin(root, folder)) {
      folder = await tree.locate(folder);
      root = realRoot;
    }
    const open = given === undefined ? Root.around(folder) : new Root(root);
    const source = new Source(name, bytes, tree, folder, open, limits);
    if (given === undefined) source.#unlisted = realRoot;
    source.#nearby = new NearbyPictures(tree, outputs);
    return source;
  }

  static inMemory(model: NestedModel, limits: Limits): Source {
    const { name, bytes } = model;
    checkLimit(limits, "fileBytes", bytes.length);
    const path = memoryPath(name);
    return new Source(basename(path), bytes, memoryTree(model.files), dirname(path), new Root(memoryPath("")), limits);
  }

  /** A model in memory. One that has a `folder` reads from that too, as a file that lay there would. */
  static async inline(model: ModelBytes, given: AssetOptions, limits: Limits): Promise<Source> {
    const inMemory = Source.inMemory(model, limits);
    const { name, bytes, folder, files = {}, links = {}, disk } = model;
    if (folder === undefined) return inMemory;
    // A copy holds only what the model could read on the machine that it came from.
    const tree = disk ? copiedTree(disk) : DISK;
    const options = disk ? { ...given, root: memoryPath("") } : given;
    const source = await Source.#inFolder(tree, name, bytes, folder, options, limits);
    for (const path of Object.keys(files)) source.#attached.set(attachmentOf(path), { source: inMemory });
    for (const [link, path] of Object.entries(links)) {
      const root = options.root !== undefined && isWithin(options.root, path) ? options.root : undefined;
      const own = await Source.#inFolder(tree, link, bytes, dirname(path), { ...options, root }, limits);
      own.used = source.used;
      own.#vouchedFor = { path, options: { ...options, root } };
      source.#attached.set(attachmentOf(link), { source: own, isRoot: true });
    }
    return source;
  }

  /** What its names are relative to. */
  get folder(): string {
    return this.#folder;
  }

  /** The source that a name belongs to, and what it is called there. */
  route(uri: string): [Source, string] {
    const { source, isRoot } = this.#attached.get(attachmentOf(uri)) ?? { source: this };
    return [source, isRoot ? uri.slice(attachmentOf(uri).length + 1) : uri];
  }

  async read(uri: string): Promise<Uint8Array> {
    if (this.#isVouchedFor(uri)) return await this.#tree.read(this.#vouchedFor!.path, this.#limits);
    return await this.#tree.read(await this.#use(uri), this.#limits);
  }

  /** A picture that is not where the model says: anywhere in memory, or on disk in the folders that usually hold them. */
  async findNamesake(paths: readonly string[]): Promise<Namesake | undefined> {
    const spellings = paths.flatMap(spellingsOf);
    const namesakes = this.#tree.namesakes?.() ?? await this.#picturesNear(spellings);
    const found = spellings.flatMap((path) => namesakes.find(path, this.#path, true) ?? []);
    return found.find(({ isSameName }) => isSameName) ?? found[0];
  }

  /** Reads what `findNamesake` gave. */
  async readFound(path: string): Promise<Uint8Array> {
    return await this.#tree.read(await this.#follow(path, relative(this.#folder, path)), this.#limits);
  }

  async list(uri: string): Promise<string[]> {
    const tree = this.#tree;
    const files: string[] = [];
    const entered = new Set<string>();
    const queue = [[uri, await this.#use(uri)]];
    for (const [name, path] of queue) {
      if (!tree.isFolder(path)) files.push(name);
      // A link may lead back to a folder above it.
      if (!tree.isFolder(path) || entered.has(path)) continue;
      if (path === this.#unlisted) {
        const problem = `${quote(name)} is its own folder, where other people's files may lie`;
        throw new BacklotError("OUTSIDE_ROOT", `${problem}. Name files or a subfolder. \`root\` allows all of it.`);
      }
      entered.add(path);
      this.used.add(path);
      const entries = (await tree.list(path)).filter((entry) => !isHidden(entry)).sort();
      if (queue.length + entries.length > MOST_LISTED) {
        throw new BacklotError("LIMIT_EXCEEDED", `${quote(uri)} holds over ${MOST_LISTED} files`);
      }
      for (const entry of entries) {
        const real = await locateWithin(tree, this.#root, join(path, entry));
        if (!real) throw outside(join(name, entry), this.#root.shown, BEHIND_A_LINK);
        queue.push([posix.join(name, entry), real]);
      }
    }
    return files.sort();
  }

  /** Where a name really leads, which must be within the root. */
  async #use(uri: string): Promise<string> {
    const [, inPackage] = uri.match(IN_PACKAGE) ?? [];
    if (inPackage) return await this.#follow(await this.#findInPackage(inPackage, uri), uri);
    if (/^(?!file:)[a-z][a-z\d+.-]+:\/\//i.test(uri)) {
      throw new BacklotError(
        "OUTSIDE_ROOT",
        `${quote(uri)} is a URL, and nothing is fetched. Save the file beside the model.`,
      );
    }
    const found = await this.find(uri);
    if (found) return await this.#follow(found, uri);
    if (this.#tree !== DISK) throw new BacklotError("NOT_FOUND", `${quote(uri)} did not come with the model.`);
    // Whether something exists outside the root is not looked at, so a model cannot learn even that.
    const [path] = spellingsOf(uri);
    if (!this.#root.holds(this.place(uri)) && !isAbsolute(path)) throw outside(uri, this.#root.shown);
    await this.#watch(this.place(uri));
    const mayWiden = isForeign(path) || this.#unlisted !== undefined;
    const hint = mayWiden ? " If it lies elsewhere, `root` widens the folder that may be read." : "";
    throw new BacklotError("NOT_FOUND", `${quote(uri)} was not found in ${quote(this.#folder)}.${hint}`);
  }

  /** `path` starts with the name of a package, which may lie in the model's folder or any above it. */
  async #findInPackage(path: string, uri: string): Promise<string> {
    for (let levels = 0; levels <= MOST_ABOVE; levels++) {
      const found = await this.#findExactly("../".repeat(levels) + path);
      if (found) return found;
    }
    const hint = "If its package lies beside the model's, give the folder that holds both as `root`.";
    throw new BacklotError("NOT_FOUND", `${quote(uri)} was not found. ${hint}`);
  }

  async #follow(found: string, uri: string): Promise<string> {
    const real = await locateWithin(this.#tree, this.#root, found);
    if (!real) throw outside(uri, this.#root.shown, BEHIND_A_LINK);
    // The link counts too, since it may come to lead elsewhere.
    this.used.add(real).add(found);
    return real;
  }

  /** Notes a place that was looked at. What lies there may be copied or sent, so it must be the model's to read. */
  async #watch(path: string): Promise<void> {
    if (!this.#root.holds(path)) return;
    if (!await this.#tree.exists(path) || await locateWithin(this.#tree, this.#root, path)) this.used.add(path);
  }

  #isVouchedFor(uri: string): boolean {
    if (!this.#vouchedFor || uri !== basename(this.#vouchedFor.path)) return false;
    this.used.add(this.#vouchedFor.path);
    return true;
  }

  get #path(): string {
    return join(this.#folder, this.name);
  }

  async #picturesNear(paths: string[]): Promise<Namesakes> {
    const folders = new Set<string>();
    for (const folder of [...paths.map((path) => dirname(path)), ...usualFolders(this.name)]) {
      const found = await this.#findExactly(folder);
      if (found && await locateWithin(this.#tree, this.#root, found)) folders.add(found);
      // Resuming must notice a picture that comes later.
      const place = found ?? resolve(this.#folder, folder);
      for (const path of this.#nearby!.likelyIn(place, paths)) await this.#watch(path);
    }
    const mayRead = async (path: string): Promise<boolean> =>
      await locateWithin(this.#tree, this.#root, path) !== undefined;
    return await this.#nearby!.among(folders, paths, mayRead, this.#path);
  }

  /** The outputs that a missing picture could have been taken for. */
  get sparedOutputs(): ReadonlySet<string> {
    return this.#nearby?.spared ?? new Set();
  }

  /** Another model among the same files, whose names are relative to its own folder. */
  async open(uri: string): Promise<Source> {
    if (this.#isVouchedFor(uri)) {
      const { path, options } = this.#vouchedFor!;
      return Object.assign(await Source.onDisk(path, options, this.#limits, this.#tree), { used: this.used });
    }
    const bytes = await this.read(uri);
    const path = (await this.find(uri))!;
    const other = new Source(basename(path), bytes, this.#tree, dirname(path), this.#root, this.#limits);
    other.used = this.used;
    other.#unlisted = this.#unlisted;
    other.#nearby = this.#nearby;
    return other;
  }

  /** The file that a name leads to, if there is one within the root. */
  async find(uri: string): Promise<string | undefined> {
    for (const spelling of spellingsOf(uri)) {
      const found = await this.#find(spelling);
      if (found) return found;
    }
    const namesakes = this.#tree.namesakes?.();
    return spellingsOf(uri).values().map((spelling) => namesakes?.find(spelling, this.#path, false)?.path).find(
      Boolean,
    );
  }

  /** Where a name points, as it is written. */
  place(uri: string): string {
    return resolve(this.#folder, spellingsOf(uri)[0]);
  }

  async #findExactly(path: string): Promise<string | undefined> {
    const target = resolve(this.#folder, path);
    const { path: top } = this.#root;
    if (!this.#root.holds(target)) return undefined;
    return await findLoosely(this.#tree, this.#root, top, relative(top, target).split(sep));
  }

  async #find(path: string): Promise<string | undefined> {
    // In a copy of a Windows disk, each drive is a folder at the top.
    const direct = await this.#findExactly(this.#tree !== DISK && isForeign(path) ? memoryPath(path) : path);
    if (direct) return direct;
    // A path from the author's machine: its tail, longest first, may still lie beside the model or in "textures".
    const names = path.split("/").filter((name) => name && name !== "." && name !== "..");
    const tails = isForeign(path)
      ? [...names.map((_, start) => names.slice(start)), ["textures", ...names.slice(-1)]]
      : [];
    for (const tail of tails.slice(-MOST_TAILS)) {
      const found = await findLoosely(this.#tree, this.#root, this.#folder, tail);
      if (found) return found;
    }
  }
}

function outside(uri: string, root: string, how = "lies outside"): BacklotError {
  const problem = `${quote(uri)} ${how} ${quote(root)}`;
  return new BacklotError("OUTSIDE_ROOT", `${problem}. \`root\` widens the folder that a model may read.`);
}
