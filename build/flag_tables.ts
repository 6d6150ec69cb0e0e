// The manual's tables of flags, from the same declarations as `--help`.
import { Command } from "commander";
import { addFlags, addReporting } from "../src/cli/flags.ts";
import { catalogOf } from "../src/job/catalog.ts";

const TABLES = /(?<=<!-- flags -->\n)[^]*(?=<!-- end of flags -->)/;

const cell = (text: string): string => text.replaceAll("|", "\\|");

/** Laid out as `deno fmt` would. */
function table(rows: string[][]): string {
  const widths = [0, 1].map((column) => Math.max(...rows.map((row) => row[column].length)));
  const line = (cells: string[]): string =>
    `| ${cells.map((text, column) => text.padEnd(widths[column])).join(" | ")} |\n`;
  return [rows[0], widths.map((width) => "-".repeat(width)), ...rows.slice(1)].map(line).join("");
}

/** A page with the tables between its two marks made anew. */
export async function withFlagTables(page: string): Promise<string> {
  const command = addReporting(addFlags(new Command(), (await catalogOf()).options), "stats", "json", "quiet");
  const groups = Map.groupBy(
    command.options.filter(({ hidden }) => !hidden),
    ({ helpGroupHeading }) => helpGroupHeading,
  );
  const tables = [...groups].map(([heading = "", options]) =>
    table([
      [heading.replace(/:$/, ""), "What it does"],
      ...options.map(({ flags, description }) => [
        `\`${cell(flags)}\``,
        cell(description.replace(/^./, (letter) => letter.toUpperCase())),
      ]),
    ])
  );
  return page.replace(TABLES, () => `\n${tables.join("\n")}\n`);
}
