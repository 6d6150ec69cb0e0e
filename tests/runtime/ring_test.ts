import { once } from "node:events";
import { Worker } from "node:worker_threads";
import * as fc from "fast-check";
import { CommandWriter, serveCommands } from "../../src/channel/commands.ts";
import { HandleAllocator, HandleTable } from "../../src/channel/handles.ts";
import { createRing, RingReader, RingWriter } from "../../src/channel/ring.ts";
import { assert, assertFails, test } from "../support/mod.ts";
import { TABLE } from "./fixtures/echo_worker.ts";

const command = fc.oneof(
  fc.record({ list: fc.array(fc.double(), { maxLength: 100, size: "max" }) }),
  fc.record({ data: fc.array(fc.integer({ min: 0, max: 255 })) }),
);

test("a ring keeps order and loses nothing between Workers, however it wraps, fills or is outgrown", async () => {
  const worker = new Worker(new URL("./fixtures/echo_worker.ts", import.meta.url));
  const batches = fc.array(fc.array(command, { maxLength: 5 }), { maxLength: 30, size: "max" });
  const property = fc.asyncProperty(
    batches,
    fc.integer({ min: 3, max: 9 }),
    fc.integer({ min: 3, max: 200 }),
    fc.boolean(),
    async (batches, log2Words, pauseEvery, awaits) => {
      const writer = new CommandWriter(TABLE, log2Words);
      const report = once(worker, "message");
      worker.postMessage({ channel: writer.readerEnd, pauseEvery }, [writer.readerEnd.port]);
      const sent = [];
      for (const batch of batches) {
        for (const { list, data } of batch) {
          const serial = sent.length;
          sent.push(list ? { serial, list } : { serial, data });
          const bytes = Uint8Array.from(data ?? []);
          if (list) writer.write("values", { serial, list });
          else writer.write("data", { serial, data: bytes }, [bytes.buffer]);
        }
        const written = writer.commit();
        if (awaits) await written;
      }
      writer.write("end", {});
      writer.commit();
      assert.deepEqual((await report)[0], sent);
      writer.close();
    },
  );
  await fc.assert(property, { seed: 7, numRuns: 80 });
  await worker.terminate();
});

test("a full ring holds the writer back, and shows no part of a message that does not fit yet", async () => {
  const memory = createRing(3);
  const writer = new RingWriter(memory);
  const reader = new RingReader(memory);
  await writer.write(Float64Array.of(1, 2, 3, 4));
  let written = false;
  const waiting = writer.write(Float64Array.of(5, 6, 7, 8)).then(() => written = true);
  await new Promise((resolve) => setTimeout(resolve, 20));
  assert.deepEqual([written, reader.used], [false, 5]);
  assert.deepEqual([...await reader.read()], [1, 2, 3, 4]);
  await waiting;
  assert.deepEqual([...await reader.read()], [5, 6, 7, 8]);

  const reading = reader.read();
  writer.close();
  assert.equal(await reading, undefined);
});

test("a ring's counts wrap past 2^31 and 2^32", async () => {
  for (const start of [2 ** 31 - 5, -5]) {
    const memory = createRing(3);
    new Int32Array(memory).fill(start, 2, 4);
    const writer = new RingWriter(memory);
    const reader = new RingReader(memory);
    for (let i = 0; i < 10; i++) writer.write(Float64Array.of(i, -i - 1));
    for (let i = 0; i < 10; i++) assert.deepEqual([...await reader.read()], [i, -i - 1]);
  }
});

test("the trace derives from the command table", async () => {
  const writer = new CommandWriter(TABLE);
  const lines = [];
  writer.write("values", { serial: 3, list: [0.5] });
  writer.write("end", {});
  writer.commit();
  await serveCommands(TABLE, writer.readerEnd, { values() {}, end: () => writer.close() }, (line) => lines.push(line));
  assert.deepEqual(lines, ["values { serial: 3, list: Float64Array(1) [ 0.5 ] }", "end {}"]);
});

test("a disposed handle is an error, and never names the object that took its slot", async () => {
  const handles = new HandleAllocator(0);
  const table = new HandleTable();
  const old = handles.allocate();
  table.set(old, "old");
  assert.equal(table.delete(old), "old");
  handles.free(old);
  await assertFails(() => table.get(old), "DISPOSED");

  const reused = handles.allocate();
  assert.equal(reused, old + 1);
  assert.equal(table.find(reused), undefined);
  table.set(reused, "new");
  await assertFails(() => table.get(old), "DISPOSED");
  await assertFails(() => table.set(old, "late"), "DISPOSED");
  assert.equal(table.get(reused), "new");

  const foreign = new HandleAllocator(1).allocate();
  table.set(foreign, "a loader's");
  assert.deepEqual([table.get(reused), table.get(foreign)], ["new", "a loader's"]);
});

test("a writer that finds room just as it begins to wait still sends its next backlog", async () => {
  const memory = createRing(3);
  let staleLooks = 1;
  class Outrun extends RingWriter {
    get used() {
      return staleLooks-- > 0 ? 8 : super.used;
    }
  }
  const writer = new Outrun(memory);
  const reader = new RingReader(memory);
  await writer.write(Float64Array.of(1, 2, 3, 4));
  writer.write(Float64Array.of(5, 6, 7, 8));
  assert.deepEqual([...await reader.read(), ...await reader.read()], [1, 2, 3, 4, 5, 6, 7, 8]);
});
