// Drives a headless Chromium by its DevTools protocol.
import { existsSync } from "node:fs";
import { EventEmitter, once } from "node:events";
import { eventually } from "./mod.ts";

export const BROWSER = ["google-chrome", "chromium", "chromium-browser"].find((name) =>
  Deno.env.get("PATH").split(":").some((path) => existsSync(`${path}/${name}`))
);

export const browserFlags = (profile) => [
  ...["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"],
  ...["--disable-component-update", "--disable-sync", `--user-data-dir=${profile}`, "--window-size=900,900"],
  // Root gets no sandbox, and nor does any user on recent Ubuntu. The pages are the tests' own.
  "--no-sandbox",
];

export async function openPage(profile, url) {
  const args = [...browserFlags(profile), "--remote-debugging-port=0", url];
  const browser = new Deno.Command(BROWSER, { args, stdout: "null", stderr: "null" }).spawn();
  const socket = await eventually(async () => {
    const [port] = Deno.readTextFileSync(`${profile}/DevToolsActivePort`).split("\n");
    const targets = await (await fetch(`http://127.0.0.1:${port}/json`)).json();
    return new WebSocket(targets.find(({ type }) => type === "page").webSocketDebuggerUrl);
  });
  await once(socket, "open");
  // An answer comes under its call's number, and an event under its name.
  const events = new EventEmitter();
  socket.onmessage = ({ data }) => {
    const { id, method = `${id}`, params, result, error } = JSON.parse(data);
    events.emit(method, params ?? result, error);
  };
  let calls = 0;
  async function send(method, params) {
    socket.send(JSON.stringify({ id: ++calls, method, params }));
    const [result, error] = await once(events, `${calls}`);
    if (error) throw new Error(`${method}: ${error.message}`);
    return result;
  }
  return {
    send,
    events,
    /** Runs a function in the page. */
    async run(work, ...given) {
      const expression = `(${work})(...${JSON.stringify(given)})`;
      const options = { expression, returnByValue: true, awaitPromise: true };
      const { result, exceptionDetails } = await send("Runtime.evaluate", options);
      if (exceptionDetails) throw new Error(result.description);
      return result.value;
    },
    async [Symbol.asyncDispose]() {
      socket.send(JSON.stringify({ id: 0, method: "Browser.close" }));
      await browser.status;
    },
  };
}
