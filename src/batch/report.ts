// The contact sheet: one page that shows what became of each input. Names come from strangers, so it runs no script.
import { createHash } from "node:crypto";
import { basename, dirname, extname, relative, resolve, sep } from "node:path";
import { isWithin, realPath, writeFailure, writeWhole } from "../base/files.ts";
import { htmlText as text } from "../base/text.ts";
import type { Dataset } from "../plugin/datasets.ts";
import style from "./report.css" with { type: "text" };
import type { InputResult } from "./results.ts";
import { sketchesOf, svgOf } from "./sketches.ts";

export interface ReportOptions {
  /** The files and folders that the job was given. Paths are shown from the folder that holds each. */
  inputs: readonly string[];
  /** Those that may have been written. */
  datasets?: readonly Dataset[];
  /** Rewrites each message. */
  respell?(message: string): string;
}

const PICTURE = /\.(png|jpe?g|webp|avif|gif|bmp)$/i;
const VIDEO = /\.(mp4|m4v|webm)$/i;
const MOST_LINKS = 4;
const MOST_SKETCHES = 96;
/** Browsers allow a page only so many players, so later videos load when they are played. */
const MOST_PRELOADED = 64;

/** A page that was opened from disk has no origin for `'self'` to match. */
const POLICY = [
  "default-src 'none'",
  "img-src 'self' file:",
  "media-src 'self' file:",
  `style-src 'sha256-${createHash("sha256").update(style).digest("base64")}'`,
  "base-uri 'none'",
  "form-action 'none'",
].join("; ");

/** A quoted string, or a bare path such as a compiler gives. */
const STRING_OR_PATH = /"(?:[^"\\]|\\.)*"|(?<=^|[\s('])(?:file:\/\/)?\/[^\s"']+/g;

/** The page is handed to others, who must not learn from it how this machine's folders are laid out. */
function withoutFolders(
  results: InputResult[],
  { inputs, respell = (message) => message }: ReportOptions,
): InputResult[] {
  const bases = [...new Set(inputs.map((input) => dirname(resolve(input))))].flatMap((base) => [base, realPath(base)]);
  const shorten = (path: string): string => {
    const absolute = path.replace(/^file:\/\//, "");
    if (!absolute.startsWith("/")) return path;
    const base = bases.findLast((base) => base !== "/" && isWithin(base, absolute));
    return base && relative(base, absolute) || basename(absolute);
  };
  const clean = (message: string): string =>
    respell(message).replace(
      STRING_OR_PATH,
      (found) => found[0] === '"' ? `"${shorten(found.slice(1, -1))}"` : shorten(found),
    );
  return results.map(({ input, warnings, error, ...rest }) => ({
    ...rest,
    input: shorten(input),
    warnings: warnings.map(clean),
    error: error && Object.assign(Object.create(error), { message: clean(error.message) }),
  }));
}

const paragraphs = (messages: string[]): string => messages.map((message) => `<p>${text(message)}</p>`).join("");

function hrefOf(path: string, folder: string): string {
  return relative(folder, realPath(path)).toWellFormed().split(sep).map(encodeURIComponent).join("/");
}

/** Of a large batch, only the first inputs have theirs. */
async function labelCards(results: InputResult[], folder: string, datasets: readonly Dataset[]): Promise<string[]> {
  const cards: string[] = [];
  for (const { input, outputs } of results) {
    const sketches = cards.length < MOST_SKETCHES ? await sketchesOf(outputs, datasets) : [];
    for (const sketch of sketches.filter(({ picture }) => PICTURE.test(picture))) {
      const caption = `<figcaption><b>${text(input)}</b><small>frame ${sketch.frame}</small></figcaption>`;
      cards.push(`<li><figure>${svgOf(sketch, hrefOf(sketch.picture, folder))}${caption}</figure></li>`);
    }
  }
  return cards;
}

function card({ input, outputs, warnings, skipped }: InputResult, folder: string, preload: boolean): string {
  const href = (path: string): string => hrefOf(path, folder);
  const link = (path: string, content: string): string => `<a href="${href(path)}">${content}</a>`;
  const shown = outputs.find((path) => PICTURE.test(path) || VIDEO.test(path));
  const preview = !shown
    ? `<div class="placeholder">${text(extname(outputs[0] ?? "") || "no frames")}</div>`
    : VIDEO.test(shown)
    ? `<video src="${href(shown)}" controls loop muted preload="${preload ? "metadata" : "none"}"></video>`
    : link(shown, `<img src="${href(shown)}" alt="${text(basename(input))}" loading="lazy">`);
  const notes = [
    ...outputs.slice(0, MOST_LINKS).map((path) => link(path, text(basename(path)))),
    outputs.length > MOST_LINKS && `${outputs.length - MOST_LINKS} more`,
    skipped && "already done",
  ].filter(Boolean);
  const caption = `<figcaption><b>${text(input)}</b><small>${notes.join(" · ")}</small>${
    paragraphs(warnings)
  }</figcaption>`;
  return `<li><figure>${preview}${caption}</figure></li>`;
}

function explanation({ input, warnings, error }: InputResult): string {
  const code = error ? `<small>${text(error.code)}</small>` : "";
  return `<li><b>${text(input)}</b>${code}${paragraphs([...error ? [error.message] : [], ...warnings])}</li>`;
}

function section(id: string, title: string, items: string[]): string {
  return items.length > 0 ? `<section id="${id}"><h2>${title}</h2><ul>\n${items.join("\n")}\n</ul></section>` : "";
}

/** Links are relative, so the page may be moved or served together with the outputs. */
export async function writeReport(path: string, results: InputResult[], options: ReportOptions): Promise<void> {
  const folder = realPath(dirname(path));
  const { done = [], failed = [], passed = [] } = Object.groupBy(
    withoutFolders(results, options),
    ({ error, passedOver }) => error ? "failed" : passedOver ? "passed" : "done",
  );
  const counts = `${done.length} of ${results.length} rendered, ${failed.length} failed`;
  const page = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Contact sheet</title>
<style>${style}</style>
<header><h1>Contact sheet</h1><p>${counts}${passed.length > 0 ? `, ${passed.length} passed over` : ""}</p></header>
${section("failed", "Failed", failed.map(explanation))}
${section("passed", "Passed over", passed.map(explanation))}
${section("rendered", "Rendered", done.map((result, index) => card(result, folder, index < MOST_PRELOADED)))}
${section("labels", "Labels", await labelCards(done, folder, options.datasets ?? []))}
</html>
`;
  await writeWhole(path, (draft) => Deno.writeTextFile(draft, page))
    .catch((error) => Promise.reject(writeFailure(path, error)));
}
