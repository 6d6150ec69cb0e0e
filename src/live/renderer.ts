// The live renderer on Deno, whose session runs in the same process.
import { type Connection, LiveClient } from "./client.ts";
import { liveMethods } from "./methods.ts";

/**
 * A scene that stays on a device, as data. It works alike in Deno and in Node.
 *
 * ```ts
 * await using renderer = new LiveRenderer({ size: [320, 240] });
 * const ball = await renderer.add({ type: "sphere", material: { color: "tomato" } });
 * ball.position = [0, 1, 0];
 * const { color, depth } = await renderer.render();
 * ```
 */
export class LiveRenderer extends LiveClient {
  /** Starts a session. */
  protected connect(): unknown {
    const methods = liveMethods();
    const connection = {
      open: true,
      async call(method, request, { signal = new AbortController().signal, onEvent = () => {} } = {}) {
        return await methods[method](request, signal, onEvent);
      },
      retire() {
        connection.open = false;
      },
    } as Connection & { open: boolean };
    return connection;
  }
}
