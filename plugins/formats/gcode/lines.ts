// The syntax of G-code: on each line a command, words of a letter and a number, and a comment.
import { decodeText } from "../../../plugin.ts";

const [LF, CR, SPACE, SEMICOLON, STAR, OPEN, CLOSE, PLUS, MINUS, POINT, COMMA, ZERO, NINE, LETTER_A, LETTER_Z] =
  new TextEncoder().encode("\n\r ;*()+-.,09AZ");
const LOWER_CASE = 0x20;
const LAST_ASCII = 0x7e;
const LONGEST_COMMENT = 1 << 16;
const decoder = new TextDecoder();

/** A letter's place in the alphabet, by which words are looked up. */
export const letter = (name: string): number => name.charCodeAt(0) - LETTER_A;

const LINE_NUMBER = letter("N");
const G = letter("G");

/** Reads line after line straight from bytes, since a large file would not fit in a string. */
export class Lines {
  /** Counted from 1. */
  number = 0;
  /** The letter of the line's command, or -1 if it has none or calls a macro by name. */
  command = -1;
  /** The command's number. */
  code = 0;
  /** Without its semicolon. */
  comment = "";
  /** Whether the line has something that is no word, such as a slicer's unfilled `{placeholder}`. */
  isGarbled = false;
  readonly #bytes: Uint8Array;
  readonly #values = new Float64Array(26);
  /** A bit for each letter that the line has. */
  #letters = 0;
  #offset = 0;

  constructor(bytes: Uint8Array) {
    const isUtf16 = /^(fffe|feff)$/.test(bytes.subarray(0, 2).toHex());
    this.#bytes = isUtf16 ? new TextEncoder().encode(decodeText(bytes)) : bytes;
  }

  /** Whether the line has a letter, with a number or without. */
  has(letter: number): boolean {
    return (this.#letters >> letter & 1) === 1;
  }

  /** The number after a letter, or NaN. */
  value(letter: number): number {
    return this.has(letter) ? this.#values[letter] : NaN;
  }

  /** Moves to the next line, if there is one. */
  next(): boolean {
    const bytes = this.#bytes;
    if (this.#offset >= bytes.length) return false;
    this.number++;
    this.command = -1;
    this.comment = "";
    this.isGarbled = false;
    this.#letters = 0;
    this.#readWords();
    this.#skipTo(SEMICOLON);
    if (bytes[this.#offset] === SEMICOLON) {
      const start = this.#offset + 1;
      this.#skipTo(LF);
      this.comment = decoder.decode(bytes.subarray(start, Math.min(this.#offset, start + LONGEST_COMMENT))).trim();
    }
    if (bytes[this.#offset++] === CR && bytes[this.#offset] === LF) this.#offset++;
    return true;
  }

  /** Stops at a byte, or at the end of the line. */
  #skipTo(wanted: number): void {
    const bytes = this.#bytes;
    let at = this.#offset;
    while (at < bytes.length && bytes[at] !== wanted && bytes[at] !== LF && bytes[at] !== CR) at++;
    this.#offset = at;
  }

  #readWords(): void {
    const bytes = this.#bytes;
    while (this.#offset < bytes.length) {
      const byte = bytes[this.#offset];
      if (byte === LF || byte === CR || byte === SEMICOLON || byte === STAR) return;
      this.#offset++;
      if (byte <= SPACE || byte > LAST_ASCII) continue;
      if (byte === OPEN) {
        this.#skipTo(CLOSE);
        if (bytes[this.#offset] === CLOSE) this.#offset++;
        continue;
      }
      const upper = byte & ~LOWER_CASE;
      if (upper < LETTER_A || upper > LETTER_Z) {
        this.isGarbled = true;
        return;
      }
      if (!this.#takeWord(upper - LETTER_A, this.#readNumber())) return;
    }
  }

  /** Gives whether more words may follow. Only G commands have any that matter, and others may have free text. */
  #takeWord(letter: number, value: number): boolean {
    if (this.command >= 0) {
      this.#letters |= 1 << letter;
      this.#values[letter] = value;
      return this.command === G;
    }
    if (Number.isNaN(value)) return false;
    if (letter === LINE_NUMBER) return true;
    this.command = letter;
    this.code = value;
    return true;
  }

  /** There are no exponents, since E is a word. Programs that follow their locale write a decimal comma. */
  #readNumber(): number {
    const bytes = this.#bytes;
    let at = this.#offset;
    while (bytes[at] === SPACE) at++;
    const sign = bytes[at] === MINUS ? -1 : 1;
    if (bytes[at] === MINUS || bytes[at] === PLUS) at++;
    let mantissa = 0;
    let divisor = 1;
    let digits = 0;
    let inFraction = false;
    for (;; at++) {
      const byte = bytes[at];
      if (byte >= ZERO && byte <= NINE) {
        mantissa = 10 * mantissa + (byte - ZERO);
        if (inFraction) divisor *= 10;
        digits++;
      } else if (!inFraction && (byte === POINT || byte === COMMA)) inFraction = true;
      else break;
    }
    this.#offset = at;
    return digits > 0 ? sign * mantissa / divisor : NaN;
  }
}
