const PLACEHOLDERS = ["name", "ext", "frame", "view", "pass", "angle", "variant", "size"] as const;
export type Placeholder = (typeof PLACEHOLDERS)[number];

/** What placeholders stand for. One that has no value stays as it is written. */
export type Fillings = Partial<Record<Placeholder, string | number>>;

type Piece = string | { placeholder: Placeholder };

/** Stands for an opening brace that begins no placeholder. */
const LITERAL_BRACE = "{{}";
const TOKEN = new RegExp(`\\{(${PLACEHOLDERS.join("|")}|\\{)\\}`);
/** A placeholder in any case, or in the plural. */
const LOOKALIKE = `(${PLACEHOLDERS.join("|")})e?s?\\}`;
const FRAME_DIGITS = 4;

/** A path with `{name}`, `{ext}`, `{frame}` or `{pass}` in it. */
export class PathTemplate {
  readonly #pieces: Piece[];

  constructor(readonly text: string) {
    this.#pieces = text.split(TOKEN).map((piece, index) =>
      index % 2 === 0 || piece === "{" ? piece : { placeholder: piece as Placeholder }
    );
  }

  /** A path as it must be written for nothing in it to be filled in. */
  static escape(path: string): string {
    return path.replace(new RegExp(`\\{(?=${LOOKALIKE}|\\{\\})`, "gi"), LITERAL_BRACE);
  }

  /** Whether it has any of these placeholders, or any at all. */
  has(...wanted: Placeholder[]): boolean {
    return this.#pieces.some((piece) => typeof piece === "object" && orAll(wanted).includes(piece.placeholder));
  }

  /** Whether each frame has a name of its own. */
  get numbered(): boolean {
    return this.has("frame", "view");
  }

  /** What was probably meant as a placeholder and is not one, with its right spelling. */
  get misspelling(): { written: string; meant: string } | undefined {
    return [...this.text.matchAll(new RegExp(`\\{${LOOKALIKE}`, "gi"))]
      .map(([written, word]) => ({ written, meant: `{${word.toLowerCase()}}` }))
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
  with(values: Partial<Record<Placeholder, string>>): PathTemplate {
    const pieces = this.#pieces.map((piece) => {
      const text = typeof piece === "string" ? piece : values[piece.placeholder];
      return typeof text === "string"
        ? text.replaceAll("{", LITERAL_BRACE)
        : `{${(piece as { placeholder: string }).placeholder}}`;
    });
    return new PathTemplate(pieces.join(""));
  }

  /** Matches what it gives for any frame, and captures the number. */
  framePattern(values: Fillings): RegExp {
    return new RegExp(`^${this.fill({ ...values, frame: "\0" }).split("\0").map(RegExp.escape).join("(\\d+)")}$`);
  }

  /** The deepest folder that stays the same while these placeholders, or all, vary; and what lies below it. */
  split(...varying: Placeholder[]): { folder: PathTemplate; below: PathTemplate } {
    const places = orAll(varying).map((placeholder) => this.text.indexOf(`{${placeholder}}`)).filter((at) => at >= 0);
    const end = this.text.lastIndexOf("/", Math.min(...places)) + 1;
    return { folder: new PathTemplate(this.text.slice(0, end) || "./"), below: new PathTemplate(this.text.slice(end)) };
  }
}

const orAll = (some: Placeholder[]): readonly Placeholder[] => some.length > 0 ? some : PLACEHOLDERS;
