// The words, strings and numbers of a text layer. Line ends count as spaces, since no statement needs them.
import { invalid, quote } from "../../../../plugin.ts";
import { type ArrayType, type Budget, NumberList } from "../../mesh_tools/mod.ts";

const WORD = /[\p{L}\p{N}\p{M}_]+(?::+[\p{L}\p{M}_][\p{L}\p{N}\p{M}_]*|:\d[\p{L}\p{N}_]*)*/uy;
const NUMBER = /[-+]?(?:(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?|inf(?:inity)?\b|nan\b)|true\b|false\b/iy;
const LINE_END = /[\r\n]|$/g;
const NAMED_NUMBERS: Record<string, number> = { true: 1, false: 0, inf: Infinity, "-inf": -Infinity };
const ESCAPES: Record<string, string> = { n: "\n", r: "\r", t: "\t" };
const SPACE = 32;

export class Tokens {
  readonly #text: string;
  #at = 0;

  constructor(text: string) {
    this.#text = text;
  }

  fail(expected: string): never {
    const found = this.#text.slice(this.#at, this.#at + 20).split(/[\r\n]/)[0];
    let line = 1;
    for (const _ of this.#text.slice(0, this.#at).matchAll(/\r\n?|\n/g)) line++;
    return invalid(`line ${line}: expected ${expected}, but ${found ? `found ${quote(found)}` : "the file ends"}`);
  }

  /** The first character of the next token, which is empty at the end. */
  peek(): string {
    const text = this.#text;
    for (;;) {
      while (text.charCodeAt(this.#at) <= SPACE) this.#at++;
      const first = text.charAt(this.#at);
      if (first !== "#" && first !== "/") return first;
      if (first === "#" || text[this.#at + 1] === "/") {
        LINE_END.lastIndex = this.#at;
        this.#at = LINE_END.exec(text)!.index;
      } else if (text[this.#at + 1] === "*") this.#between("/*", "*/");
      else return first;
    }
  }

  /** Passes over a punctuation mark, if it comes next. */
  take(mark: string): boolean {
    const found = this.peek() === mark;
    if (found) this.#at++;
    return found;
  }

  expect(mark: string): void {
    if (!this.take(mark)) this.fail(quote(mark));
  }

  /** Passes over a word, if it comes next. */
  takeWord(word: string): boolean {
    this.peek();
    if (!this.#text.startsWith(word, this.#at)) return false;
    const start = this.#at;
    if (this.word() === word) return true;
    this.#at = start;
    return false;
  }

  word(): string {
    return this.#match(WORD) ?? this.fail("a name");
  }

  takeNumber(): number | undefined {
    const digits = this.#match(NUMBER);
    if (digits === undefined) return undefined;
    const number = Number(digits);
    return Number.isNaN(number) ? NAMED_NUMBERS[digits.toLowerCase()] ?? NaN : number;
  }

  number(): number {
    return this.takeNumber() ?? this.fail("a number");
  }

  /** A number, or all those in some brackets, however they nest. */
  numbers<Items extends Float32Array | Float64Array>(type: ArrayType<Items>, budget: Budget): Items {
    const list = new NumberList(type, budget);
    let depth = 0;
    do {
      const next = this.peek();
      if (next === "(" || next === "[") depth++;
      else if (depth > 0 && (next === ")" || next === "]")) depth--;
      else if (depth === 0 || next !== ",") {
        list.push(this.number());
        // Without this, a decimal comma or a lost bracket would shift every number after it.
        if (depth > 0 && !",)]".includes(this.peek() || "end")) this.fail("a comma");
        continue;
      }
      this.#at++;
    } while (depth > 0);
    return list.view();
  }

  get atString(): boolean {
    return this.peek() === '"' || this.peek() === "'";
  }

  string(): string {
    if (!this.atString) this.fail("text in quotes");
    const mark = this.#fence(this.peek());
    return this.#between(mark, mark, "\\").replace(/\\(.)/gs, (_, letter) => ESCAPES[letter] ?? letter);
  }

  asset(): string {
    const mark = this.#fence("@");
    return this.#between(mark, mark, mark.length > 1 ? "\\@@" : undefined).replaceAll("\\@@@", "@@@");
  }

  path(): string {
    if (this.peek() !== "<") this.fail("a path in angle brackets");
    return this.#between("<", ">");
  }

  /** Passes over the rest of a block in braces, whatever it holds. */
  skipBlock(): void {
    for (let depth = 1; depth > 0;) {
      const next = this.peek() || this.fail('"}"');
      if (this.atString) this.string();
      else if (next === "@") this.asset();
      else {
        depth += Number(next === "{") - Number(next === "}");
        this.#at++;
      }
    }
  }

  #fence(mark: string): string {
    return this.#text.startsWith(mark.repeat(3), this.#at) ? mark.repeat(3) : mark;
  }

  /** An `escape` and the character after it close nothing. */
  #between(opening: string, closing: string, escape?: string): string {
    const text = this.#text;
    const start = this.#at + opening.length;
    let end = start;
    while (end < text.length && !text.startsWith(closing, end)) {
      end += escape && text.startsWith(escape, end) ? escape.length + 1 : 1;
    }
    if (end >= text.length) this.fail(`${quote(closing)} to close what begins here`);
    this.#at = end + closing.length;
    return text.slice(start, end);
  }

  #match(pattern: RegExp): string | undefined {
    this.peek();
    const start = pattern.lastIndex = this.#at;
    return pattern.test(this.#text) ? this.#text.slice(start, this.#at = pattern.lastIndex) : undefined;
  }
}
