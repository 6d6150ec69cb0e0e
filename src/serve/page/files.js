// The user's files. Each is read as it is given, since a browser cannot read one again that has changed on the disk.
import { make } from "./dom.js";

/** Files that were given together, by their paths. @typedef {Map<string, Blob>} Batch */

/**
 * @typedef {object} Files
 * @property {Batch[]} batches A later one's file takes the place of an earlier one's.
 * @property {string} model The path of the input.
 * @property {string[]} models Those that could be, the likeliest first.
 * @property {string[]} [added] The paths of those that came later.
 * @property {boolean} [isSample]
 */

const SCENE_MARK = /"backlot"\s*:\s*"scene"/;
const SCENE_START_BYTES = 2 ** 20;

/** @param {string} path */
const isHidden = (path) => /(^|\/)(\.|__MACOSX\/)/.test(path);

/** @param {Files} files */
export const pathsOf = ({ batches }) => [...new Set(batches.flatMap((batch) => [...batch.keys()]))];

/** @param {string} path */
export const folderOf = (path) => path.slice(0, path.lastIndexOf("/") + 1);

/** @param {[path: string, file: File][]} given */
async function batchOf(given) {
  /** @type {Batch} */
  const batch = new Map();
  for (const [path, file] of given.filter(([path]) => !isHidden(path))) {
    // A form would write these characters in a name as escapes.
    batch.set(path.replace(/["\\\r\n]/g, "_"), new Blob([await file.arrayBuffer()]));
  }
  return batch;
}

/**
 * @param {FileSystemEntry} entry
 * @returns {Promise<[string, File][]>}
 */
async function filesBelow(entry) {
  const path = entry.fullPath.slice(1);
  if (isHidden(path)) return [];
  if (entry.isFile) {
    return [[path, await new Promise((take, fail) => /** @type {FileSystemFileEntry} */ (entry).file(take, fail))]];
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  /** @type {[string, File][]} */
  const files = [];
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const some = await new Promise((take, fail) => reader.readEntries(take, fail));
    if (some.length === 0) return files;
    for (const inner of some) files.push(...await filesBelow(inner));
  }
}

/** @param {DataTransfer} transfer */
export async function dropped(transfer) {
  // Its items can be asked only until the first await.
  const reading = [...transfer.items].filter(({ kind }) => kind === "file").map((item) => {
    const entry = item.webkitGetAsEntry();
    const file = item.getAsFile();
    return entry ? filesBelow(entry) : /** @type {[string, File][]} */ (file ? [[file.name, file]] : []);
  });
  return await batchOf((await Promise.all(reading)).flat());
}

/**
 * Opens the browser's chooser. It gives nothing if that is cancelled.
 * @param {{ multiple?: boolean, webkitdirectory?: boolean }} wanted
 * @returns {Promise<Batch>}
 */
export function chosen(wanted) {
  return new Promise((resolve) => {
    const input = make("input", { type: "file", ...wanted });
    input.onchange = () =>
      resolve(batchOf([...input.files ?? []].map((file) => [file.webkitRelativePath || file.name, file])));
    input.oncancel = () => resolve(new Map());
    input.click();
  });
}

/**
 * The files that could be the input. A scene or a robot comes before what it is made of.
 * @param {Batch} batch
 * @param {string[]} extensions Those that the service reads.
 */
export async function modelsIn(batch, extensions) {
  const found = [];
  for (const [path, blob] of batch) {
    const name = path.toLowerCase();
    const isScene = name.endsWith(".json") && SCENE_MARK.test(await blob.slice(0, SCENE_START_BYTES).text());
    // Splats in SOG's form are a folder of pictures with this file.
    const isIndex = /(^|\/)meta\.json$/.test(name);
    if (!isScene && !isIndex && !extensions.some((extension) => name.endsWith(extension))) continue;
    const rank = isScene || name.endsWith(".urdf") ? 0 : isIndex || name.endsWith(".zip") ? 2 : 1;
    found.push({ path, rank, depth: path.split("/").length, size: blob.size });
  }
  return found.sort((a, b) => a.rank - b.rank || a.depth - b.depth || b.size - a.size).map(({ path }) => path);
}
