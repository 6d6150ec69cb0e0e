import { once } from "node:events";
import { Worker } from "node:worker_threads";
import { box, Camera, Material, Node, Scene, Standard } from "../../mod.ts";
import { closeSwapChain, createSwapChain, SwapChainConsumer, SwapChainProducer } from "../../src/channel/swap_chain.ts";
import { Context } from "../../src/gpu/context.ts";
import { openDevice } from "../../src/gpu/devices.ts";
import { assert, assertFails, eventually, renderTest, test } from "../support/mod.ts";

const nextMessage = async (worker) => (await once(worker, "message"))[0];

async function startPair(policy, options) {
  const group = await openDevice("auto", 2);
  const chain = createSwapChain(policy);
  const workers = ["producer", "consumer"].map((role, index) => {
    const ticket = { shimPath: group.shimPath, group: group.address, index, software: true, timeoutSeconds: 60 };
    return new Worker(new URL("./fixtures/swap_worker.ts", import.meta.url), {
      workerData: { role, ticket, chain, ...options },
    });
  });
  return {
    producer: workers[0],
    consumer: workers[1],
    async [Symbol.asyncDispose]() {
      for (const worker of workers) {
        worker.postMessage("release");
        await nextMessage(worker);
        await worker.terminate();
      }
      await group.destroy();
    },
  };
}

test("10,000 frames pass a queue with none torn, stale or lost, while its slots are resized", async () => {
  const count = 10_000;
  await using pair = await startPair("queue", { count });
  const [produced, consumed] = await Promise.all([nextMessage(pair.producer), nextMessage(pair.consumer)]);
  assert.deepEqual(consumed.frames, Array.from({ length: count }, (_, i) => i + 1));
  assert.deepEqual(consumed.spoilt, []);
  assert.deepEqual([produced.fencesInserted, consumed.fenceWaits, consumed.fencesInserted], [count, count, count]);
  assert.ok(produced.fenceWaits >= count - 3, "only a slot's first use needs no wait");
});

test("under `latest`, frames only move forward and none is torn", async () => {
  await using pair = await startPair("latest", { count: 5000 });
  const [, { frames, spoilt }] = await Promise.all([nextMessage(pair.producer), nextMessage(pair.consumer)]);
  assert.deepEqual(spoilt, []);
  assert.ok(frames.every((frame, i) => i === 0 || frame > frames[i - 1]));
});

test("under `latest`, a consumer that holds a frame never blocks the producer, nor loses that frame", async () => {
  await using pair = await startPair("latest", { count: 2000, holdsFirst: true });
  await nextMessage(pair.consumer);
  pair.producer.postMessage("go on");
  await nextMessage(pair.producer);
  pair.consumer.postMessage("go on");
  const { frames, spoilt } = await nextMessage(pair.consumer);
  assert.deepEqual([frames, spoilt], [[1, 2000], []]);
});

test("a slot changes hands only after the fence of its last user has signalled", async () => {
  const log = [];
  const signals = new Map();
  const fencesOf = (who) => ({
    insertFence() {
      const fence = signals.size + 1;
      signals.set(fence, Promise.withResolvers());
      log.push(`${who} inserts ${fence}`);
      return fence;
    },
    waitForFence(fence) {
      log.push(`${who} awaits ${fence}`);
      return signals.get(fence).promise;
    },
  });
  const heldBackBy = async (fence, acquiring) => {
    const later = new Promise((resolve) => setTimeout(resolve, 10, "waiting"));
    assert.equal(await Promise.race([acquiring, later]), "waiting");
    signals.get(fence).resolve();
    return await acquiring;
  };
  const chain = createSwapChain("queue", 1);
  const producer = new SwapChainProducer(chain, fencesOf("producer"));
  const consumer = new SwapChainConsumer(chain, fencesOf("consumer"));
  const contents = { frame: 9, width: 2, height: 3, attachments: [4, 5], bottomUp: true };

  await assertFails(() => producer.publish(0, contents), "INTERNAL", /not held/);
  producer.publish(await producer.acquire(), contents);
  const slot = await heldBackBy(1, consumer.acquire());
  assert.deepEqual(slot, { index: 0, ...contents });
  consumer.release(slot);
  await assertFails(() => consumer.release(slot), "INTERNAL", /not held/);
  assert.equal(await heldBackBy(2, producer.acquire()), 0);
  assert.deepEqual(log, ["producer inserts 1", "consumer awaits 1", "consumer inserts 2", "producer awaits 2"]);

  const waiting = consumer.acquire();
  closeSwapChain(chain);
  assert.equal(await waiting, undefined);
});

renderTest(
  "every fence of an upload, a frame and a deletion is awaited by the context that follows",
  async (renderer) => {
    const model = await renderer.load(new URL("../../examples/lamp.glb", import.meta.url));
    const scene = new Scene();
    scene.add(model);
    scene.add(new Node({ mesh: box({ width: 0.01 }), material: new Material(Standard) }));
    for (let i = 0; i < 3; i++) await renderer.render(scene, Camera.framing(scene));
    const { loader, render, readback } = renderer.stats;
    assert.ok(loader.fencesInserted >= 3, "meshes, textures and the environment each arrive behind a fence");
    // One frame at a time uses one slot, which the render Worker must wait for from the second frame on.
    assert.deepEqual([render.fencesInserted, render.fenceWaits], [3, loader.fencesInserted + 2]);
    // For each frame, the slot's fence and that of the copy into mapped memory, which software does without.
    const fences = renderer.device.software && !Deno.env.has("BACKLOT_SOFTWARE_SHORTCUTS") ? 3 : 6;
    assert.deepEqual([readback.fencesInserted, readback.fenceWaits, loader.fenceWaits], [fences, fences, 0]);

    model.dispose();
    await eventually(() => {
      const { loader, render } = renderer.stats;
      assert.equal(loader.liveObjects, 1, "only the environment is left");
      assert.ok(loader.fenceWaits > 0 && loader.fenceWaits === render.fencesInserted - 3);
    });
  },
);

test("a context that has been released refuses to touch its group, which may be freed by then", async () => {
  const group = await openDevice("auto", 1);
  const context = new Context({
    shimPath: group.shimPath,
    group: group.address,
    index: 0,
    software: true,
    timeoutSeconds: 60,
  });
  const spent = context.insertFence();
  const late = context.insertFence();
  await context.waitForFence(spent);
  await assertFails(context.waitForFence(spent), "INTERNAL", /awaited twice/);
  await context.release();
  await group.destroy();
  await assertFails(context.waitForFence(late), "DISPOSED");
  await assertFails(() => context.insertFence(), "DISPOSED");
});
