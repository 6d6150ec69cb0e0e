// The contact sheet: one page that shows what became of each input. Names come from strangers, so it runs no script.
import { createHash } from "node:crypto";
import { basename, dirname, extname, relative, sep } from "node:path";
import { writeFailure, writeWhole } from "../base/files.ts";
import style from "./report.css" with { type: "text" };
import type { InputResult } from "../runner/runner.ts";
import { realPath } from "../job/tasks.ts";

const PICTURE = /\.(png|jpe?g|webp|avif|gif|bmp)$/i;
const VIDEO = /\.(mp4|m4v|webm)$/i;
const MOST_LINKS = 4;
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

/** For an element or a quoted attribute. Characters that would be invisible, or would reorder others, are spelt out. */
function text(value: string): string {
  return value.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`).replace(
    /(?![\n\t])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

function card({ input, outputs, skipped }: InputResult, folder: string, preload: boolean): string {
  const href = (path: string): string =>
    relative(folder, realPath(path)).toWellFormed().split(sep).map(encodeURIComponent).join("/");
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
  const caption = `<figcaption><b>${text(input)}</b><small>${notes.join(" · ")}</small></figcaption>`;
  return `<li><figure>${preview}${caption}</figure></li>`;
}

function failure({ input, error }: InputResult): string {
  return `<li><b>${text(input)}</b><small>${text(error!.code)}</small><p>${text(error!.message)}</p></li>`;
}

function section(id: string, title: string, items: string[]): string {
  return items.length > 0 ? `<section id="${id}"><h2>${title}</h2><ul>\n${items.join("\n")}\n</ul></section>` : "";
}

/** Links are relative, so the page may be moved or served together with the outputs. */
export async function writeReport(path: string, results: InputResult[]): Promise<void> {
  const folder = realPath(dirname(path));
  const [done, failed] = [results.filter(({ error }) => !error), results.filter(({ error }) => error)];
  const page = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Contact sheet</title>
<style>${style}</style>
<header><h1>Contact sheet</h1><p>${done.length} of ${results.length} rendered, ${failed.length} failed</p></header>
${section("failed", "Failed", failed.map(failure))}
${section("rendered", "Rendered", done.map((result, index) => card(result, folder, index < MOST_PRELOADED)))}
</html>
`;
  await writeWhole(path, (draft) => Deno.writeTextFile(draft, page))
    .catch((error) => Promise.reject(writeFailure(path, error)));
}
