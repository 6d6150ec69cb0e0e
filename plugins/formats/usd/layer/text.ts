// Reads USDA.
import { BacklotError, checkLimit } from "../../../../plugin.ts";
import type { Context } from "../context.ts";
import {
  type Arc,
  ARCS,
  type LayerData,
  type Link,
  LIST_EDITS,
  type ListEdit,
  type Numbers,
  PrimSpec,
  type Samples,
  SPEC_BYTES,
  UNREAD_FIELDS,
  type Value,
  variantKey,
} from "./specs.ts";
import { Tokens } from "./tokens.ts";

type Edit = keyof ListEdit<unknown>;

const SPECIFIERS = ["def", "over", "class"];
const QUALIFIERS = ["custom", "uniform", "varying", "config"];
const SINGLE_PRECISION = /^(float|half)|\d[fh]$|^quat[fh]$/;
/** The longest string that JavaScript can hold. */
const LONGEST_TEXT = 2 ** 29 - 24;

/** Text puts a quaternion's real part first. */
function realPartLast(numbers: Numbers): void {
  for (let i = 0; i + 3 < numbers.length; i += 4) {
    const real = numbers[i];
    numbers.copyWithin(i, i + 1, i + 4)[i + 3] = real;
  }
}

class TextReader {
  readonly layer: LayerData = { root: new PrimSpec(), sublayers: [], unread: new Set() };
  #depth = 0;

  constructor(readonly tokens: Tokens, readonly context: Context) {
    this.#primMetadata(this.layer.root);
    while (tokens.peek()) this.#statement(this.layer.root);
  }

  /** Runs `read` for each statement or item up to a closing mark. */
  #until(closing: string, read: () => void): void {
    checkLimit(this.context.limits, "depth", ++this.#depth);
    while (!this.tokens.take(closing)) {
      this.context.spend(SPEC_BYTES.item);
      read();
      if (!this.tokens.take(",")) this.tokens.take(";");
    }
    this.#depth--;
  }

  /** `None`, one item, or several in brackets. */
  #list<Item>(read: () => Item): Item[] {
    if (this.tokens.takeWord("None")) return [];
    if (!this.tokens.take("[")) return [read()];
    const items: Item[] = [];
    this.#until("]", () => items.push(read()));
    return items;
  }

  #edit(): Edit {
    return LIST_EDITS.find((edit) => edit !== "explicit" && this.tokens.takeWord(edit)) ?? "explicit";
  }

  #link(): Link {
    const { tokens } = this;
    const asset = tokens.peek() === "@" ? tokens.asset() : undefined;
    const path = asset === undefined || tokens.peek() === "<" ? tokens.path() : "";
    const link = { asset: asset ?? "", path, offset: 0, scale: 1 };
    this.#metadata((key) => key === "offset" || key === "scale" ? link[key] = tokens.number() : this.#loose());
    return link;
  }

  /** A value whose type is not declared. Only plain ones are kept. */
  #loose(): Value {
    const { tokens } = this;
    if (tokens.atString) return tokens.string();
    if (tokens.peek() === "@") return tokens.asset();
    if (tokens.peek() === "<") return tokens.path();
    if (tokens.take("{")) tokens.skipBlock();
    else if (tokens.take("[")) this.#until("]", () => this.#loose());
    else if (tokens.take("(")) this.#until(")", () => this.#loose());
    else {
      const number = tokens.takeNumber();
      return number === undefined ? tokens.word() : Float64Array.of(number);
    }
    return null;
  }

  #value(type: string, isArray: boolean): Value {
    const { tokens } = this;
    if (tokens.takeWord("None") || tokens.takeWord("AnimationBlock")) return null;
    if (["token", "string", "asset", "pathExpression"].includes(type)) {
      const read = (): string => tokens.peek() === "@" ? tokens.asset() : tokens.string();
      return isArray ? this.#list(read) : read();
    }
    if (!/^([-+.\d([]|[tfinTFIN])$/.test(tokens.peek())) return this.#loose();
    const numbers = SINGLE_PRECISION.test(type)
      ? tokens.numbers(Float32Array, this.context)
      : tokens.numbers(Float64Array, this.context);
    if (type.startsWith("quat")) realPartLast(numbers);
    return numbers;
  }

  #samples(type: string, isArray: boolean): Samples {
    const { tokens } = this;
    const values = new Map<number, Value>();
    tokens.expect("{");
    this.#until("}", () => {
      const time = tokens.number();
      tokens.expect(":");
      values.set(time, this.#value(type, isArray));
    });
    const times = Float64Array.from(values.keys()).sort();
    return { times, at: (index) => values.get(times[index]) };
  }

  /** Runs `read` at the value of each entry, if any follow in parentheses. */
  #metadata(read: (key: string, edit: Edit) => void): void {
    const { tokens } = this;
    if (!tokens.take("(")) return;
    this.#until(")", () => {
      if (tokens.atString) {
        tokens.string();
        return undefined;
      }
      const edit = this.#edit();
      const key = tokens.word();
      tokens.expect("=");
      if (UNREAD_FIELDS.has(key)) this.layer.unread.add(UNREAD_FIELDS.get(key)!);
      if (tokens.peek() !== ")") read(key, edit);
    });
  }

  #primMetadata(prim: PrimSpec): void {
    const { tokens } = this;
    this.#metadata((key, edit) => {
      if (ARCS.includes(key as Arc)) ((prim.arcs ??= {})[key as Arc] ??= {})[edit] = this.#list(() => this.#link());
      else if (key === "subLayers") this.layer.sublayers = this.#list(() => this.#link());
      else if (key === "variantSets") (prim.variantSetNames ??= {})[edit] = this.#list(() => tokens.string());
      else if (key === "inactiveIds") (prim.inactiveIds ??= {})[edit] = this.#list(() => tokens.number());
      else if (key === "variants") this.#selections(prim.selections ??= new Map());
      else prim.metadata.set(key, this.#loose());
    });
  }

  #selections(selections: Map<string, string>): void {
    const { tokens } = this;
    tokens.expect("{");
    this.#until("}", () => {
      tokens.word();
      const set = tokens.atString ? tokens.string() : tokens.word();
      tokens.expect("=");
      selections.set(set, tokens.string());
    });
  }

  #body(prim: PrimSpec): void {
    this.context.spend(SPEC_BYTES.prim);
    this.#primMetadata(prim);
    this.tokens.expect("{");
    this.#until("}", () => this.#statement(prim));
  }

  #statement(prim: PrimSpec): void {
    const { tokens } = this;
    const specifier = SPECIFIERS.find((word) => tokens.takeWord(word));
    if (specifier) {
      let type = "";
      while (!tokens.atString) type += tokens.take(".") ? "." : tokens.word();
      return this.#body(Object.assign(prim.child(tokens.string()), { specifier, type }));
    }
    if (!tokens.takeWord("variantSet")) return this.#property(prim);
    const set = tokens.string();
    tokens.expect("=");
    tokens.expect("{");
    this.#until("}", () => this.#body(prim.variant(variantKey(set, tokens.string()))));
  }

  #property(prim: PrimSpec): void {
    const { tokens } = this;
    this.context.spend(SPEC_BYTES.property);
    const edit = this.#edit();
    let type = tokens.word();
    if (edit === "reorder" && tokens.take("=")) {
      this.#loose();
      return;
    }
    while (QUALIFIERS.includes(type)) type = tokens.word();
    const isArray = tokens.take("[");
    if (isArray) tokens.expect("]");
    const property = prim.property(tokens.word());
    if (type !== "rel") property.type = type;
    const field = tokens.take(".") ? tokens.word() : "";
    if (UNREAD_FIELDS.has(field)) this.layer.unread.add(UNREAD_FIELDS.get(field)!);
    if (tokens.take("=")) {
      if (field === "connect" || type === "rel" && !field) {
        (property.targets ??= {})[edit] = this.#list(() => tokens.path());
      } else if (field === "timeSamples") {
        const samples = this.#samples(type, isArray);
        property.samples = () => samples;
      } else if (field) this.#loose();
      else {
        const value = this.#value(type, isArray);
        property.value = () => value;
      }
    }
    this.#metadata((key) => (property.metadata ??= new Map()).set(key, this.#loose()));
  }
}

export const isText = (bytes: Uint8Array): boolean =>
  /^\s*#(usda|sdf)\b/.test(new TextDecoder().decode(bytes.subarray(0, 256)));

export function readText(bytes: Uint8Array, context: Context): LayerData {
  if (bytes.length > LONGEST_TEXT) {
    throw new BacklotError("UNSUPPORTED", "a text layer cannot be larger than 512 MB. Save it as .usdc.");
  }
  return new TextReader(new Tokens(new TextDecoder().decode(bytes)), context).layer;
}
