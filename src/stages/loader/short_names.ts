// 3DS has room for names of twelve letters, so exporters shorten those of its pictures and leave the files as they are.
import { posix } from "node:path";

/** No file's name has a slash, so these keys are like no others. */
const MARK = "8.3/";
const LONGEST = 12;

/** The key that a model's path may stand for. Only 3DS shortens names. */
export function shortKeyOf(path: string, model: string): string | undefined {
  if (!/\.3ds$/i.test(model)) return undefined;
  return MARK + posix.basename(path.toLowerCase().replaceAll("\\", "/")).replace(/~\d\./, "~.");
}

/** The keys of a file's name when it is cut: before its extension, as DOS does with a tilde, or at its end. */
export function shortKeysOf(path: string): string[] {
  const { base, name, ext } = posix.parse(path.toLowerCase());
  const extension = ext === ".jpeg" ? ".jpg" : ext.slice(0, 4);
  const forms = [
    name.slice(0, 8) + extension,
    name.slice(0, 8) + ext.slice(0, 4),
    `${name.replace(/[ .]/g, "").slice(0, 6)}~${ext.slice(0, 4)}`,
    base.slice(0, LONGEST),
  ];
  return [...new Set(forms)].filter((form) => form !== base).map((form) => MARK + form);
}
