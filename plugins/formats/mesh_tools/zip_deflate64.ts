// Deflate64, which Windows uses for large zips. It is Deflate (RFC 1951) with a window of 64 KiB: distance codes 30 and
// 31 are used, and length code 285 takes 16 extra bits. zlib cannot read it, and the libraries that do are asynchronous.

const LONGEST_CODE = 15;
const END_OF_BLOCK = 256;
const LAST_LENGTH_SYMBOL = 285;
const BLOCK = { stored: 0, fixed: 1, dynamic: 2 };
/** The order in which a block lists the lengths of the code for its code lengths. */
const LENGTH_ORDER = [16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15];

function damaged(): never {
  throw new RangeError("the Deflate64 data is damaged");
}

/** Gives bits from the lowest of each byte up. */
class BitReader {
  readonly #bytes: Uint8Array;
  #offset = 0;
  #bits = 0;
  #count = 0;

  constructor(bytes: Uint8Array) {
    this.#bytes = bytes;
  }

  read(count: number): number {
    for (; this.#count < count; this.#count += 8) {
      if (this.#offset === this.#bytes.length) damaged();
      this.#bits |= this.#bytes[this.#offset++] << this.#count;
    }
    const value = this.#bits & ((1 << count) - 1);
    this.#bits >>>= count;
    this.#count -= count;
    return value;
  }

  alignToByte(): void {
    this.read(this.#count);
  }
}

/** A canonical Huffman code, in which the codes of one length are consecutive numbers. */
class HuffmanCode {
  readonly #counts = new Uint16Array(LONGEST_CODE + 1);
  /** In the order of their codes. */
  readonly #symbols: number[];

  constructor(lengths: number[]) {
    for (const length of lengths) this.#counts[length]++;
    this.#symbols = [...lengths.keys()].filter((symbol) => lengths[symbol] > 0).sort((a, b) => lengths[a] - lengths[b]);
  }

  decode(input: BitReader): number {
    let rank = 0;
    let shorter = 0;
    for (let length = 1; length <= LONGEST_CODE; length++) {
      rank = 2 * rank + input.read(1);
      const count = this.#counts[length];
      if (rank < count) return this.#symbols[shorter + rank];
      rank -= count;
      shorter += count;
    }
    damaged();
  }
}

interface Codes {
  literals: HuffmanCode;
  distances: HuffmanCode;
}

const repeated = (value: number, count: number): number[] => Array(count).fill(value);

const FIXED_CODES: Codes = {
  literals: new HuffmanCode([...repeated(8, 144), ...repeated(9, 112), ...repeated(7, 24), ...repeated(8, 8)]),
  distances: new HuffmanCode(repeated(5, 32)),
};

function readCodes(input: BitReader): Codes {
  const literalCount = 257 + input.read(5);
  const total = literalCount + 1 + input.read(5);
  const listed = LENGTH_ORDER.slice(0, 4 + input.read(4));
  const codeLengths = repeated(0, LENGTH_ORDER.length);
  for (const symbol of listed) codeLengths[symbol] = input.read(3);
  const code = new HuffmanCode(codeLengths);
  const lengths: number[] = [];
  while (lengths.length < total) {
    const symbol = code.decode(input);
    if (symbol < 16) lengths.push(symbol);
    else if (symbol === 16) lengths.push(...repeated(lengths.at(-1) ?? damaged(), 3 + input.read(2)));
    else lengths.push(...repeated(0, symbol === 17 ? 3 + input.read(3) : 11 + input.read(7)));
  }
  return {
    literals: new HuffmanCode(lengths.slice(0, literalCount)),
    distances: new HuffmanCode(lengths.slice(literalCount, total)),
  };
}

function readLength(symbol: number, input: BitReader): number {
  if (symbol > LAST_LENGTH_SYMBOL) damaged();
  if (symbol === LAST_LENGTH_SYMBOL) return 3 + input.read(16);
  const rank = symbol - END_OF_BLOCK - 1;
  if (rank < 4) return 3 + rank;
  const extraBits = (rank >> 2) - 1;
  return 3 + ((4 + rank % 4) << extraBits) + input.read(extraBits);
}

function readDistance(symbol: number, input: BitReader): number {
  if (symbol < 2) return 1 + symbol;
  const extraBits = (symbol >> 1) - 1;
  return 1 + ((2 + symbol % 2) << extraBits) + input.read(extraBits);
}

/** These two write one block from `at`, and give where it ends. */
function copyBlock(input: BitReader, output: Uint8Array, at: number): number {
  input.alignToByte();
  const length = input.read(16);
  if (input.read(16) !== (length ^ 0xffff) || at + length > output.length) damaged();
  for (let i = 0; i < length; i++) output[at + i] = input.read(8);
  return at + length;
}

function decodeBlock(input: BitReader, { literals, distances }: Codes, output: Uint8Array, at: number): number {
  for (let symbol = literals.decode(input); symbol !== END_OF_BLOCK; symbol = literals.decode(input)) {
    if (symbol < END_OF_BLOCK) {
      if (at === output.length) damaged();
      output[at++] = symbol;
      continue;
    }
    const end = at + readLength(symbol, input);
    const distance = readDistance(distances.decode(input), input);
    if (distance > at || end > output.length) damaged();
    for (; at < end; at++) output[at] = output[at - distance];
  }
  return at;
}

/** Throws if the data is damaged, or holds more than `size` bytes. */
export function inflate64(packed: Uint8Array, size: number): Uint8Array {
  const input = new BitReader(packed);
  const output = new Uint8Array(size);
  let at = 0;
  for (let isLast = false; !isLast;) {
    isLast = input.read(1) === 1;
    const type = input.read(2);
    if (type === BLOCK.stored) at = copyBlock(input, output, at);
    else if (type === BLOCK.fixed) at = decodeBlock(input, FIXED_CODES, output, at);
    else if (type === BLOCK.dynamic) at = decodeBlock(input, readCodes(input), output, at);
    else damaged();
  }
  return output.subarray(0, at);
}
