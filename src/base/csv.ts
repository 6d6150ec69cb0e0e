import { decodeText } from "./decode.ts";
import { invalid } from "./errors.ts";

/** One row of a table. */
export interface TableRow {
  /** Its number as a spreadsheet shows it, from 1. */
  number: number;
  /** Without the spaces around them. */
  cells: string[];
}

const DELIMITERS = [",", ";", "\t", "|"];
/** Excel's way of stating the delimiter. */
const STATED_DELIMITER = /^"?sep=(.)"?\r?\n/i;

const filled = (cells: string[]): number => cells.filter(Boolean).length;

/**
 * Reads a CSV file as spreadsheets save it, with commas, semicolons or tabs. It leaves out empty rows, and any title
 * above the header, which is the first row to fill as many cells as most do.
 */
export async function readTable(bytes: Uint8Array): Promise<{ header: string[]; rows: TableRow[] }> {
  const { default: papa } = await import("papaparse");
  const whole = decodeText(bytes).replace(/\r\n?/g, "\n");
  const damaged = whole.split("\n").findIndex((line) => /[\ufffd\0]/.test(line));
  if (damaged >= 0) invalid(`line ${damaged + 1} is not UTF-8. Save it as "CSV UTF-8".`);
  const stated = whole.match(STATED_DELIMITER)?.[1];
  const text = whole.replace(STATED_DELIMITER, "");

  const readings = (stated ? [stated] : DELIMITERS).map((delimiter) => {
    const { data, errors } = papa.parse(text, { delimiter, newline: "\n" });
    const rows = (data as string[][]).map((cells, at): TableRow => (
      { number: at + 1, cells: cells.map((cell) => cell.trim()) }
    )).filter(({ cells }) => filled(cells) > 0);
    const counts = rows.map(({ cells }) => filled(cells)).sort((a, b) => a - b);
    const usual = Math.max(counts[counts.length >> 1], Math.min(2, counts.at(-1)!));
    const [header, ...body] = rows.slice(rows.findIndex(({ cells }) => filled(cells) >= usual));
    const even = body.filter(({ cells }) => cells.length === header.cells.length).length;
    return { header, body, errors, score: header?.cells.length > 1 ? 1 + even + header.cells.length / 1e6 : 0 };
  });
  // Decimal commas can divide rows evenly too, but not as they do the header.
  const { header, body, errors: [error] } = readings.reduce((best, each) => each.score > best.score ? each : best);
  if (error) invalid(`row ${error.row + 1} has a quotation mark that is not closed`);
  if (!header) invalid("it has no rows");
  const long = body.find(({ cells }) => cells.slice(header.cells.length).some(Boolean));
  if (long) {
    invalid(`row ${long.number} has more cells than the header. Put a value that holds the delimiter in quotes.`);
  }
  return { header: header.cells, rows: body };
}
