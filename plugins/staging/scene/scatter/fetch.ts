// Reads all that a scatter may show, on a loader.
import { about, invalid, quote } from "../../../../plugin.ts";
import { PICTURES } from "../edits/assignments.ts";
import type { Picture } from "../file/fetch.ts";
import type { Gathering } from "../file/parse.ts";
import type { ScatterObject } from "../file/schema.ts";
import { classesOf, findFiles } from "./files.ts";
import { colorIn, endsOf } from "./ranges.ts";
import type { KindSettings, MaterialRanges } from "./schema.ts";

type Count = NonNullable<KindSettings["count"]>;

const USUAL_COUNTS: Count[] = [[5, 10], [2, 5]];

export interface FetchedKind extends KindSettings {
  count: Count;
  /** How many copies of each model there are to pick from. */
  repeats: number;
  models: { file: string; model: number; class: string | null }[];
}

export interface Scattered extends ScatterObject {
  /** The objects, then any distractors. */
  kinds: FetchedKind[];
  /** To pick from, for the objects, the distractors and the floor. */
  pictures: Picture[][];
}

async function fetchKind(
  gathering: Gathering,
  settings: KindSettings,
  classFrom: ScatterObject["classFrom"] | "none",
): Promise<FetchedKind> {
  const { context } = gathering;
  const { from, size, up, orientation, material, count = USUAL_COUNTS[classFrom === "none" ? 1 : 0] } = settings;
  const found = await findFiles(context, from, context.extensions, "model");
  const classes = classFrom === "none" ? [] : classesOf(found, classFrom);
  const [least, most] = endsOf(count);
  // Twice as many as a frame needs, so that frames differ in what they hold.
  const repeats = Math.max(1, Math.min(most, settings.repeats ?? Math.ceil(2 * most / found.size)));
  if (settings.count !== undefined && least > repeats * found.size) {
    invalid(`a "count" of ${least} needs more than ${found.size} models with ${repeats} "repeats"`);
  }
  gathering.count({ nodes: 2 }, repeats * found.size);
  const models = await Array.fromAsync(found.keys(), async (file, index) => {
    const model = await gathering.model(file, { keepAxes: up !== undefined }, repeats).catch((error) =>
      // The loader gives the file's name alone, which many of a folder's may share.
      Promise.reject(file.includes("/") ? about(`in ${quote(file.replace(/\/[^/]*$/, ""))}`, error, error.code) : error)
    );
    for (const image of gathering.models[model].images ?? []) {
      if (!image.name.startsWith(`${file}: `)) image.name = `${file}: ${image.name}`;
    }
    return { file, model, class: classes[index] ?? null };
  });
  return { from, size, up, orientation, material, count, repeats, models };
}

async function fetchPictures(
  { context, fetcher }: Gathering,
  { textures: from }: MaterialRanges = {},
): Promise<Picture[]> {
  if (from === undefined || from === "none") return [];
  const found = await findFiles(context, from, PICTURES.filter((extension) => !/npy|bin/.test(extension)), "picture");
  return (await Array.fromAsync(found.keys(), (file) => fetcher.picture(file))).filter((picture) =>
    picture !== undefined
  );
}

export async function fetchScatter(gathering: Gathering, object: ScatterObject): Promise<Scattered> {
  const { distractors, floorMaterial, lights } = object;
  const ranges = [object.material, distractors?.material, floorMaterial];
  gathering.count({ scatters: 1 });
  // A misspelt colour is refused before any model is read.
  for (const { color } of [...ranges, lights].map((each) => each ?? {})) if (color) colorIn(color, () => 0);
  const pictures = await Array.fromAsync(ranges, (each) => fetchPictures(gathering, each));
  const kinds = [await fetchKind(gathering, object, object.classFrom)];
  if (distractors) kinds.push(await fetchKind(gathering, { size: object.size, ...distractors }, "none"));
  return { ...object, kinds, pictures };
}
