// The text of attributes, as numbers and colours.
import { invalid, type Rgba, srgbToLinear } from "../../../plugin.ts";
import { excerpt, NO_INDEX } from "../mesh_tools/mod.ts";

const LARGEST = 1e30;

/** Programs that run under some languages write a decimal comma. */
export function numberOf(text: string | undefined, what: string): number {
  const plain = Number(text || NaN);
  const value = Number.isNaN(plain) ? Number(text?.replace(",", ".") || NaN) : plain;
  if (Math.abs(value) < LARGEST) return value;
  invalid(
    text === undefined ? `${what} is missing` : `${what} is ${excerpt(text)}, which is not a usable number`,
  );
}

export function indexOf(text: string | undefined, what: string): number {
  const value = numberOf(text, what);
  return value === value >>> 0 && value !== NO_INDEX ? value : invalid(`${what} is ${value}, which is not an index`);
}

export const wordsOf = (text = ""): string[] => text.match(/\S+/g) ?? [];

export function colorOf(text = ""): Rgba {
  const digits = /^#?((?:[\da-f]{2}){3,4})$/i.exec(text.trim())?.[1] ??
    invalid(`${excerpt(text)} is not a colour`);
  const [red, green, blue, alpha = 255] = Uint8Array.fromHex(digits);
  return [srgbToLinear(red / 255), srgbToLinear(green / 255), srgbToLinear(blue / 255), alpha / 255];
}
