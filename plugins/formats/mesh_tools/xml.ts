/**
 * Reads XML into a tree, as forgivingly as exporters need, for the formats that are written in it.
 *
 * @module
 */
import { isUtf8 } from "node:buffer";
import { SaxesParser } from "saxes";
import { invalid } from "../../../plugin.ts";
import type { Budget } from "./list.ts";

/** An element, with all that it holds. */
export interface Element {
  /** Without its namespace. */
  tag: string;
  /** What stands before the colon in its name, if anything does. */
  prefix?: string;
  /** By their names as written. */
  attributes: Record<string, string | undefined>;
  /** In the file's order. */
  children: Element[];
  /** The text between its children, joined. */
  text: string;
}

/** Roughly the memory that an element takes, to count towards the limit on geometry. */
const ELEMENT_BYTES = 512;
/** Exporters leave stray characters and repeat attributes, and that is passed over. So many faults are something else. */
const MOST_FAULTS = 1000;
/** An `&` that starts no entity, as exporters leave it in names and paths. */
const BARE_AMPERSAND = /&(?!(?:\w+|#\d+|#x[\da-f]+);)/gi;

function decode(bytes: Uint8Array): string {
  const isWide = bytes[0] >= 0xfe || bytes[0] === 0 || bytes[1] === 0;
  if (isWide) return new TextDecoder(bytes[0] === 0xfe || bytes[0] === 0 ? "utf-16be" : "utf-16le").decode(bytes);
  if (isUtf8(bytes)) return new TextDecoder().decode(bytes);
  const [, declared] = new TextDecoder().decode(bytes.subarray(0, 200))
    .match(/encoding=["'](shift.jis|gbk|gb2312|big5|euc-(?:kr|jp)|windows-125[0-8]|iso-8859-[1-9])["']/i) ?? [];
  return new TextDecoder(declared?.replace(/.jis/i, "_jis") ?? "windows-1252").decode(bytes);
}

/** The top element. No entity is ever expanded but XML's own. */
export function readXml(bytes: Uint8Array, budget: Budget, checkDepth: (depth: number) => void): Element {
  const open: Element[] = [{ tag: "", attributes: {}, children: [], text: "" }];
  const parser = new SaxesParser();
  let faults = 0;
  parser.on("opentag", ({ name, attributes }) => {
    budget.reserve(ELEMENT_BYTES);
    const colon = name.indexOf(":");
    const prefix = colon < 0 ? undefined : name.slice(0, colon);
    const element = { tag: name.slice(colon + 1), prefix, attributes, children: [], text: "" };
    open.at(-1)!.children.push(element);
    checkDepth(open.push(element));
  });
  parser.on("closetag", () => {
    open.pop();
  });
  parser.on("text", (text) => open.at(-1)!.text += text);
  parser.on("cdata", (text) => open.at(-1)!.text += text);
  parser.on("error", ({ message }) => {
    if (/close tag|closing tag/.test(message) || ++faults > MOST_FAULTS) {
      invalid(`line ${parser.line} is not sound XML`);
    }
  });
  const text = decode(bytes).trimStart();
  if (!text.startsWith("<")) invalid("it is not XML");
  parser.write(text.replace(BARE_AMPERSAND, "&amp;"));
  return open.length === 1 && open[0].children[0] || invalid("it is cut short");
}

/** The first element at the end of a path of tags. */
export function child(element: Element | undefined, ...path: string[]): Element | undefined {
  return path.reduce((parent, tag) => parent?.children.find((child) => child.tag === tag), element);
}

/** The children that have one of some tags. */
export const childrenOf = (element: Element | undefined, ...tags: string[]): Element[] =>
  element?.children.filter(({ tag }) => tags.includes(tag)) ?? [];

/** An element and all below it, in the file's order. */
export function* walk(top: Element | undefined): Generator<Element> {
  for (const stack = top ? [top] : []; stack.length > 0;) {
    const element = stack.pop()!;
    yield element;
    for (let i = element.children.length - 1; i >= 0; i--) stack.push(element.children[i]);
  }
}

/** The first element, at any depth, that has one of some tags. */
export const descendant = (top: Element | undefined, ...tags: string[]): Element | undefined =>
  walk(top).find(({ tag }) => tags.includes(tag));

/** An element's text, without the space around it. */
export const textOf = (element: Element | undefined): string => element?.text.trim() ?? "";
