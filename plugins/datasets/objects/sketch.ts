// Masks as a report draws them.
import { createReadStream } from "node:fs";
import { createInterface } from "node:readline";
import type { Mark, Size } from "../../../plugin.ts";
import { maskOf } from "./labels/mask.ts";
import { outlinesOf } from "./labels/outlines.ts";

/** The colour in which a report draws an object or a class of some number. */
export const colorOf = (number: number): string => `hsl(${Math.round(number * 137.5) % 360} 95% 55%)`;

/** The records of a JSON file that has one to a line. Only those whose text is wanted are parsed. */
export async function* recordsIn<Parsed>(path: string, isWanted: (line: string) => boolean): AsyncGenerator<Parsed> {
  for await (const line of createInterface(createReadStream(path))) {
    if (isWanted(line)) yield JSON.parse(line.replace(/,$/, ""));
  }
}

/** A mask's mark, from its runs. */
export function maskMark(counts: number[], size: Size, number: number): Mark {
  return { lines: outlinesOf({ counts }, size), color: colorOf(number), isFilled: true };
}

/** The marks of each value but 0 in a PNG of labels. With a `number`, all have its colour. */
export async function masksIn(path: string, number?: number): Promise<Mark[]> {
  const { default: sharp } = await import("sharp");
  const { data, info } = await sharp(path).toColourspace("grey16").raw({ depth: "ushort" }).toBuffer({
    resolveWithObject: true,
  });
  const labels = new Uint16Array(new Uint8Array(data).buffer);
  const whole = { x: 0, y: 0, width: info.width, height: info.height };
  const size = [info.width, info.height] as const;
  return [...new Set(labels)].filter(Boolean)
    .map((label) => maskMark(maskOf(labels, whole, whole, [label, label], size).counts, size, number ?? label));
}

/** Pairs up a list of x, y, x, y and so on. */
export function cornersOf(flat: number[]): number[][] {
  return Array.from({ length: flat.length / 2 }, (_, at) => flat.slice(2 * at, 2 * at + 2));
}
