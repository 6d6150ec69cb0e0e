// Reads `.trouble` files, each of which names a way to bring the process down, and writes `.stuck` files halfway.
import { definePlugin, invalid } from "../../plugin.ts";

const TROUBLES = {
  crash: () => new Deno.UnsafePointerView(Deno.UnsafePointer.create(8n)).getUint8(),
  refuse: () => invalid("it is no good"),
  hang: () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0),
  async hog() {
    // It stops at 2 GiB, so that a broken guard fails the test and not the machine.
    const held = [];
    while (held.length < 32) held.push(await Promise.resolve(new Uint8Array(2 ** 26).fill(1)));
    TROUBLES.hang();
  },
};

const BUSY = {
  spinning: TROUBLES.hang,
  swelling() {
    const held = Array.from({ length: 32 }, () => new Uint8Array(2 ** 26).fill(1));
    TROUBLES.hang();
    return held[0];
  },
};

export default definePlugin(import.meta, () => ({
  name: "trouble",
  load: (assets) =>
    assets.format(".trouble", (bytes) => {
      // A second line names a file in which to count the attempts.
      const [trouble, tally] = new TextDecoder().decode(bytes).trim().split("\n");
      if (tally) Deno.writeTextFileSync(tally, "x", { append: true });
      return TROUBLES[trouble]();
    }),
  // A dataset is written on a process's main thread.
  job: (jobs) =>
    jobs.add({
      datasets: Object.entries(BUSY).map(([format, work]) => ({
        format,
        file: `${format}.txt`,
        record: () => null,
        async *write() {
          yield work();
        },
      })),
    }),
  output: (sinks) =>
    sinks.format(".stuck", {
      alpha: true,
      accepts: { color: { channels: "rgba", type: "uint8" } },
      open: (path) => ({ write: () => (Deno.writeTextFileSync(path, String(Deno.pid)), TROUBLES.hang()) }),
    }),
}));
