// Which file format takes which output, and in what form.
import { extname } from "node:path";
import { checkArgument } from "../base/errors.ts";
import { matchExtension } from "../base/extensions.ts";
import type { Size } from "../base/math.ts";
import { checkChoice, quote, suggest } from "../base/names.ts";
import type { OutputDefinition, OutputFormatInfo, PixelFormat } from "../data/output.ts";
import type { PictureRequest } from "../data/view.ts";

/** What a renderer's plugins can read, draw and write. */
export interface Formats {
  /** The extensions that `load` takes. */
  inputs: readonly string[];
  /** The extensions that `save` takes. */
  outputs: Readonly<Record<string, OutputFormatInfo>>;
  /** The outputs that `passes` may name. */
  passes: Readonly<Record<string, OutputDefinition>>;
}

/** How a file gets its pictures. */
export interface FileForm {
  extension: string;
  format: OutputFormatInfo;
  picture: PictureRequest;
  layout: PixelFormat;
}

export function definitionOf({ passes }: Formats, pass: string): OutputDefinition {
  return passes[checkChoice("a pass", pass, Object.keys(passes))];
}

/** The key of `accepts` under which a format takes an output. Linear colour is encoded only where it must be. */
function keyFor({ accepts }: OutputFormatInfo, pass: string, { kind }: OutputDefinition): string | undefined {
  const keys = pass === "light" ? [pass] : kind === "color" ? [pass, "light", "color"] : [pass, kind];
  return keys.find((key) => Object.hasOwn(accepts, key));
}

export function formOf(formats: Formats, path: string, pass: string): FileForm {
  const extensions = Object.keys(formats.outputs);
  const extension = matchExtension(path, extensions);
  const unknown = `no format has the extension ${quote(extname(path))}`;
  if (!extension) checkArgument(false, `cannot write ${quote(path)}: ${unknown}. ${suggest("", extensions)}`);
  const format = formats.outputs[extension];
  const definition = definitionOf(formats, pass);
  const key = keyFor(format, pass, definition);
  if (!key) {
    const able = extensions.filter((other) => keyFor(formats.outputs[other], pass, definition));
    checkArgument(false, `${extension} cannot hold the ${pass} pass. ${suggest("", able)}`);
  }
  // A format of linear light holds the picture in that form.
  const picture = pass === "color" ? { output: key } : { output: pass, display: key === "color" };
  return { extension, format, picture, layout: format.accepts[key] };
}

/** Whether a file takes a whole run. `shared` says that several frames have its name. */
export function isVideo({ video }: OutputFormatInfo, shared: boolean): boolean {
  return video === "optional" ? shared : video === true;
}

/** Refuses a size, or a video's rate, that a format cannot hold. */
export function checkHolds({ extension, format }: FileForm, size: Size, fps: number | undefined): void {
  const { longestSide = Infinity, fps: [slowest, fastest] = [0, Infinity] } = format;
  checkArgument(
    Math.max(...size) <= longestSide,
    `${extension} holds at most ${longestSide} pixels a side, and not ${size.join("x")}`,
  );
  checkArgument(
    fps === undefined || (fps >= slowest && fps <= fastest),
    `\`fps\`: ${extension} holds from ${slowest} to ${fastest} frames a second, and not ${fps}`,
  );
}

/** Refuses sound that none of a run's files could hold. */
export function checkSound({ outputs }: Formats, forms: FileForm[]): void {
  const able = Object.keys(outputs).filter((extension) => outputs[extension].sound);
  checkArgument(
    forms.some(({ format }) => format.sound),
    `${forms[0].extension} holds no sound. Write ${able.join(", ")}, or leave the sound out with \`mute\`.`,
  );
}

/** Refuses names under which one picture would replace another. It tries the first two of `count` frames. */
export function checkNames(
  formats: Formats,
  name: (frame: number, pass: string) => string,
  passes: readonly string[],
  [first, second = first]: readonly number[],
  count: number,
): void {
  const paths = passes.map((pass) => name(first, pass));
  const videos = passes.map((pass, index) => formOf(formats, paths[index], pass).format.video);
  checkArgument(
    new Set(paths).size === paths.length,
    `several passes would be written to ${quote(paths[0])}. Put {pass} in the name.`,
  );
  passes.forEach((pass, index) => {
    const path = quote(paths[index]);
    const video = videos[index];
    const numbered = name(second, pass) !== paths[index];
    checkArgument(!(video === true && numbered), `${path} is a video, so its name takes no {frame}`);
    checkArgument(
      count === 1 || Boolean(video) || numbered,
      `several frames would be written to ${path}. Put {frame} in the name, or choose a video format.`,
    );
  });
}
