// The messages between `backlot pipe` and its clients. Node loads this file too.
//
// Each is the length of some JSON, as a little-endian uint32, that JSON, and then the contents of its byte arrays.
// In the JSON, an array is { "$bytes": [its place among them, its length] }, and an error is { "$error": record }.
import { BacklotError, fromRecord, toRecord } from "../base/errors.ts";

/** A client numbers its calls. It gets any events of one, and then its result or its error. */
export type Request = { id: number; method: string; [argument: string]: unknown };
export type Reply = { id: number; event?: string; value?: unknown; error?: BacklotError };

export type Tell = (event: string, value: unknown) => void;

export function encode(message: Request | Reply): Uint8Array[] {
  const arrays: Uint8Array[] = [];
  function lift(value: unknown): unknown {
    if (value instanceof Uint8Array) return { $bytes: [arrays.push(value) - 1, value.length] };
    if (value instanceof BacklotError) return { $error: toRecord(value) };
    // JSON has no infinity, which is how a limit is lifted.
    if (value === Infinity) return Number.MAX_VALUE;
    if (Array.isArray(value)) return value.map(lift);
    if (typeof value !== "object" || value === null || value instanceof URL) return value;
    return Object.fromEntries(Object.entries(value).map(([key, field]) => [key, lift(field)]));
  }
  const json = new TextEncoder().encode(JSON.stringify(lift(message)));
  return [new Uint8Array(Uint32Array.of(json.length).buffer), json, ...arrays];
}

/** Ends with the stream, even in the middle of a message. */
export async function* decode<Message>(stream: AsyncIterable<Uint8Array>): AsyncGenerator<Message> {
  const chunks = stream[Symbol.asyncIterator]();
  let rest: Uint8Array = new Uint8Array();
  async function fill(array: Uint8Array): Promise<boolean> {
    for (let at = 0; at < array.length;) {
      if (rest.length === 0) rest = (await chunks.next()).value;
      if (!rest) return false;
      const part = rest.subarray(0, array.length - at);
      array.set(part, at);
      [at, rest] = [at + part.length, rest.subarray(part.length)];
    }
    return true;
  }

  for (const length = new Uint32Array(1); await fill(new Uint8Array(length.buffer));) {
    const [json, arrays] = [new Uint8Array(length[0]), [] as Uint8Array[]];
    if (!await fill(json)) return;
    const message = JSON.parse(
      new TextDecoder().decode(json),
      (_, value) =>
        Array.isArray(value?.$bytes)
          ? arrays[value.$bytes[0]] = new Uint8Array(value.$bytes[1])
          : value?.$error?.code
          ? fromRecord(value.$error)
          : value,
    );
    for (const array of arrays) if (!await fill(array)) return;
    yield message;
  }
}
