// NumPy's file of one array. Node loads this file too.
import { invalid } from "./errors.ts";
import { quote } from "./names.ts";

/** The kinds of typed array, by NumPy's codes. */
const ARRAYS = {
  u1: Uint8Array,
  i1: Int8Array,
  u2: Uint16Array,
  i2: Int16Array,
  u4: Uint32Array,
  i4: Int32Array,
  u8: BigUint64Array,
  i8: BigInt64Array,
  f4: Float32Array,
  f8: Float64Array,
} as const;

/** Any typed array of ordinary numbers. */
export type NumberArray =
  | Uint8Array
  | Uint8ClampedArray
  | Int8Array
  | Uint16Array
  | Int16Array
  | Uint32Array
  | Int32Array
  | Float32Array
  | Float64Array;

/** Numbers in several dimensions, with the last one running fastest. */
export interface Tensor {
  /** All of them. */
  data: NumberArray;
  /** How many along each dimension. */
  shape: readonly number[];
}

/** "\x93NUMPY". */
const MAGIC = [0x93, 0x4e, 0x55, 0x4d, 0x50, 0x59];
/** The samples must start at a multiple of 64 bytes, and this is room for any shape. */
const HEADER_BYTES = 128;

export const bytesIn = ({ buffer, byteOffset, byteLength }: ArrayBufferView): Uint8Array =>
  new Uint8Array(buffer, byteOffset, byteLength);

/** NumPy's code for a typed array, such as `"f4"`. */
export function codeOf(array: ArrayBufferView): string {
  const [code] = Object.entries(ARRAYS).find(([, type]) => array instanceof type) ?? [];
  return code ?? (array instanceof Uint8ClampedArray ? "u1" : invalid(`a ${array.constructor.name} cannot be read`));
}

export function arrayTypeOf(code: string): typeof ARRAYS[keyof typeof ARRAYS] {
  return Object.hasOwn(ARRAYS, code)
    ? ARRAYS[code as "u1"]
    : invalid(`numbers of the type ${quote(code)} cannot be read`);
}

/** Whether some bytes begin as a `.npy` file does. */
export const isNpy = (bytes: Uint8Array): boolean => MAGIC.every((byte, at) => bytes[at] === byte);

/** What comes before the numbers in a `.npy` file. */
export function npyHeader(data: ArrayBufferView, shape: readonly number[]): Uint8Array {
  const code = codeOf(data);
  const sides = shape.length === 1 ? `${shape[0]},` : shape.join(", ");
  const fields = `{'descr': '${code.endsWith("1") ? "|" : "<"}${code}', 'fortran_order': False, 'shape': (${sides}), }`;
  const length = HEADER_BYTES - MAGIC.length - 4;
  return Uint8Array.of(...MAGIC, 1, 0, length, 0, ...new TextEncoder().encode(`${fields.padEnd(length - 1)}\n`));
}

export function writeNpy({ data, shape }: Tensor): Uint8Array {
  const file = new Uint8Array(HEADER_BYTES + data.byteLength);
  file.set(npyHeader(data, shape));
  file.set(bytesIn(data), HEADER_BYTES);
  return file;
}

/** `np.save` keeps the order of a transposed array. */
function inRowOrder({ data, shape }: Tensor): Tensor {
  const strides = shape.map((_, axis) => shape.slice(0, axis).reduce((product, side) => product * side, 1));
  const sourceOf = (index: number): number =>
    shape.reduceRight((at, side, axis) => {
      const place = index % side;
      index = (index - place) / side;
      return at + place * strides[axis];
    }, 0);
  return { shape, data: data.map((_, index) => data[sourceOf(index)]) };
}

/** Reads a `.npy` file. The numbers may be a view of its bytes, and those of 64-bit integers come as doubles. */
export function readNpy(bytes: Uint8Array): Tensor {
  if (!isNpy(bytes) || bytes.length < 12) invalid("it is no .npy file");
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const start = bytes[6] === 1 ? 10 + view.getUint16(8, true) : 12 + view.getUint32(8, true);
  const header = new TextDecoder("latin1").decode(bytes.subarray(10, Math.min(start, 1024)));
  const [, code] = header.match(/'descr':\s*'[<|=]?([^']*)'/) ?? [];
  const [, sides] = header.match(/'shape':\s*\(([\d, ]*)\)/) ?? invalid("its header has no shape");
  const shape = (sides.match(/\d+/g) ?? []).map(Number);
  const type = arrayTypeOf(code === "b1" ? "u1" : code);
  const length = shape.reduce((product, side) => product * side, 1);
  const end = start + length * type.BYTES_PER_ELEMENT;
  if (!(end <= bytes.length)) invalid(`it ends before its ${length} numbers do`);
  if (length === 0 && shape.some((side) => side > 16)) invalid("it is empty");
  const isAligned = (bytes.byteOffset + start) % type.BYTES_PER_ELEMENT === 0;
  const own = isAligned ? bytes.subarray(start, end) : new Uint8Array(bytes.subarray(start, end));
  const stored = new type(own.buffer as ArrayBuffer, own.byteOffset, length);
  const tensor = { data: asNumbers(stored), shape };
  return /'fortran_order':\s*True/.test(header) ? inRowOrder(tensor) : tensor;
}

function asNumbers(array: NumberArray | BigInt64Array | BigUint64Array): NumberArray {
  if (!(array instanceof BigInt64Array || array instanceof BigUint64Array)) return array;
  // Reading each as a BigInt would take thirty times as long.
  const halves = new Uint32Array(array.buffer, array.byteOffset, 2 * array.length);
  const numbers = new Float64Array(array.length);
  const isSigned = array instanceof BigInt64Array;
  for (let at = 0; at < numbers.length; at++) {
    numbers[at] = halves[2 * at] + 2 ** 32 * (isSigned ? halves[2 * at + 1] | 0 : halves[2 * at + 1]);
  }
  return numbers;
}

/** The numbers as lists within lists. */
export function listsOf({ data, shape }: Tensor): unknown {
  let next = 0;
  const fill = (axis: number): unknown =>
    axis === shape.length ? data[next++] : Array.from({ length: shape[axis] }, () => fill(axis + 1));
  return fill(0);
}
