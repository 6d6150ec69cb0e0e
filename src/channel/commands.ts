// Typed commands over a ring. One table declares them; the writer, the reader and the trace all derive from it.
import { MessageChannel, type MessagePort, receiveMessageOnPort } from "node:worker_threads";
import { free } from "../data/transfer.ts";
import { unwrap, wrap } from "./parcel.ts";
import { createRing, RingReader, RingWriter } from "./ring.ts";

/** How one argument travels. `Sent` and `Received` exist for the type checker only. */
export interface Field<Sent, Received = Sent> {
  kind: "number" | "numbers" | "cloned";
  types?: [Sent, Received];
}

export const number: Field<number> = { kind: "number" };
export const numbers: Field<ArrayLike<number>, Float64Array> = { kind: "numbers" };

/** Plain data or bulk arrays. They go through the channel's port, in order with the commands. */
export function cloned<T>(): Field<T> {
  return { kind: "cloned" };
}

export type CommandTable = Record<string, Record<string, Field<unknown>>>;
type Arguments<Fields, Side extends 0 | 1> = {
  [Name in keyof Fields]: Fields[Name] extends Field<unknown> ? NonNullable<Fields[Name]["types"]>[Side] : never;
};
export type Sent<Fields> = Arguments<Fields, 0>;
export type Received<Fields> = Arguments<Fields, 1>;
export type Handlers<Table extends CommandTable> = {
  [Name in keyof Table]: (command: Received<Table[Name]>) => void | Promise<void>;
};

/** What the reading thread needs. The port must be transferred. */
export interface ChannelEnd {
  ring: SharedArrayBuffer;
  port: MessagePort;
}

/** 512 KiB, which holds a frame that moves about 3,000 nodes. */
const LOG2_RING_WORDS = 16;

/** About what a batch's cloned values and its pending reply take. */
const BATCH_BYTES = 16384;
/** The frames in flight of several runs stay below this count, so a producer that waits is never blocked. */
const MOST_UNREAD = { messages: 16, weight: 2 ** 26 };

export class CommandWriter<Table extends CommandTable> {
  readonly readerEnd: ChannelEnd;
  /** How many commands have been written. */
  count = 0;
  readonly #layouts: Map<keyof Table, { opcode: number; fields: { key: string; kind: Field<unknown>["kind"] }[] }>;
  readonly #ring: RingWriter;
  readonly #port: MessagePort;
  /** The batch so far. Its first word is the number of cloned values. */
  #words = new Float64Array(256);
  #length = 1;
  #cloned: unknown[] = [];
  #transfer: ArrayBuffer[] = [];

  constructor(table: Table, log2Words: number = LOG2_RING_WORDS) {
    const { port1, port2 } = new MessageChannel();
    this.#port = port1;
    this.readerEnd = { ring: createRing(log2Words), port: port2 };
    this.#ring = new RingWriter(this.readerEnd.ring);
    this.#layouts = new Map(
      Object.keys(table).map((
        name,
        opcode,
      ) => [name, { opcode, fields: Object.entries(table[name]).map(([key, { kind }]) => ({ key, kind })) }]),
    );
  }

  /** Adds a command to the batch. A cloned value must stay unchanged until `commit`, which moves `transfer`. */
  write<Name extends keyof Table>(name: Name, command: Sent<Table[Name]>, transfer?: ArrayBuffer[]): void {
    if (transfer) this.#transfer.push(...transfer);
    const { opcode, fields } = this.#layouts.get(name)!;
    this.count++;
    this.#push(opcode);
    for (const { key, kind } of fields) {
      const value = command[key];
      if (kind === "cloned") this.#cloned.push(value);
      else if (kind === "number") this.#push(value as number);
      else this.#pushAll(value as ArrayLike<number>);
    }
  }

  /** Sends the batch, which the reader sees whole or not at all. The promise is slow while the ring is full. */
  commit(): Promise<void> {
    if (this.#length === 1) return Promise.resolve();
    const bytes = this.#transfer.reduce((sum, { byteLength }) => sum + byteLength, BATCH_BYTES + 8 * this.#length);
    // Posted first, so that the values are there by the time that the reader finds the words.
    if (this.#cloned.length > 0) this.#port.postMessage(wrap(this.#cloned), this.#transfer);
    this.#words[0] = this.#cloned.length;
    const written = this.#ring.write(this.#words.subarray(0, this.#length), bytes);
    // A scene's first frame can be a thousand times the size of its next.
    if (this.#words.length > 2 ** LOG2_RING_WORDS) {
      free(this.#words);
      this.#words = new Float64Array(256);
    }
    this.#cloned = [];
    this.#transfer = [];
    this.#length = 1;
    return written;
  }

  /** Settles when every batch so far is in the ring. A producer that can wait does so before its next frame. */
  room(): Promise<void> {
    return this.#ring.room();
  }

  /** For a producer that waits for nothing: blocks it while too much is unread. Gives false if the reader stalls. */
  holdBack(milliseconds: number): boolean {
    return this.#ring.holdBack(MOST_UNREAD, milliseconds);
  }

  close(): void {
    this.#ring.close();
    this.#port.close();
  }

  #reserve(count: number): void {
    if (this.#length + count <= this.#words.length) return;
    const larger = new Float64Array(2 * (this.#length + count));
    larger.set(this.#words);
    free(this.#words);
    this.#words = larger;
  }

  #push(value: number): void {
    this.#reserve(1);
    this.#words[this.#length++] = value;
  }

  #pushAll(values: ArrayLike<number>): void {
    this.#push(values.length);
    this.#reserve(values.length);
    this.#words.set(values, this.#length);
    this.#length += values.length;
  }
}

/** One line of a trace. */
function formatCommand(name: string, command: Record<string, unknown>): string {
  const options = { depth: 2, iterableLimit: 16, strAbbreviateSize: 60, breakLength: Infinity, compact: true };
  return `${name} ${Deno.inspect(command, options)}`;
}

/** Runs each command's handler in order, awaiting those that give a promise, until the writer closes. */
export async function serveCommands<Table extends CommandTable>(
  table: Table,
  { ring, port }: ChannelEnd,
  handlers: Handlers<Table>,
  trace?: (line: string) => void,
): Promise<void> {
  const reader = new RingReader(ring);
  const layouts = Object.entries(table).map(([name, fields]) => ({ name, fields: Object.entries(fields) }));
  for (let words; (words = await reader.read());) {
    const parcel = words[0] > 0 ? receiveMessageOnPort(port)?.message : wrap([]);
    if (!parcel) break; // The writer closed after the words were read.
    const values = unwrap<unknown[]>(parcel);
    for (let at = 1, nextValue = 0; at < words.length;) {
      const { name, fields } = layouts[words[at++]];
      const command: Record<string, unknown> = {};
      for (const [key, { kind }] of fields) {
        if (kind === "cloned") command[key] = values[nextValue++];
        else if (kind === "number") command[key] = words[at++];
        else command[key] = words.slice(at + 1, at += 1 + words[at]);
      }
      trace?.(formatCommand(name, command));
      const running = handlers[name](command as Received<Table[string]>);
      if (running) await running;
    }
  }
}
