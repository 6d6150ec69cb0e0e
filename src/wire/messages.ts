// The messages between a Backlot process and whoever started it: a client, or a supervisor. Node loads this file too.
//
// Each is the length of some JSON, as a little-endian uint32, that JSON, and then the contents of its typed arrays.
// In the JSON, an array is { "$bytes": [its place among them, its bytes] }, with NumPy's code after those unless it is
// a Uint8Array. A URL is { "$url": text }, and an error { "$error": record }. Any other key that begins with "$" is
// sent with a second one, so that users' data cannot pass for any of them.
import { BacklotError, fromRecord, toRecord } from "../base/errors.ts";
import { arrayTypeOf, bytesIn, codeOf } from "../base/npy.ts";

/** A caller numbers its calls. It gets any events of one, and then its result or its error. */
export type Request = { id: number; method: string; [argument: string]: unknown };
export type Reply = { id: number; event?: string; value?: unknown; error?: BacklotError };

/** Sends or receives an event of a call that is in progress. */
export type Tell = (event: string, value: unknown) => void;

const isEscaped = (key: string): boolean => key.startsWith("$");

export function encode(message: Request | Reply): Uint8Array[] {
  const arrays: Uint8Array[] = [];
  function lift(value: unknown): unknown {
    if (value instanceof Uint8Array) return { $bytes: [arrays.push(value) - 1, value.length] };
    if (ArrayBuffer.isView(value)) {
      return { $bytes: [arrays.push(bytesIn(value)) - 1, value.byteLength, codeOf(value)] };
    }
    if (value instanceof URL) return { $url: value.href };
    if (value instanceof BacklotError) return { $error: toRecord(value) };
    // JSON has no infinity, which is how a limit is lifted.
    if (value === Infinity) return Number.MAX_VALUE;
    if (Array.isArray(value)) return value.map(lift);
    if (typeof value !== "object" || value === null) return value;
    const entries = Object.entries(value).map(([key, field]) => [isEscaped(key) ? `$${key}` : key, lift(field)]);
    return Object.fromEntries(entries);
  }
  const json = new TextEncoder().encode(JSON.stringify(lift(message)));
  return [new Uint8Array(Uint32Array.of(json.length).buffer), json, ...arrays];
}

/** The arrays come empty, to be filled with what follows the JSON. */
function parse<Message>(json: Uint8Array): { message: Message; arrays: Uint8Array[] } {
  const arrays: Uint8Array[] = [];
  const message = JSON.parse(new TextDecoder().decode(json), (_, value) => {
    if (typeof value !== "object" || value === null || Array.isArray(value)) return value;
    if (value.$bytes) {
      const [place, length, code] = value.$bytes;
      const bytes = arrays[place] = new Uint8Array(length);
      return code ? new (arrayTypeOf(code))(bytes.buffer) : bytes;
    }
    if (value.$url) return new URL(value.$url);
    if (value.$error) return fromRecord(value.$error);
    if (!Object.keys(value).some(isEscaped)) return value;
    return Object.fromEntries(Object.entries(value).map(([key, field]) => [key.replace(/^\$/, ""), field]));
  });
  return { message, arrays };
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
      at += part.length;
      rest = rest.subarray(part.length);
    }
    return true;
  }

  const length = new Uint32Array(1);
  while (await fill(new Uint8Array(length.buffer))) {
    const json = new Uint8Array(length[0]);
    if (!await fill(json)) return;
    const { message, arrays } = parse<Message>(json);
    for (const array of arrays) if (!await fill(array)) return;
    yield message;
  }
}
