// The two small codes of binary G-code, which printers can undo with little memory.

const HEATSHRINK_LENGTH_BITS = 4;

/** Heatshrink is LZSS, highest bit first: a 1 and a byte, or a 0, a distance and a length. Undefined if it is cut short. */
export function expandHeatshrink(data: Uint8Array, windowBits: number, size: number): Uint8Array | undefined {
  const output = new Uint8Array(size);
  let position = 0;
  const read = (count: number): number => {
    const at = Math.floor(position / 8);
    const ahead = data[at] << 16 | data[at + 1] << 8 | data[at + 2];
    const value = ahead >> (24 - position % 8 - count) & ((1 << count) - 1);
    position += count;
    return value;
  };
  for (let at = 0; at < size;) {
    if (read(1) === 1) {
      output[at++] = read(8);
    } else {
      const distance = read(windowBits) + 1;
      const end = Math.min(at + read(HEATSHRINK_LENGTH_BITS) + 1, size);
      for (; at < end; at++) output[at] = at >= distance ? output[at - distance] : 0;
    }
    if (position > 8 * data.length) return undefined;
  }
  return output;
}

/** By their four-bit codes. Where spaces are left out, that code stands for E. */
const WITH_SPACES = new TextEncoder().encode("0123456789. \nGX");
const WITHOUT_SPACES = new TextEncoder().encode("0123456789.E\nGX");
/** The code of a character that follows as a whole byte. */
const WHOLE_BYTE = 15;
const NEWLINE = 12;
/** Twice in a row, it comes before a command. */
const SIGNAL = 0xff;
const COMMAND = { keepSpaces: 246, dropSpaces: 247, reset: 249, stopPacking: 250, startPacking: 251 };

/** MeatPack has two of the commonest characters in a byte, the first in its low half. */
export function unpackMeatPack(data: Uint8Array): Uint8Array {
  const output = new Uint8Array(2 * data.length);
  let filled = 0;
  let isPacking = false;
  let characters = WITH_SPACES;
  for (let at = 0; at < data.length;) {
    const byte = data[at++];
    if (byte === SIGNAL && data[at] === SIGNAL) {
      const command = data[at + 1];
      at += 2;
      if (command === COMMAND.startPacking) isPacking = true;
      else if (command === COMMAND.stopPacking || command === COMMAND.reset) isPacking = false;
      else if (command === COMMAND.dropSpaces) characters = WITHOUT_SPACES;
      else if (command === COMMAND.keepSpaces) characters = WITH_SPACES;
    } else if (isPacking) {
      const low = byte & 15;
      const high = byte >> 4;
      output[filled++] = low === WHOLE_BYTE ? data[at++] : characters[low];
      if (low !== NEWLINE) output[filled++] = high === WHOLE_BYTE ? data[at++] : characters[high];
    } else {
      output[filled++] = byte;
    }
  }
  return output.subarray(0, filled);
}
