// Opens fonts for HarfBuzz, on the caller's thread. None is ever taken from the system, so machines agree.
import { readFile } from "node:fs/promises";
import * as harfbuzz from "harfbuzzjs";
import { invalid, quote } from "../../../../../plugin.ts";
import type { Attachment } from "../../file/fetch.ts";

const SIGNATURES = ["\0\x01\0\0", "OTTO", "true", "ttcf"];

export interface Typeface {
  name: string;
  face: harfbuzz.Face;
  /** What matches a letter of each script that it has rules for. */
  scripts: RegExp[];
}

function scriptsOf(face: harfbuzz.Face): RegExp[] {
  const tags = [...face.getTableScriptTags("GSUB"), ...face.getTableScriptTags("GPOS")];
  return [...new Set(tags.map(harfbuzz.otTagToScript))].flatMap((script) => {
    try {
      return /^[A-Z][a-z]{3}$/.test(script) ? new RegExp(`^\\p{Script=${script}}`, "u") : [];
    } catch {
      return []; // It is a tag of OpenType's own, as that of mathematics is.
    }
  });
}

async function open({ name, contents }: Attachment): Promise<Typeface> {
  const signature = String.fromCharCode(...contents.subarray(0, 4));
  const damaged = (): never => invalid(`the font ${quote(name)} is damaged`);
  if (signature !== "wOF2" && !SIGNATURES.includes(signature)) invalid(`${quote(name)} is no TTF, OTF or WOFF2 font`);
  const bytes = signature === "wOF2"
    ? await (await import("woff2-encoder/decompress")).default(contents).catch(damaged)
    : contents;
  const face = new harfbuzz.Face(new harfbuzz.Blob(bytes));
  if (face.collectUnicodes().length === 0) damaged();
  return { name, face, scripts: scriptsOf(face) };
}

const opened = new WeakMap<Uint8Array, Promise<Typeface>>();

export const typefaceOf = (font: Attachment): Promise<Typeface> =>
  opened.getOrInsertComputed(font.contents, () => open(font));

let usual: Promise<Typeface> | undefined;

/** Inter, by Rasmus Andersson, under the SIL Open Font License. It has Latin, Greek and Cyrillic, in every weight. */
export function usualTypeface(): Promise<Typeface> {
  return usual ??= (async () => {
    // Where Backlot comes from a registry, the package is not on disk until something imports it.
    await import("inter-ui/package.json", { with: { type: "json" } });
    const contents = await readFile(new URL(import.meta.resolve("inter-ui/variable/InterVariable.woff2")));
    return await open({ name: "Inter", contents });
  })();
}
