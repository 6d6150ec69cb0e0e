// From a job's inputs to a task for each model, and an account of every other file that may be one.
import { basename, extname, join, relative } from "node:path";
import { BacklotError } from "../base/errors.ts";
import { matchExtension } from "../base/extensions.ts";
import { isFolder, readFailure, withSlashes } from "../base/files.ts";
import { fingerprintText } from "../base/hash.ts";
import { quote } from "../base/names.ts";
import { plainName } from "../base/text.ts";
import type { ModelBytes } from "../data/asset.ts";
import { checkNameLength, UNNAMED } from "../data/bytes.ts";
import { hasViews } from "../data/frames.ts";
import type { Catalog } from "../job/catalog.ts";
import { type CheckedJob, isBatch, STREAM } from "../job/job.ts";
import { isModelJson } from "../job/model_json.ts";
import type { Task } from "../job/task.ts";
import type { Formats } from "../renderer/formats.ts";
import type { InputResult } from "./results.ts";

/** With `model`, the input only stands for it. */
export type FileTask = Task & { input: string; model?: ModelBytes };

/** A task as a runner takes it. */
export const forRunner = ({ model, ...task }: FileTask): Task => ({ ...task, input: model ?? task.input });

/** Either something to draw, or something whose result is known already. */
export type Found = { task: FileTask; result?: undefined } | { task?: undefined; result: InputResult };

/** What lies beside models and is not one: pictures, materials, buffers, includes and notes. */
const COMPANION = new RegExp(
  "\\.(png|jpe?g|webp|avif|gif|bmp|tga|tiff?|dds|ktx2?|basis|hdr|exr|psd|svg|ico|mp4|mov|webm|mtl|bin|glsl|vert|" +
    "json|jsonl|txt|md|pdf|rtf|docx?|html?|css|csv|tsv|ya?ml|ini|db|url|log|meta)$|^(readme|licen[cs]e|copying)$",
  "i",
);

const failed = (input: string, error: BacklotError): Found => ({ result: { input, outputs: [], warnings: [], error } });

function passedOver(input: string, reason: string): Found {
  return {
    result: { input, outputs: [], warnings: [`${quote(input)} is passed over, since ${reason}`], passedOver: true },
  };
}

/** Such a name comes with replacement characters, and no call can then reach its file. */
function isUndecodable(path: string): boolean {
  try {
    return basename(path).includes("\ufffd") && !Deno.lstatSync(path);
  } catch {
    return true;
  }
}

function taskOf(input: string, path: string, { inputs }: Formats): FileTask {
  const { length } = matchExtension(path, inputs) ?? extname(path);
  return { input, name: path.slice(0, path.length - length), ext: path.slice(path.length - length + 1) };
}

function* search(top: string, folder: string, formats: Formats, catalog: Catalog): Generator<Found> {
  let entries: Deno.DirEntry[];
  try {
    entries = [...Deno.readDirSync(folder)];
  } catch (error) {
    return yield failed(folder, readFailure(folder, error));
  }
  for (const { name, isDirectory, isSymlink } of entries.sort((a, b) => a.name < b.name ? -1 : 1)) {
    const path = join(folder, name);
    const readable = matchExtension(name, formats.inputs) || isModelJson(path, catalog);
    const isCompanion = !readable && (COMPANION.test(name) || matchExtension(name, Object.keys(formats.outputs)));
    if (name.startsWith(".") || name === "__MACOSX" || (isCompanion && !isDirectory)) continue;
    if (isUndecodable(path)) {
      yield failed(path, new BacklotError("INVALID_INPUT", "its name is not UTF-8. Rename it, as `convmv` does."));
    } else if (isDirectory) yield* search(top, path, formats, catalog);
    else if (isSymlink && isFolder(path)) yield passedOver(path, "a link to a folder could lead anywhere");
    else if (readable) yield { task: { ...taskOf(path, withSlashes(relative(top, path)), formats), found: true } };
    else yield passedOver(path, "no plugin reads its format");
  }
}

/** A name that came with bytes may be a stranger's, and a Windows path. */
function lastNameOf(given: string): string {
  checkNameLength(given);
  return given.split(/[/\\]/).findLast(Boolean) ?? UNNAMED;
}

function findIn(input: string, formats: Formats, catalog: Catalog): Found[] {
  if (!isFolder(input)) return [{ task: taskOf(input, basename(input), formats) }];
  const found = [...search(input, input, formats, catalog)];
  if (found.some(({ result }) => !result?.passedOver)) return found;
  const none = `${quote(input)} holds no file that can be rendered (${formats.inputs.join(" ")})`;
  if (found.length === 0) throw new BacklotError("NOT_FOUND", none);
  return found.map(({ result }) => ({ result: { ...result!, error: new BacklotError("NOT_FOUND", none) } }));
}

export function findInputs(job: CheckedJob, formats: Formats, catalog: Catalog, model?: ModelBytes): Found[] {
  const found: Found[] = model
    ? [{ task: { ...taskOf(STREAM, plainName(lastNameOf(model.name)), formats), model } }]
    : [job.input].flat().flatMap((input) => findIn(input, formats, catalog));
  // The same views of every model would bias a training set.
  const varies = hasViews(job.frameLayout) && isBatch(job);
  for (const { task } of found) {
    if (task) {
      Object.assign(task, {
        range: job.range,
        seed: varies ? fingerprintText(`${job.seed} ${task.name}`) | 0 : undefined,
      });
    }
  }
  return found;
}

/** A lone input that is written frame by frame is split by frames; anything else by inputs. */
export function shardOf(found: Found[], shard: CheckedJob["shard"], numbered: boolean): Found[] {
  if (!shard) return found;
  const [index, count] = shard;
  const places = new Map(found.filter(({ task }) => task).map((each, place) => [each, place]));
  const byFrames = places.size === 1 && numbered;
  return found.flatMap((each): Found[] => {
    if (each.task && byFrames) return [{ task: { ...each.task, share: shard } }];
    return (places.get(each) ?? 0) % count === index ? [each] : [];
  });
}
