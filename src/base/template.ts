import { withSlashes } from "./files.ts";

/** Those that every path may have. A job's options add others. */
const PLACEHOLDERS = ["name", "ext", "frame", "pass", "variant", "size"];

/** What placeholders stand for. One that has no value stays as it is written. */
export type Fillings = Partial<Record<string, string | number>>;

type Piece = string | { placeholder: string };

/** Stands for an opening brace that begins no placeholder. */
const LITERAL_BRACE = "{{}";
const FRAME_DIGITS = 4;

/** A path with `{name}`, `{frame}` and the like in it. */
export class PathTemplate {
  readonly #pieces: Piece[];

  readonly #known: readonly string[];

  /** `added` are further placeholders. Braces around any other word are part of the path. */
  constructor(readonly text: string, added: readonly string[] = []) {
    this.#known = [...new Set([...PLACEHOLDERS, ...added])];
    this.#pieces = text.split(new RegExp(`\\{(${this.#known.join("|")}|\\{)\\}`)).map((piece, index) =>
      index % 2 === 0 || piece === "{" ? piece : { placeholder: piece }
    );
  }

  /** A path as it must be written for nothing in it to be filled in. */
  static escape(path: string): string {
    return path.replace(/\{(?=[a-z]\w*\}|\{\})/gi, LITERAL_BRACE);
  }

  /** Whether it has any placeholder. */
  get varies(): boolean {
    return this.#pieces.some((piece) => typeof piece === "object");
  }

  /** Whether it has any of these placeholders. */
  has(...wanted: string[]): boolean {
    return this.#pieces.some((piece) => typeof piece === "object" && wanted.includes(piece.placeholder));
  }

  /** What was probably meant as a placeholder and is not one, with its right spelling. */
  get misspelling(): { written: string; meant: string } | undefined {
    const spelt = (word: string): string => this.#known.find((known) => known.toLowerCase() === word.toLowerCase())!;
    // A placeholder in any case, or in the plural.
    return [...this.text.matchAll(new RegExp(`\\{(${this.#known.join("|")})e?s?\\}`, "gi"))]
      .map(([written, word]) => ({ written, meant: `{${spelt(word)}}` }))
      .find(({ written, meant }) => written !== meant);
  }

  fill(values: Fillings): string {
    return this.#pieces.map((piece) => {
      if (typeof piece === "string") return piece;
      const value = values[piece.placeholder] ?? `{${piece.placeholder}}`;
      return typeof value === "number" ? String(value).padStart(FRAME_DIGITS, "0") : value;
    }).join("");
  }

  /** The template that is left once some placeholders are filled in. */
  with(values: Partial<Record<string, string>>): PathTemplate {
    const pieces = this.#pieces.map((piece) => {
      const text = typeof piece === "string" ? piece : values[piece.placeholder];
      return typeof text === "string"
        ? text.replaceAll("{", LITERAL_BRACE)
        : `{${(piece as { placeholder: string }).placeholder}}`;
    });
    return new PathTemplate(pieces.join(""), this.#known);
  }

  /** Matches what it gives for any frame, and captures the number. */
  framePattern(values: Fillings): RegExp {
    return new RegExp(`^${this.fill({ ...values, frame: "\0" }).split("\0").map(RegExp.escape).join("(\\d+)")}$`);
  }

  /** The deepest folder that stays the same while these placeholders, or all, vary; and what lies below it. */
  split(...varying: string[]): { folder: PathTemplate; below: PathTemplate } {
    const names = varying.length > 0 ? varying : this.#known;
    const places = names.map((placeholder) => this.text.indexOf(`{${placeholder}}`)).filter((at) => at >= 0);
    const end = withSlashes(this.text).lastIndexOf("/", Math.min(...places)) + 1;
    return {
      folder: new PathTemplate(this.text.slice(0, end) || "./", this.#known),
      below: new PathTemplate(this.text.slice(end), this.#known),
    };
  }
}
