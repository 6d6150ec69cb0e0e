// Finds the COLMAP model that a path names, and gives its cameras.
import { realpathSync, statSync } from "node:fs";
import { basename, dirname, extname, join } from "node:path";
import { about, BacklotError, type CameraFile, invalid, isWithin, mat3, quat, quote } from "../../../plugin.ts";
import { type ColmapLens, fromColmap } from "./lenses.ts";
import { binary, type ColmapImage, text } from "./parse.ts";

const MODEL_FILE = /^(cameras|images|points3D|frames|rigs)\.(bin|txt)$/;
/** Where a model lies below a project's folder: COLMAP's places, and then nerfstudio's. */
const PLACES = [".", "0", "sparse/0", "sparse", "colmap/sparse/0"];

const statOf = (path: string): ReturnType<typeof statSync> => statSync(path, { throwIfNoEntry: false });
const filesIn = (folder: string, extension: string): string[] =>
  ["cameras", "images"].map((name) => join(folder, name + extension));

/** The files of its cameras and its images. As in COLMAP, binary comes before text. */
function locate(path: string): string[] | undefined {
  if (statOf(path)?.isDirectory()) {
    const pairs = PLACES.flatMap((place) => [".bin", ".txt"].map((extension) => filesIn(join(path, place), extension)));
    const found = pairs.find((pair) => pair.every((file) => statOf(file)?.isFile()));
    const none = `${quote(path)} holds no transforms.json, and no COLMAP model of cameras and images`;
    if (!found) throw new BacklotError("NOT_FOUND", none);
    return found;
  }
  if (!MODEL_FILE.test(basename(path)) || !statOf(path)) return undefined;
  const pair = filesIn(dirname(path), extname(path));
  const missing = pair.find((file) => !statOf(file)?.isFile());
  if (missing) throw new BacklotError("NOT_FOUND", `${quote(path)} needs ${quote(basename(missing))} beside it`);
  return pair;
}

/** Only the path that the job names has been checked, if the job is a stranger's. */
function checkBeside(path: string, file: string): void {
  const real = realpathSync(path);
  const folder = statOf(path)!.isDirectory() ? real : dirname(real);
  if (isWithin(folder, realpathSync(file))) return;
  throw new BacklotError(
    "OUTSIDE_ROOT",
    `${quote(file)} is a link out of its folder. Name the place that it leads to.`,
  );
}

function cameraOf({ pose, camera }: ColmapImage, lenses: Map<number, ColmapLens>): CameraFile["cameras"][number] {
  const [w, x, y, z, ...t] = pose;
  const lens = lenses.get(camera) ?? invalid(`there is no camera ${camera}`);
  if (!(Math.hypot(w, x, y, z) > 0)) invalid("its quaternion is no rotation");
  const columns = mat3.fromQuat(Array(9).fill(0), quat.normalize([0, 0, 0, 1], [x, y, z, w]));
  const R = [0, 1, 2].map((row) => [0, 3, 6].map((start) => columns[start + row]));
  return { ...fromColmap(lens), R, t, size: lens.size };
}

const blaming = <Value>(what: string, work: () => Value | Promise<Value>): Promise<Value> =>
  Promise.try(work).catch((error) => Promise.reject(about(what, error, "INVALID_INPUT")));

/** The cameras come in the order of their images' names, since COLMAP keeps its images in none. */
export async function readModel(path: string): Promise<CameraFile | undefined> {
  const files = locate(path);
  if (!files) return undefined;
  for (const file of files) checkBeside(path, file);
  const parser = files[0].endsWith(".bin") ? binary : text;
  const lenses = await blaming(quote(files[0]), () => parser.cameras(files[0]));
  const images = await blaming(quote(files[1]), () => parser.images(files[1]));
  if (images.length === 0) invalid(`${quote(files[1])} holds no image`);
  const { compare } = new Intl.Collator("en", { numeric: true });
  const cameras = await Array.fromAsync(
    images.sort((a, b) => compare(a.name, b.name)),
    (image) => blaming(`${quote(files[1])}, image ${quote(image.name)}`, () => cameraOf(image, lenses)),
  );
  return { cameras, files };
}
