// Finds the files that a URDF names. ROS looks packages up in an index; here they are sought in the folders above it.
import { win32 } from "node:path";
import { BacklotError, decodeText, type LoadContext, quote } from "../../../plugin.ts";

/** The URDF's own folder, and then those above it. */
const ANCESTORS = Array.from({ length: 8 }, (_, levels) => "../".repeat(levels));
const IN_PACKAGE = /^(?:(?:package|model):\/+([^/]+)|(?:file:\/\/)?\$\(find(?:-pkg-share)?\s+([^)\s]+)\s*\))\/+(.+)/i;
const ABSOLUTE = /^(file:\/*(?=\/)|[a-z]:)?\//i;
/** How many of the last names of another machine's path may still hold here. */
const LONGEST_TAIL = 6;

export interface FoundFile {
  /** Relative to the URDF. */
  path: string;
  /** In bytes. */
  size: number;
}

interface Place {
  path: string;
  /** Set where a folder is taken for a package although it has another name. */
  standIn?: { folder: string; name: string };
  /** Whether only the file's name is as the URDF has it. */
  isMoved?: boolean;
}

const inAncestors = (path: string): Place[] => ANCESTORS.map((folder) => ({ path: folder + path }));

/** Where a file may be, most likely first. */
function placesOf(uri: string): Place[] {
  const written = uri.replaceAll("\\", "/");
  const [, inScheme, inFind, rest] = written.match(IN_PACKAGE) ?? [];
  if (rest) {
    const name = inScheme ?? inFind;
    // A folder of the right name goes first, since an arm and its gripper may each have a "meshes/base.stl".
    const renamed = ANCESTORS.map((folder) => ({ path: folder + rest, standIn: { folder, name } }));
    return [...inAncestors(`${name}/${rest}`), ...renamed];
  }
  if (ABSOLUTE.test(written)) {
    const names = written.replace(ABSOLUTE, "").split("/").filter(Boolean).slice(-LONGEST_TAIL);
    const tails = names.map((_, start) => names.slice(start).join("/"));
    return [{ path: written }, ...tails.flatMap(inAncestors)];
  }
  const relative = written.replace(/^file:\/\//i, "");
  return relative.includes("://") ? [{ path: relative }] : inAncestors(relative);
}

/** Where meshes are put when a robot is taken out of its package, as for MuJoCo or PyBullet. */
function movedPlacesOf(uri: string): Place[] {
  return ["", "meshes/", "assets/"].map((folder) => ({ path: folder + win32.basename(uri), isMoved: true }));
}

export class Packages {
  readonly #context: LoadContext;
  readonly #searches = new Map<string, Promise<FoundFile | BacklotError>>();
  readonly #checked = new Set<string>();
  /** The name that each moved file was taken for. It cannot stand for two. */
  readonly #moved = new Map<string, string>();

  constructor(context: LoadContext) {
    this.#context = context;
  }

  /** Gives the file, or else the reason that it cannot be had. */
  find(uri: string): Promise<FoundFile | BacklotError> {
    return this.#searches.getOrInsertComputed(uri, () => this.#search(uri));
  }

  async #search(uri: string): Promise<FoundFile | BacklotError> {
    let reason: BacklotError | undefined;
    for (const { path, standIn, isMoved } of [...placesOf(uri), ...movedPlacesOf(uri)]) {
      if (isMoved && reason?.code === "OUTSIDE_ROOT") break;
      const file = await this.#read(path);
      if (file instanceof Uint8Array) {
        if (isMoved && !this.#takeMoved(path, uri)) break;
        if (standIn) await this.#checkStandIn(standIn.folder, standIn.name);
        return { path, size: file.length };
      }
      // That a guess leads nowhere, or out of the root, says nothing to the user.
      if (path === uri || !["NOT_FOUND", "OUTSIDE_ROOT"].includes(file.code)) reason ??= file;
    }
    if (reason && reason.code !== "NOT_FOUND") return reason;
    const hint = "If it lies outside the folder that the robot may read, `root` widens that.";
    return new BacklotError("NOT_FOUND", `${quote(uri)} was not found in the URDF's folder or those above it. ${hint}`);
  }

  async #read(path: string): Promise<Uint8Array | BacklotError> {
    try {
      return await this.#context.read(path);
    } catch (error) {
      if (error instanceof BacklotError && error.code !== "LIMIT_EXCEEDED") return error;
      throw error;
    }
  }

  #takeMoved(path: string, uri: string): boolean {
    if (this.#moved.size === 0) {
      this.#context.warn(`${quote(uri)} was not found, so files of the same names are used, such as ${quote(path)}`);
    }
    return this.#moved.getOrInsert(path, uri) === uri;
  }

  /** Warns where the folder says that it is another package, whose file may only happen to have the same path. */
  async #checkStandIn(folder: string, name: string): Promise<void> {
    if (this.#checked.has(folder + name)) return;
    this.#checked.add(folder + name);
    const manifest = await this.#read(`${folder}package.xml`);
    if (manifest instanceof BacklotError) return;
    const [, own] = decodeText(manifest).match(/<name>\s*([^<\s]+)/) ?? [];
    if (own && own !== name) {
      this.#context.warn(`package ${quote(name)} was not found, so files of the same paths in ${quote(own)} are used`);
    }
  }
}
