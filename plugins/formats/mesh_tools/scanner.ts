import { BacklotError, quote } from "../../../plugin.ts";

const [LF, CR, SPACE, HASH, PLUS, COMMA, MINUS, POINT, ZERO, NINE, BACKSLASH, LETTER_E] = new TextEncoder().encode(
  "\n\r #+,-.09\\e",
);
const LOWER_CASE = 0x20;
const BYTE_ORDER_MARK = "efbbbf";
/** Its bytes in UTF-8, as `keyword` gives them. */
const NO_BREAK_SPACE = "\xc2\xa0".toLowerCase();
const POWERS_OF_TEN = Array.from({ length: 23 }, (_, power) => Number(`1e${power}`));
/** How C libraries print what is not finite, Microsoft's included. */
const NOT_FINITE = /^[+-]?(nan(\(\w*\))?|inf(inity)?|1\.#\w+)$/i;
const LARGEST_COORDINATE = 1e37;
const LONGEST_KEYWORD = 32;
const LONGEST_SHOWN = 40;
const decoder = new TextDecoder();

/** Whether a number is finite, and stays so in single precision when it is moved. */
export const isCoordinate = (value: number): boolean => Math.abs(value) < LARGEST_COORDINATE;

/** Quotes the start of something found in a file. */
export const excerpt = (text: string): string =>
  quote(text.length > LONGEST_SHOWN ? `${text.slice(0, LONGEST_SHOWN)}...` : text);

/** Reads lines of words and numbers straight from bytes, since a large file would not fit in a string. */
export class Scanner {
  /** The next byte to read. */
  offset: number;
  /** The number of the line that `offset` is in. */
  line = 1;
  readonly #bytes: Uint8Array;

  /** Starts at the first byte of some text, which is UTF-8 unless it begins with UTF-16's mark. */
  constructor(bytes: Uint8Array) {
    const wide = { fffe: "utf-16le", feff: "utf-16be" }[bytes.subarray(0, 2).toHex()];
    if (wide) bytes = new TextEncoder().encode(new TextDecoder(wide).decode(bytes));
    this.#bytes = bytes;
    this.offset = bytes.subarray(0, 3).toHex() === BYTE_ORDER_MARK ? 3 : 0;
  }

  /** Whether every byte has been read. */
  get ended(): boolean {
    return this.offset >= this.#bytes.length;
  }

  /** Refuses the file, naming the line. */
  fail(problem: string, line = this.line): never {
    throw new BacklotError("INVALID_INPUT", `line ${line}: ${problem}`);
  }

  /** Moves to the line's next word, if it has one. A backslash continues a line, and `#` starts a comment. */
  hasWord(): boolean {
    this.#skipBlanks();
    return !this.#atLineEnd() && this.#bytes[this.offset] !== HASH;
  }

  /** Moves to the next word on any line, if the file has one. */
  findWord(): boolean {
    while (!this.hasWord()) {
      if (this.ended) return false;
      this.skipLine();
    }
    return true;
  }

  /** Moves to the start of the next line. */
  skipLine(): void {
    while (!this.#atLineEnd()) this.offset++;
    if (this.ended) return;
    if (this.#bytes[this.offset++] === CR && this.#bytes[this.offset] === LF) this.offset++;
    this.line++;
  }

  /** The line's next word in lower case, or nothing at its end. */
  keyword(): string {
    if (!this.hasWord()) return "";
    let word = "";
    for (let byte; (byte = this.#bytes[this.offset]) > SPACE; this.offset++) {
      if (word.length < LONGEST_KEYWORD) word += String.fromCharCode(byte);
    }
    return word.toLowerCase();
  }

  /** Like `keyword`, for formats that pass over a line whose first word they do not know. */
  statement(): string {
    const word = this.keyword();
    // As text that was copied from a web page has. The line would be lost in silence.
    if (word.indexOf(NO_BREAK_SPACE) > 0) this.fail("it has a no-break space. Replace those with plain spaces.");
    return word;
  }

  /** The rest of the line. Names may hold spaces and `#`, so it has no comment. */
  rest(): string {
    let text = "";
    for (this.#skipBlanks(); !this.#atLineEnd(); this.#skipBlanks()) {
      const start = this.offset;
      while (!this.#atLineEnd() && !this.#atContinuation()) this.offset++;
      text += `${decoder.decode(this.#bytes.subarray(start, this.offset)).trim()} `;
    }
    return text.trim();
  }

  /** Steps over the next byte if it is this one. */
  take(byte: number): boolean {
    if (this.#bytes[this.offset] !== byte) return false;
    this.offset++;
    return true;
  }

  /** The whole number that starts at the next byte, if one does. */
  integer(): number | undefined {
    const sign = this.#sign();
    const start = this.offset;
    let value = 0;
    for (let byte; (byte = this.#bytes[this.offset]) >= ZERO && byte <= NINE; this.offset++) {
      value = 10 * value + (byte - ZERO);
    }
    return this.offset > start ? sign * value : undefined;
  }

  /** The line's next number. Exporters that follow their locale write a decimal comma. */
  number(): number {
    if (!this.hasWord()) this.fail(`the ${this.ended ? "file" : "line"} ends before a number`);
    const start = this.offset;
    const sign = this.#sign();
    let mantissa = 0;
    let exponent = 0;
    let digits = 0;
    let inFraction = false;
    for (;; this.offset++) {
      const byte = this.#bytes[this.offset];
      if (byte >= ZERO && byte <= NINE) {
        digits++;
        if (mantissa < 1e18) mantissa = 10 * mantissa + (byte - ZERO);
        else exponent++;
        if (inFraction) exponent--;
      } else if (!inFraction && (byte === POINT || (byte === COMMA && digits > 0))) inFraction = true;
      else break;
    }
    if ((this.#bytes[this.offset] | LOWER_CASE) === LETTER_E) {
      this.offset++;
      exponent += this.integer() ?? NaN;
    }
    if (digits === 0 || Number.isNaN(exponent) || !this.atWordEnd()) {
      if (!NOT_FINITE.test(this.#wordAt(start))) this.failWord(start, "is not a number");
      return NaN;
    }
    const scale = POWERS_OF_TEN[Math.abs(exponent)] ?? 10 ** Math.abs(exponent);
    return sign * (exponent < 0 ? mantissa / scale : mantissa * scale);
  }

  /** The line's next number, which must be finite. */
  coordinate(): number {
    this.hasWord();
    const start = this.offset;
    const value = this.number();
    return isCoordinate(value) ? value : this.failWord(start, "is not a finite number");
  }

  /** Whether the next byte is no part of a word. */
  atWordEnd(): boolean {
    const byte = this.#bytes[this.offset];
    return !(byte > SPACE) || byte === HASH || this.#atContinuation();
  }

  /** Fails with the word that starts at an offset. */
  failWord(start: number, problem: string): never {
    return this.fail(`${excerpt(this.#wordAt(start))} ${problem}`);
  }

  #wordAt(start: number): string {
    for (this.offset = start; this.#bytes[this.offset] > SPACE;) this.offset++;
    return decoder.decode(this.#bytes.subarray(start, Math.min(this.offset, start + 4 * LONGEST_SHOWN)));
  }

  #sign(): number {
    if (this.take(MINUS)) return -1;
    this.take(PLUS);
    return 1;
  }

  #atLineEnd(): boolean {
    const byte = this.#bytes[this.offset];
    return byte === LF || byte === CR || byte === undefined;
  }

  #atContinuation(): boolean {
    if (this.#bytes[this.offset] !== BACKSLASH) return false;
    let next = this.offset + 1;
    while (this.#bytes[next] === SPACE) next++;
    return this.#bytes[next] === LF || this.#bytes[next] === CR;
  }

  #skipBlanks(): void {
    while (!this.#atLineEnd()) {
      if (this.#bytes[this.offset] <= SPACE) this.offset++;
      else if (this.#atContinuation()) this.skipLine();
      else return;
    }
  }
}
