import { Buffer } from "node:buffer";
import { invalid } from "../../../plugin.ts";
import { type Budget, NumberList } from "../mesh_tools/mod.ts";
import { BYTES_PER, decodeText, DEEPEST, type FbxRecord, type Value } from "./records.ts";

const [NEWLINE, RETURN, SPACE, QUOTE, STAR, COMMA, COLON, COMMENT, OPEN, CLOSE] = Buffer.from('\n\r "*,:;{}');
const ENDS_WORD = new Uint8Array(256).fill(1, 0, SPACE + 1);
for (const byte of [QUOTE, COMMA, COLON, COMMENT, OPEN, CLOSE]) ENDS_WORD[byte] = 1;
/** Longer than any name or number. */
const LONGEST_WORD = 1024;
const ESCAPES: Record<string, string> = { "&quot;": '"', "&cr;": "\r", "&lf;": "\n" };

function valueOf(word: string): Value {
  const number = Number(word);
  if (Number.isNaN(number)) return /#|^-?nan|^-?inf/i.test(word) ? NaN : word;
  return Number.isSafeInteger(number) || !/^-?\d+$/.test(word) ? number : BigInt(word);
}

class Reader {
  #at = 0;

  constructor(readonly bytes: Buffer, readonly budget: Budget) {}

  records(depth: number): FbxRecord[] {
    if (depth > DEEPEST) invalid(`its records nest more than ${DEEPEST} deep`);
    const records: FbxRecord[] = [];
    for (let next = this.#peek(); next !== (depth > 0 ? CLOSE : undefined); next = this.#peek()) {
      if (next === undefined) invalid("it is cut short");
      const name = this.#word();
      if (this.bytes[this.#at++] !== COLON) this.#fail();
      this.budget.reserve(BYTES_PER.record);
      const values = this.#peek() === STAR ? [this.#array()] : this.#values();
      const isParent = this.#peek() === OPEN;
      if (isParent) this.#at++;
      records.push({ name, values, children: isParent ? this.records(depth + 1) : [] });
    }
    this.#at++;
    return records;
  }

  #fail(): never {
    const line = this.bytes.subarray(0, this.#at - 1).reduce((count, byte) => count + Number(byte === NEWLINE), 1);
    return invalid(`line ${line} is not FBX`);
  }

  /** The next byte that is not space, a comma or a comment. */
  #peek(): number | undefined {
    const { bytes } = this;
    for (let inComment = false; this.#at < bytes.length; this.#at++) {
      const byte = bytes[this.#at];
      if (byte === COMMENT || byte === NEWLINE || byte === RETURN) inComment = byte === COMMENT;
      else if (!inComment && byte > SPACE && byte !== COMMA) return byte;
    }
  }

  #word(): string {
    let word = "";
    while (ENDS_WORD[this.bytes[this.#at]] === 0) {
      word += String.fromCharCode(this.bytes[this.#at++]);
      if (word.length > LONGEST_WORD) this.#fail();
    }
    return word;
  }

  /** Up to a brace or the next name. */
  #values(): Value[] {
    const values: Value[] = [];
    for (let next = this.#peek(); next !== undefined && next !== OPEN && next !== CLOSE; next = this.#peek()) {
      const start = this.#at;
      const value = next === QUOTE ? this.#string() : valueOf(this.#word());
      if (this.bytes[this.#at] === COLON) {
        this.#at = start;
        break;
      }
      this.budget.reserve(BYTES_PER.value);
      values.push(value);
    }
    return values;
  }

  #string(): string {
    const start = this.#at + 1;
    const end = this.bytes.indexOf(QUOTE, this.#at + 1);
    if (end < 0) invalid("it is cut short");
    this.#at = end + 1;
    return decodeText(this.bytes.subarray(start, end)).replace(/&(quot|cr|lf);/g, (escape) => ESCAPES[escape]);
  }

  /** `*3 { a: 1,2,3 }`, whose count is not trusted. */
  #array(): Value {
    this.#word();
    if (this.#peek() !== OPEN) this.#fail();
    this.#at++;
    const numbers = new NumberList(Float64Array, this.budget);
    for (let next = this.#peek(); next !== CLOSE; next = this.#peek()) {
      if (next === undefined) invalid("it is cut short");
      const word = this.#word();
      if (this.bytes[this.#at] === COLON) this.#at++;
      else if (word) numbers.push(Number(word));
      else this.#fail();
    }
    this.#at++;
    // Its reader copies it, and many may share it.
    return () => {
      this.budget.reserve(numbers.view().byteLength);
      return numbers.view();
    };
  }
}

export function readText(file: Uint8Array, budget: Budget): FbxRecord {
  const saved = Buffer.from(file.buffer, file.byteOffset, file.length);
  const mark = saved.toString("hex", 0, 3);
  const bytes = mark.startsWith("fffe")
    ? Buffer.from(saved.toString("utf16le", 2))
    : saved.subarray(mark === "efbbbf" ? 3 : 0);
  const start = bytes.toString("latin1", 0, 4096);
  if (!/FBX|^\s*(Objects|Model):/m.test(start)) invalid("it is not an FBX file");
  const [, major = 7, minor = 4] = start.match(/^; FBX (\d)\.(\d)/) ?? [];
  const version = 1000 * Number(major) + 100 * Number(minor);
  return { name: "", values: [version], children: new Reader(bytes, budget).records(0) };
}
