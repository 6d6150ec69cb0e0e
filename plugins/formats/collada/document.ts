// A file's elements by id, and the numbers that they hold.
import { unescape } from "node:querystring";
import { invalid, quote } from "../../../plugin.ts";
import { allocate, type Budget, NumberList } from "../mesh_tools/mod.ts";
import { child, childrenOf, descendant, type Element, textOf, walk } from "../mesh_tools/xml.ts";

/** So many values of `size` numbers each. */
export interface Source {
  values: Float64Array;
  size: number;
}

/** The inputs of an element that have a meaning. */
export const inputsOf = (element: Element | undefined, semantic: string): Element[] =>
  childrenOf(element, "input").filter(({ attributes }) => attributes.semantic === semantic);

export const labelOf = ({ attributes: { name, id }, tag }: Element): string => name || id || tag;

export class Document {
  /** The program that wrote it. */
  readonly tool: string;
  /** By tag and id, since exporters give one id to things of different kinds. */
  readonly #byId = new Map<string, Element>();
  readonly #numbers = new Map<Element, Float64Array>();
  readonly #sources = new Map<Element, Source>();
  readonly #words = new Map<Element, string[]>();

  constructor(readonly root: Element, readonly budget: Budget) {
    for (const element of walk(root)) {
      if (element.attributes.id) this.#byId.getOrInsert(`${element.tag} ${element.attributes.id}`, element);
    }
    this.tool = childrenOf(child(root, "asset"), "contributor").map((who) => textOf(child(who, "authoring_tool")))
      .join();
  }

  /** What a URL or a bare id names, if it has one of some tags. */
  find(url: string | undefined, ...tags: string[]): Element | undefined {
    const id = url?.trim().replace(/^#/, "") ?? "";
    return tags.map((tag) => this.#byId.get(`${tag} ${id}`) ?? this.#byId.get(`${tag} ${unescape(id)}`)).find(Boolean);
  }

  /** All that its libraries of one kind hold. */
  library(name: string, tag: string): Element[] {
    return childrenOf(this.root, `library_${name}`).flatMap((library) => childrenOf(library, tag));
  }

  /** What is not a number is zero. Some exporters write the decimal comma of their machine. */
  numbers(element: Element | undefined): Float64Array {
    if (!element) return new Float64Array();
    return this.#numbers.getOrInsertComputed(element, () => {
      const list = new NumberList(Float64Array, this.budget);
      for (const [word] of element.text.matchAll(/\S+/g)) {
        const number = Number(word) || Number(word.replace(",", "."));
        list.push(Number.isFinite(Math.fround(number)) ? number : 0);
      }
      return list.view();
    });
  }

  /** As many numbers as `usual` has, which stands in for any that is missing. */
  tuple(element: Element | undefined, usual: readonly number[]): number[] {
    const numbers = this.numbers(element);
    return usual.map((fallback, i) => numbers[i] ?? fallback);
  }

  /** The numbers that an input reads. */
  source(input: Element): Source {
    const element = this.#sourceOf(input);
    return this.#sources.getOrInsertComputed(element, () => {
      const { source, stride, offset, count } = descendant(element, "accessor")?.attributes ?? {};
      const array = child(element, "float_array") ?? child(element, "int_array") ?? this.find(source, "float_array");
      const numbers = this.numbers(array).subarray(Number(offset ?? 0));
      const size = Math.floor(Number(stride)) || 1;
      if (!(size > 0 && size < Infinity)) invalid(`source ${quote(labelOf(element))} has the stride ${size}`);
      // A count is often wrong, so it matters only where an array is shared.
      const isShared = !element.children.includes(array!) && Number(count) >= 0;
      const length = Math.floor(Math.min(numbers.length / size, isShared ? Number(count) : Infinity));
      return { values: numbers.subarray(0, size * length), size };
    });
  }

  /** The first `size` numbers of each value that an input reads. */
  columns(input: Element, size: number): Float64Array {
    const source = this.source(input);
    if (source.size === size) return source.values;
    return allocate(Float64Array, size * source.values.length / source.size, this.budget)
      .map((_, i) => i % size < source.size ? source.values[Math.floor(i / size) * source.size + i % size] : 0);
  }

  /** The names that an input reads. */
  words(input: Element | undefined): string[] {
    const array = input && childrenOf(this.#sourceOf(input), "Name_array", "IDREF_array", "SIDREF_array")[0];
    return array ? this.#words.getOrInsertComputed(array, () => array.text.match(/\S+/g) ?? []) : [];
  }

  #sourceOf({ attributes: { source } }: Element): Element {
    return this.find(source, "source") ?? invalid(`it has no source ${quote(source ?? "")}`);
  }
}
