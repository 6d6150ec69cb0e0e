// Starts `backlot serve` on a free port of this machine.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { eventually, ROOT } from "./mod.ts";

export async function startService(flags = [], env = {}) {
  const args = ["run", "-A", "--quiet", join(ROOT, "cli.ts"), "serve", "--port", "0", ...flags];
  const child = new Deno.Command(Deno.execPath(), { args, env, stderr: "piped" }).spawn();
  const listening = Promise.withResolvers();
  let log = "";
  child.stderr.pipeThrough(new TextDecoderStream()).pipeTo(
    new WritableStream({
      write(text) {
        const [, url] = (log += text).match(/listening on (\S+),/) ?? [];
        if (url) listening.resolve(url);
      },
    }),
  ).then(() => listening.reject(new Error(log)));
  const url = await listening.promise;
  const load = async () => await (await fetch(`${url}/health`)).json();
  return {
    url,
    child,
    load,
    post: (path, body, init) => fetch(url + path, { method: "POST", body, ...init }),
    until: (wanted) => eventually(async () => wanted(await load()) || Promise.reject(new Error(`never: ${wanted}`))),
    /** The ids of its own children. */
    renderers: () =>
      readFileSync(`/proc/${child.pid}/task/${child.pid}/children`, "utf8").match(/\d+/g)?.map(Number) ?? [],
    async [Symbol.asyncDispose]() {
      await Promise.try(() => child.kill()).catch(() => {});
      await child.status;
    },
  };
}
