// What a model on disk may read. The model and the files around it may be a stranger's.
import { dirname, join, relative, sep } from "node:path";
import { isFile, isWithin } from "../../base/files.ts";

/** The files that make a folder a ROS or a Gazebo package. */
const MANIFESTS = ["package.xml", "manifest.xml", "model.config"];
/** The folders in which such packages keep what their models name. */
const ASSETS = ["meshes", "mesh", "materials", "textures", "media", "assets", "visual", "collision"];
const MOST_ABOVE = 5;

export class Root {
  /** With `own`, only some of the folder is open: what lies at that relative path, and the package's assets above it. */
  constructor(readonly path: string, readonly own?: string) {}

  /**
   * A model's own folder, or its package. Anyone may upload a manifest, so one opens no neighbour: only folders with the
   * names of assets, on the way up to it.
   */
  static around(folder: string): Root {
    for (let above = folder, steps = 0; steps <= MOST_ABOVE; above = dirname(above), steps++) {
      if (MANIFESTS.some((name) => isFile(join(above, name)))) {
        return new Root(above, relative(above, folder) || undefined);
      }
    }
    return new Root(folder);
  }

  /** Where the model's messages say that it may read. */
  get shown(): string {
    return join(this.path, this.own ?? "");
  }

  /** `base` is the root's path as `path` spells it, which is its real one for a real path. */
  holds(path: string, base: string = this.path): boolean {
    if (!isWithin(base, path)) return false;
    if (this.own === undefined || isWithin(join(base, this.own), path)) return true;
    const own = this.own.split(sep);
    const names = relative(base, path).split(sep);
    const parting = names.findIndex((name, depth) => name !== own[depth]);
    const opens = (name: string): boolean => ASSETS.includes(name.toLowerCase()) || MANIFESTS.includes(name);
    return parting >= 0 && opens(names[parting]);
  }

  /** Whether a path is open, or is a folder on the way to the model's own. */
  leadsOn(path: string, base: string = this.path): boolean {
    return this.holds(path, base) || (isWithin(base, path) && isWithin(path, join(base, this.own ?? "")));
  }
}
