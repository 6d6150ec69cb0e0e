// The syntax of a STEP file (ISO 10303-21): numbered entities, whose values are parsed only when they are asked for.
import { Buffer, isUtf8 } from "node:buffer";
import { BacklotError, checkLimit, invalid, type Limits } from "../../../plugin.ts";

export class Entity {
  /** Several for one that is written as a list of types. */
  readonly types: string[];
  readonly #file: StepFile;

  /** `source` is what follows the "=". */
  constructor(file: StepFile, readonly id: number, readonly source: string) {
    this.#file = file;
    this.types = source[0] === "(" ? [...this.#parse().keys()] : [/^\w*/.exec(source)![0].toUpperCase()];
  }

  is(pattern: RegExp): boolean {
    return this.types.some((type) => pattern.test(type));
  }

  /** The values of one of its types, if it has several, and otherwise all that it has. */
  values(type = ""): Value[] {
    const byType = this.#parse();
    return (this.source[0] === "(" ? byType.get(type) : byType.get(this.types[0])) ?? [];
  }

  /** The entities that it names, at any depth of its values. */
  references(): Entity[] {
    return [...this.source.matchAll(/'[^']*'|#(\d+)/g)].flatMap(([, id]) => id && this.#file.get(Number(id)) || []);
  }

  #parse(): Map<string, Value[]> {
    const byType = new Map<string, Value[]>();
    const open: Value[][] = [[]];
    let type: string | undefined;
    for (const [token] of this.source.matchAll(/'[^']*(?:''[^']*)*'|[()]|[^\s,()']+/g)) {
      const list = open.at(-1)!;
      if (token === "(") {
        open.push([]);
        list.push(open.at(-1)!);
        if (type && open.length === (this.source[0] === "(" ? 3 : 2)) byType.set(type, open.at(-1)!);
        if (open.length > DEEPEST) invalid(`entity #${this.id} is damaged`);
      } else if (token === ")") open.length = Math.max(1, open.length - 1);
      else if (token[0] === "#") list.push(this.#file.get(Number(token.slice(1))));
      else if (token[0] === "'" || /^\.[a-z]/i.test(token)) list.push(token);
      else if (!/^[a-z]/i.test(token)) list.push(Number.isFinite(Number(token)) ? Number(token) : undefined);
      type = /^[a-z]/i.test(token) ? token.toUpperCase() : undefined;
    }
    return byType;
  }
}

/** Strings keep their quotes, and the names of choices their dots. A value with a type is a list of one. */
export type Value = Entity | number | string | undefined | Value[];

export const FACE = /(^|_)FACE(_SURFACE)?$/;
const DEEPEST = 32;
/** A string cannot be much longer. */
const MOST_BYTES = 500e6;
const ENTITY_BYTES = 200;

export const entityOf = (value: Value): Entity | undefined => value instanceof Entity ? value : undefined;
export const listOf = (value: Value): Value[] => Array.isArray(value) ? value : [value];
export const entitiesOf = (value: Value): Entity[] => listOf(value).filter((item) => item instanceof Entity);
export const numbersOf = (value: Value): number[] => listOf(value).filter((item) => typeof item === "number");

/** A string's text, or undefined if it is blank. */
export function textOf(value: Value): string | undefined {
  if (typeof value !== "string" || value[0] !== "'") return undefined;
  const bytes = Buffer.from(value.slice(1, -1).replaceAll("''", "'"), "latin1");
  const escapes = /\\X([24])\\([\dA-F]*)\\X0\\|\\X\\([\dA-F]{2})|\\S\\(.)|\\\\/g;
  const text = bytes.toString(isUtf8(bytes) ? "utf8" : "latin1").replace(escapes, (_, width, digits, byte, upper) => {
    if (!width) {
      return byte
        ? String.fromCharCode(parseInt(byte, 16))
        : upper
        ? String.fromCharCode(upper.charCodeAt(0) + 128)
        : "\\";
    }
    const codes: string[] = digits.match(width === "2" ? /.{4}/g : /.{8}/g) ?? [];
    return codes.map((code) => String.fromCodePoint(Math.min(parseInt(code, 16), 0x10ffff))).join("");
  }).trim();
  return text && text !== "NONE" ? text : undefined;
}

/** Each statement, without its comments. A line may end anywhere, even within a name. */
function* statementsOf(text: string): Generator<string> {
  const marks = /[;']|\/\*/g;
  let statement = "";
  let start = 0;
  for (let mark = marks.exec(text); mark; mark = marks.exec(text)) {
    if (mark[0] !== "'") statement += text.slice(start, mark.index);
    if (mark[0] === ";") {
      yield statement.replace(/[\r\n]+/g, "").trim();
      statement = "";
    } else {
      const closer = mark[0] === "'" ? "'" : "*/";
      const end = text.indexOf(closer, marks.lastIndex);
      if (end < 0) return;
      marks.lastIndex = end + closer.length;
    }
    if (mark[0] !== "'") start = marks.lastIndex;
  }
}

export class StepFile {
  /** What it says that it was made by. */
  program = "";
  /** Its numbers are all below this. */
  unusedId = 1;
  readonly #entities = new Map<number, Entity>();
  readonly #byType = new Map<string, Entity[]>();

  constructor(bytes: Uint8Array, limits: Limits) {
    if (bytes.length > MOST_BYTES) {
      throw new BacklotError("LIMIT_EXCEEDED", `a STEP file may have up to ${MOST_BYTES} bytes`);
    }
    const text = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString("latin1");
    if (!text.slice(0, 4096).includes("ISO-10303-21")) invalid('it is not STEP: it does not start with "ISO-10303-21"');
    let isClosed = false;
    for (const statement of statementsOf(text)) {
      const head = /^#(\d{1,9})\s*=\s*/.exec(statement);
      if (head) this.#add(new Entity(this, Number(head[1]), statement.slice(head[0].length)), limits);
      else if (/^FILE_NAME/.test(statement)) {
        this.program = new Entity(this, 0, statement).values().slice(4, 6).join(" ");
      }
      isClosed = /^END/.test(statement) && this.#entities.size > 0 || isClosed && !head;
    }
    if (!isClosed) invalid("it is cut short, or has no data");
  }

  get(id: number): Entity | undefined {
    return this.#entities.get(id);
  }

  /** The entities with a type that matches. */
  all(pattern: RegExp): Entity[] {
    return [...new Set([...this.#byType].flatMap(([type, entities]) => pattern.test(type) ? entities : []))];
  }

  #add(entity: Entity, limits: Limits): void {
    checkLimit(limits, "structureBytes", ENTITY_BYTES * this.#entities.set(entity.id, entity).size);
    this.unusedId = Math.max(this.unusedId, entity.id + 1);
    for (const type of entity.types) this.#byType.getOrInsertComputed(type, () => []).push(entity);
  }
}

/** Some entities and all that they name, directly or not, as far as `follows` allows. */
export function reachedFrom(starts: Iterable<Entity>, follows: (entity: Entity) => boolean = () => true): Set<Entity> {
  const reached = new Set(starts);
  for (const entity of reached) for (const next of entity.references()) if (follows(next)) reached.add(next);
  return reached;
}
