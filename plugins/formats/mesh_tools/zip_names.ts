// Windows writes a zip's names in the code page of its user's language, and does not say which that was.
import { isUtf8 } from "node:buffer";
import { posix } from "node:path";
import { crc32 } from "node:zlib";
import { BacklotError, quote } from "../../../plugin.ts";
import type { DirectoryRecord } from "./zip_directory.ts";

const UNICODE_PATH_TAG = 0x7075;
const MOST_FOLDERS = 64;
/** The upper halves of code pages 437, which is the format's default, 850 and 852. `TextDecoder` has none of them. */
const DOS_PAGES = [
  "ÇüéâäàåçêëèïîìÄÅÉæÆôöòûùÿÖÜ¢£¥₧ƒáíóúñÑªº¿⌐¬½¼¡«»░▒▓│┤╡╢╖╕╣║╗╝╜╛┐" +
  "└┴┬├─┼╞╟╚╔╩╦╠═╬╧╨╤╥╙╘╒╓╫╪┘┌█▄▌▐▀αßΓπΣσµτΦΘΩδ∞φε∩≡±≥≤⌠⌡÷≈°∙·√ⁿ²■\xa0",
  "ÇüéâäàåçêëèïîìÄÅÉæÆôöòûùÿÖÜø£Ø×ƒáíóúñÑªº¿®¬½¼¡«»░▒▓│┤ÁÂÀ©╣║╗╝¢¥┐" +
  "└┴┬├─┼ãÃ╚╔╩╦╠═╬¤ðÐÊËÈıÍÎÏ┘┌█▄¦Ì▀ÓßÔÒõÕµþÞÚÛÙýÝ¯´\xad±‗¾¶§÷¸°¨·¹³²■\xa0",
  "ÇüéâäůćçłëŐőîŹÄĆÉĹĺôöĽľŚśÖÜŤťŁ×čáíóúĄąŽžĘę¬źČş«»░▒▓│┤ÁÂĚŞ╣║╗╝Żż┐" +
  "└┴┬├─┼Ăă╚╔╩╦╠═╬¤đĐĎËďŇÍÎě┘┌█▄ŢŮ▀ÓßÔŃńňŠšŔÚŕŰýÝţ´\xad˝˛ˇ˘§÷¸°¨˙űŘř■\xa0",
];
const OTHER_PAGES = ["gbk", "shift_jis", "euc-kr", "big5", "ibm866", "windows-1252", "windows-1251", "windows-1250"];

const fromDos = (bytes: Uint8Array, page: string): string =>
  Array.from(bytes, (byte) => byte < 128 ? String.fromCharCode(byte) : page[byte - 128]).join("");

const tidy = (name: string): string => posix.normalize(name.replaceAll("\\", "/").replace(/^([a-z]:)?\/+/i, ""));
const leadsOut = (path: string): boolean => path === ".." || path.startsWith("../");

/** The name in UTF-8, if the entry has it so, whether or not its flag says that: macOS does not set the flag. */
function unicodeName({ nameBytes, extras }: DirectoryRecord): Uint8Array | undefined {
  const field = extras.get(UNICODE_PATH_TAG);
  // The field is stale if a program that did not know of it has renamed the entry.
  const isCurrent = field && field.length > 5 &&
    new DataView(field.buffer, field.byteOffset).getUint32(1, true) === crc32(nameBytes);
  return isCurrent ? field.subarray(5) : isUtf8(nameBytes) ? nameBytes : undefined;
}

/** An entry's path, and how else it may read. */
export function pathsOf(record: DirectoryRecord): { name: string; otherNames(): string[] } {
  const { nameBytes } = record;
  const unicode = unicodeName(record);
  const name = tidy(unicode ? new TextDecoder().decode(unicode) : fromDos(nameBytes, DOS_PAGES[0]));
  if (leadsOut(name)) throw new BacklotError("OUTSIDE_ROOT", `its entry ${quote(name)} names a place outside it`);
  if (name.split("/").length > MOST_FOLDERS) {
    throw new BacklotError("LIMIT_EXCEEDED", `it has an entry that is over ${MOST_FOLDERS} folders deep`);
  }
  const otherNames = (): string[] => {
    if (nameBytes.every((byte) => byte < 128)) return [];
    const readings = [
      ...DOS_PAGES.map((page) => fromDos(nameBytes, page)),
      ...OTHER_PAGES.map((page) => new TextDecoder(page).decode(nameBytes)).filter((text) => !text.includes("\ufffd")),
      // As a parser reads the same bytes in a model's text.
      new TextDecoder().decode(nameBytes),
    ];
    return [...new Set(readings.map(tidy))].filter((other) => other !== name && !leadsOut(other));
  };
  return { name, otherNames };
}
