// The tree that both the text and the binary form of FBX hold.
import { isUtf8 } from "node:buffer";

export type NumberArray = Float64Array | Float32Array | Int32Array | Uint8Array;

/** An array comes as a function, so that one that nothing needs is never inflated. A bigint is a large id. */
export type Value = number | bigint | string | Uint8Array | (() => NumberArray);

export interface FbxRecord {
  name: string;
  values: Value[];
  children: FbxRecord[];
}

/** Roughly the memory that each takes, to count towards the limit on geometry. */
export const BYTES_PER = { record: 256, value: 16 };
/** Files nest less than ten deep. */
export const DEEPEST = 64;

const UTF8 = new TextDecoder();
const WINDOWS = new TextDecoder("windows-1252");

/** Old exporters write in the code page of their machine. */
export const decodeText = (bytes: Uint8Array): string => (isUtf8(bytes) ? UTF8 : WINDOWS).decode(bytes);

export const child = (record: FbxRecord | undefined, name: string): FbxRecord | undefined =>
  record?.children.find((child) => child.name === name);

export const childrenOf = (record: FbxRecord | undefined, name: string): FbxRecord[] =>
  record?.children.filter((child) => child.name === name) ?? [];

/** The text of a child, or nothing. */
export function textOf(record: FbxRecord | undefined, name: string): string {
  const value = child(record, name)?.values[0];
  return typeof value === "string" ? value : "";
}

export const numberFrom = (value: Value | undefined): number =>
  typeof value === "number" || typeof value === "bigint" ? Number(value) : NaN;

/** The numbers of a child: one array since version 7, and many values before. */
export function numbersOf(record: FbxRecord | undefined, name: string): NumberArray {
  const values = child(record, name)?.values ?? [];
  return typeof values[0] === "function" ? values[0]() : Float64Array.from(values, numberFrom);
}
