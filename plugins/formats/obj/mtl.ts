// Reads MTL files as they are written. What their statements mean is in materials.ts.
import { win32 } from "node:path";
import { checkLimit, type LoadContext } from "../../../plugin.ts";
import { ALPHA, type GreyMap } from "../mesh_tools/kit.ts";
import { Scanner } from "../mesh_tools/mod.ts";
import { labelOf } from "./geometry.ts";

export interface TextureMap extends GreyMap {
  /** The words after each option, by its name without the dash. */
  options: Map<string, string[]>;
}

/** A material's statements, by their keywords in lower case. */
export interface Definition {
  name: string;
  numbers: Map<string, number[]>;
  maps: Map<string, TextureMap>;
}

const NUMBERS = new Set("kd ks ke ns d tr illum pr pm ps pc pcr aniso anisor".split(" "));
const MAPS = new Set("map_kd map_ks map_ke map_d map_pr map_pm norm bump".split(" "));
/** They are not drawn, but their files are part of the model. */
const OTHER_MAPS = /^(map_(?!aat)|disp$|decal$|refl$)/;
const SYNONYMS = new Map([["map_bump", "bump"], ["map_kn", "norm"], ["map_norm", "norm"], ["map_normal", "norm"]]);
const CHANNELS = new Map([["r", 0], ["g", 1], ["b", 2], ["m", ALPHA]]);
const BYTES_PER_DEFINITION = 4096;
/** An option with one word after it, one with two, or one with up to three numbers. */
const OPTION =
  /-(blend[uv]|bm|boost|cc|clamp|colorspace|imfchan|texres|type|mm\s+\S+)\s+(\S+)\s+|-([ost])\s+((?:[-+.\d][-+.,\de]*\s+){1,3})/iy;

export const unquoted = (name: string): string => name.replace(/^"(.*)"$/, "$1");

function readMap(statement: string, folder: string): TextureMap | undefined {
  const options = new Map<string, string[]>();
  let start = OPTION.lastIndex = 0;
  for (let match; (match = OPTION.exec(statement)); start = OPTION.lastIndex) {
    options.set((match[1] ?? match[3]).toLowerCase(), (match[2] ?? match[4]).trim().toLowerCase().split(/\s+/));
  }
  // What follows the extension is a comment, or an option in the wrong place.
  const name = unquoted(statement.slice(start).split(/(?<=\.[a-z]{3,4}"?)\s+(?:#|-bm\s)/i)[0]);
  // Some exporters write the statement for a texture that is not set.
  if (/^\.?$/.test(name)) return undefined;
  // It should be relative to its library, but may be so to the model, or have come to lie beside the library.
  const paths = [/^([\\/]|[a-z]+:)/i.test(name) ? name : folder + name, name, folder + win32.basename(name)];
  return { file: { paths }, channel: CHANNELS.get(options.get("imfchan")?.[0] ?? ""), options };
}

function readNumbers(text: Scanner): number[] {
  const numbers: number[] = [];
  while (numbers.length < 3 && text.hasWord()) numbers.push(text.coordinate());
  return numbers;
}

/** Adds its materials to `definitions`, by their names as written. */
export function readLibrary(
  bytes: Uint8Array,
  uri: string,
  definitions: Map<string, Definition>,
  { limits, mention }: Pick<LoadContext, "limits" | "mention">,
): void {
  const text = new Scanner(bytes);
  const folder = uri.slice(0, uri.replaceAll("\\", "/").lastIndexOf("/") + 1);
  let current: Definition | undefined;
  for (; text.findWord(); text.skipLine()) {
    const written = text.statement();
    const keyword = SYNONYMS.get(written) ?? written;
    if (keyword === "newmtl") {
      const name = text.rest();
      current = { name: labelOf(name) || name, numbers: new Map(), maps: new Map() };
      checkLimit(limits, "structureBytes", BYTES_PER_DEFINITION * definitions.set(name, current).size);
    } else if (MAPS.has(keyword) || OTHER_MAPS.test(keyword)) {
      const map = readMap(text.rest(), folder);
      if (map) mention(map.file.paths[0]);
      if (map && MAPS.has(keyword)) current?.maps.set(keyword, map);
    } else if (NUMBERS.has(keyword)) {
      if (!text.hasWord()) continue;
      const start = text.offset;
      const form = text.keyword();
      if (form === "spectral" || form === "xyz") continue;
      if (form !== "-halo") text.offset = start;
      current?.numbers.set(keyword, readNumbers(text));
    }
  }
}
