// JSON.parse takes twenty times a file's size for a list of `{}`, and cannot be stopped. So the text is measured first.
import { checkLimit, type Limits } from "../../../plugin.ts";

const [QUOTE, BACKSLASH, COMMA, COLON, OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] = new TextEncoder().encode(
  '"\\,:[]{}',
);
/** The most that parsing takes for an object or a list, and for a key or a value. */
const CONTAINER_BYTES = 320;
const ENTRY_BYTES = 48;
const NODES = '"nodes"';

/** Where the string that opens at an offset closes. */
function endOfString(text: Uint8Array, at: number): number {
  while ((at = text.indexOf(QUOTE, at + 1)) >= 0) {
    let escapes = 0;
    while (text[at - 1 - escapes] === BACKSLASH) escapes++;
    if (escapes % 2 === 0) return at;
  }
  return text.length;
}

/** Refuses JSON that has too many nodes, or too much of anything. */
export function checkJsonSize(text: Uint8Array, limits: Limits): void {
  if (CONTAINER_BYTES * text.length <= limits.structureBytes && text.length <= limits.nodes) return;
  let bytes = 0;
  let depth = 0;
  let nodes = 0;
  let inNodes = false;
  for (let at = 0; at < text.length; at++) {
    const byte = text[at];
    if (byte === QUOTE) {
      if (depth === 1) inNodes = String.fromCharCode(...text.subarray(at, at + NODES.length)) === NODES;
      at = endOfString(text, at);
    } else if (byte === OPEN_LIST || byte === OPEN_OBJECT) {
      bytes += CONTAINER_BYTES;
      if (++depth === 3 && inNodes) nodes++;
    } else if (byte === CLOSE_LIST || byte === CLOSE_OBJECT) depth--;
    else if (byte === COMMA || byte === COLON) bytes += ENTRY_BYTES;
  }
  checkLimit(limits, "nodes", nodes);
  checkLimit(limits, "structureBytes", bytes);
}
