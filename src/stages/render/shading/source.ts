// Joins GLSL files into one text for the driver, and remembers where each line came from.
import { quote, suggest } from "../../../base/names.ts";
import { codeLines, type Include, parseInclude, splitLines } from "../../../material/glsl.ts";

interface Origin {
  file: string;
  text: string;
  line: number;
}

/** Mesa writes `0:12(5): error: …`, NVIDIA `0(12) : error C1008: …` and AMD `ERROR: 0:12: …`. */
const LOG_LINE = /^(?:ERROR: )?\d+(?::(\d+)(?:\(\d+\))?|\((\d+)\))\s*:\s*(.*)$/;
const MOST_ERRORS = 3;
const VERSION = /^\s*#\s*version\b.*/;

/** The `#version` line that some GLSL asks for. */
export function versionOf(text: string): string | undefined {
  return codeLines(text).map((line) => line.match(VERSION)?.[0]).find(Boolean);
}

interface Line {
  code: string;
  include: Include | undefined;
  origin: Origin;
}

const MOST_KEPT_FILES = 256;
const parsed = new Map<string, Line[]>();

/** Every variant of a shader is made of the same files, so they are parsed once. */
function linesOf(file: string, text: string): Line[] {
  if (parsed.size === MOST_KEPT_FILES) parsed.clear();
  if (parsed.get(text)?.[0].origin.file !== file) parsed.delete(text);
  return parsed.getOrInsertComputed(text, () =>
    codeLines(text).map((code, index) => ({
      code: code.replace(VERSION, ""),
      include: parseInclude(code, file),
      origin: { file, text, line: index + 1 },
    })));
}

export class Source {
  readonly #files: Record<string, string>;
  readonly #libraries: ReadonlyMap<string, string>;
  readonly #lines: string[] = [];
  readonly #origins: (Origin | undefined)[] = [];
  /** What is wrong with each line that includes nothing. */
  readonly #missing = new Map<Origin, () => string>();
  readonly #guards = new Map<string, string>();

  constructor(files: Record<string, string>, libraries: ReadonlyMap<string, string>) {
    this.#files = files;
    this.#libraries = libraries;
  }

  /** Adds lines that were generated. */
  add(...lines: string[]): this {
    for (const line of lines) this.#push(line, undefined);
    return this;
  }

  /** Adds a file, with what it includes. Its `#version` is left out, since that must come first. */
  addFile(file: string, text: string = this.#files[file], enclosing: string[] = []): this {
    linesOf(file, text).forEach(({ code, include, origin }) => {
      if (!include) return this.#push(code, origin);
      const name = "file" in include ? include.file : `<${include.library}>`;
      const included = "file" in include ? this.#files[name] : this.#libraries.get(include.library);
      if (included === undefined) {
        // Only the driver knows whether it lies in a branch that is taken.
        const hint = (): string => "library" in include ? suggest(include.library, this.#libraries.keys()) : "";
        this.#missing.set(origin, () => `there is no ${quote(name)} to include. ${hint()}`);
        return this.#push("#error", origin);
      }
      if (name === file || enclosing.includes(name)) return;
      // A guard, since only the driver knows whether an earlier include lay in a branch that was taken.
      const guard = this.#guards.getOrInsert(name, `BACKLOT_INCLUDED_${this.#guards.size}`);
      this.add(`#ifndef ${guard}`, `#define ${guard}`).addFile(name, included, [...enclosing, file]).add("#endif");
    });
    return this;
  }

  /** Rewrites each match, which may span lines, into one line. The lines after it keep their numbers. */
  replace(pattern: RegExp, replacement: string): void {
    const text = this.#lines.join("\n").replace(pattern, (match) => replacement + match.replace(/[^\n]/g, ""));
    text.split("\n").forEach((line, index) => this.#lines[index] = line);
  }

  /** Adds a line as early as it can stand: after the last `#extension`, and outside any `#if` around that. */
  declare(line: string): void {
    const last = Math.max(0, this.#lines.findLastIndex((code) => /^\s*#\s*extension\b/.test(code)));
    let depth = 0;
    const at = 1 + this.#lines.findIndex((code, index) => {
      depth += Number(/^\s*#\s*if/.test(code)) - Number(/^\s*#\s*endif/.test(code));
      return index >= last && depth === 0;
    });
    this.#lines.splice(at, 0, line);
    this.#origins.splice(at, 0, undefined);
  }

  get text(): string {
    return this.#lines.join("\n") + "\n";
  }

  /** A driver's log, with each error at the user's own file and line. */
  explain(log: string): string {
    const errors = log.split("\n").flatMap((entry) => {
      const [, mesaLine, nvidiaLine, message] = entry.match(LOG_LINE) ?? [];
      if (!message || /^(preprocessor )?warning/.test(message)) return [];
      const origin = this.#origins[Number(mesaLine ?? nvidiaLine) - 1];
      return origin ? describe(origin, this.#missing.get(origin)?.() ?? message) : message;
    });
    return errors.length > 0 ? errors.slice(0, MOST_ERRORS).join("\n") : log.trim();
  }

  #push(line: string, origin: Origin | undefined): void {
    this.#lines.push(line);
    this.#origins.push(origin);
  }
}

function describe({ file, text, line }: Origin, message: string): string {
  return `${file}:${line}: ${message.trim()}\n${String(line).padStart(6)} | ${splitLines(text)[line - 1].trimEnd()}`;
}
