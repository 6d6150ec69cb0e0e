// The zip that a 3MF is, and the XML of its parts.
import { posix } from "node:path";
import { unescape } from "node:querystring";
import { SaxesParser } from "saxes";
import { BacklotError, invalid, type Limits, quote } from "../../../plugin.ts";
import { readZip, type ZipEntry } from "../mesh_tools/mod.ts";

export type Attributes = Record<string, string | undefined>;

/** Is given each element's name without its prefix. What it gives back visits that element's children. */
export type Visitor = (name: string, attributes: Attributes) => Visitor | void;

/** A model's XML may be longer than any string can be. */
const PIECE = 1 << 20;
const DEEPEST = 64;

/** Part names are compared without regard to case or percent-encoding. */
const keyOf = (path: string): string => posix.join("/", unescape(path).replaceAll("\\", "/")).toLowerCase();

/** An attribute of an extension, under whichever prefix the file gave that. */
export function prefixed(attributes: Attributes, name: string): string | undefined {
  for (const key in attributes) if (key.endsWith(`:${name}`)) return attributes[key];
}

export function visitXml(part: ZipEntry, top: Visitor): void {
  const bytes = part.read();
  const decoder = new TextDecoder(bytes[0] === 0xff ? "utf-16le" : bytes[0] === 0xfe ? "utf-16be" : "utf-8");
  const parser = new SaxesParser();
  const visitors: (Visitor | void)[] = [top];
  parser.on("opentag", ({ name, attributes }) => {
    if (visitors.length > DEEPEST) invalid(`its elements are over ${DEEPEST} deep`);
    visitors.push(visitors[visitors.length - 1]?.(name.slice(name.indexOf(":") + 1), attributes));
  });
  parser.on("closetag", () => {
    visitors.pop();
  });
  parser.on("error", ({ message }) => {
    // Slicers write users' text as it is, and that spoils nothing else.
    if (!/disallowed character|XML declaration/.test(message)) {
      invalid(`bad XML: ${quote(message.replace(/^\S+ /, ""))}`);
    }
  });
  try {
    for (let at = 0; at < bytes.length; at += PIECE) {
      parser.write(decoder.decode(bytes.subarray(at, at + PIECE), { stream: true }));
    }
    parser.close();
  } catch (error) {
    if (!(error instanceof BacklotError)) throw error;
    throw new BacklotError(error.code, `${quote(part.name)}, line ${parser.line}: ${error.message}`);
  }
}

/** The parts of a 3MF. */
export class Package {
  readonly archive: Readonly<Record<string, ZipEntry>>;
  readonly #parts = new Map<string, ZipEntry>();

  constructor(bytes: Uint8Array, limits: Limits) {
    this.archive = Object.fromEntries(readZip(bytes, limits));
    for (const entry of Object.values(this.archive)) {
      for (const name of [...entry.otherNames(), entry.name]) this.#parts.set(keyOf(name), entry);
    }
  }

  /** A path that does not start with a slash may be relative to the part that names it. */
  find(path: string, from?: ZipEntry): ZipEntry | undefined {
    const beside = from && !path.startsWith("/") && this.#parts.get(keyOf(`${posix.dirname(from.name)}/${path}`));
    return beside || this.#parts.get(keyOf(path));
  }

  /** The part that holds the build. */
  rootModel(): ZipEntry {
    const relationships = this.find("_rels/.rels");
    let target: string | undefined;
    if (relationships) {
      visitXml(relationships, () => (_, { Type, Target }) => {
        if (Type?.endsWith("/3dmodel")) target ??= Target;
      });
    }
    return this.find(target ?? "") ?? this.find("3D/3dmodel.model") ?? invalid("it is a zip with no 3MF model in it");
  }
}
