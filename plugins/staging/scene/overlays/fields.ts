// Fills in {name}, {variant} and the columns of a table. What is filled in is never read again.
import { readFile } from "node:fs/promises";
import { posix } from "node:path";
import {
  about,
  BacklotError,
  invalid,
  Model,
  quote,
  readTable,
  type Shot,
  suggest,
  type TableRow,
} from "../../../../plugin.ts";

export interface FieldTable {
  name: string;
  /** As `plain` gives them. */
  columns: string[];
  rows: TableRow[];
}

/** `{{}` stands for an opening brace, as in an output's name. */
const PLACEHOLDER = /\{(\{|[^{}\n]+)\}/g;

const plain = (text: string): string => text.normalize().toLowerCase().replace(/[\s_-]+/g, " ").trim();

export async function readFields(file: unknown): Promise<FieldTable> {
  const { name, bytes } = typeof file === "string"
    ? { name: posix.basename(file), bytes: await readFile(file).catch(() => undefined) }
    : file as { name: string; bytes: Uint8Array };
  if (!bytes) throw new BacklotError("NOT_FOUND", `there is no file ${quote(file)}`);
  try {
    const { header, rows } = await readTable(bytes);
    return { name, columns: header.map(plain), rows };
  } catch (error) {
    throw about(quote(name), error, "INVALID_INPUT");
  }
}

/** By the input's path below its folder, or else by its file's name, with or without the extension. */
function rowFor({ name, model }: Shot, { name: table, columns, rows }: FieldTable): TableRow {
  const extension = posix.extname(model.name);
  const keys = [name + extension, name, posix.basename(name) + extension, posix.basename(name)];
  const keyColumns = [columns.indexOf("file"), 0, columns.indexOf("name")].filter((column) => column >= 0);
  for (const column of keyColumns) {
    for (const isSame of [(a: string, b: string) => a === b, (a: string, b: string) => plain(a) === plain(b)]) {
      for (const key of keys) {
        const [row, ...others] = rows.filter(({ cells }) => isSame((cells[column] ?? "").replaceAll("\\", "/"), key));
        const rival = others.find(({ cells }) => String(cells) !== String(row.cells));
        if (rival) invalid(`${quote(table)}: rows ${row.number} and ${rival.number} are both for ${quote(key)}`);
        if (row) return row;
      }
    }
  }
  const hint = suggest(posix.basename(name), rows.map(({ cells }) => cells[keyColumns[0]] ?? ""));
  return invalid(`${quote(table)} has no row for ${quote(name)}, in its first column or one headed "file". ${hint}`);
}

function valueOf(shot: Shot, word: string, table: FieldTable | undefined): string | undefined {
  const column = table?.columns.indexOf(plain(word)) ?? -1;
  if (column >= 0) {
    if (table!.columns.lastIndexOf(plain(word)) > column) {
      invalid(`${quote(table!.name)} has two columns ${quote(word)}`);
    }
    return rowFor(shot, table!).cells[column] ?? "";
  }
  if (word === "name") return posix.basename(shot.name);
  return undefined;
}

/** Gives the text for the present pose, in which the variant may be another. */
export function fillerFor(shot: Shot, text: string, table: FieldTable | undefined): () => string {
  const values = new Map<string, string | undefined>([["{", "{"]]);
  for (const [written, word] of text.matchAll(PLACEHOLDER)) {
    if (word === "variant" || values.has(word)) continue;
    values.set(word, valueOf(shot, word, table));
    if (values.get(word) !== undefined || !/^\p{L}[\p{L}\d_]+$/u.test(word)) continue;
    const hint = table
      ? suggest(plain(word), ["name", "variant", ...table.columns])
      : "`fields` gives a table of them.";
    shot.warn(`${quote(written)} is no field, so it is written as it is. ${hint}`);
  }
  const models = text.includes("{variant}") ? shot.model.walk().filter((node) => node instanceof Model).toArray() : [];
  return () => {
    values.set("variant", models.find(({ variant }) => variant)?.variant ?? "");
    return text.replace(PLACEHOLDER, (written, word) => values.get(word) ?? written);
  };
}
