// Headless Chromium, and the loopback server that feeds it.
import { once } from "node:events";
import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { Buffer } from "node:buffer";
import { basename, delimiter, dirname, extname, join, resolve, sep } from "node:path";
import process from "node:process";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

const TYPES = { ".html": "text/html", ".js": "text/javascript", ".wasm": "application/wasm" };
const QUIET_FLAGS = [
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  "--no-first-run",
  "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
];
const FLAGS = [
  ...QUIET_FLAGS,
  // The system's EGL driver, as Backlot uses, and not the bundled SwiftShader, which is slower.
  "--use-gl=angle",
  "--use-angle=gles-egl",
  "--ignore-gpu-blocklist",
  "--disable-gpu-watchdog",
];

function findChromium() {
  const name = process.env.CHROMIUM || "chromium-headless-shell";
  const found = process.env.PATH.split(delimiter).map((folder) => resolve(folder, name)).find(existsSync);
  if (!found) throw new Error(`${name} was not found. CHROMIUM names another browser.`);
  return found;
}

/** `GET /<n>/<file>` reads from the nth folder, and `POST /<key>` hands its body to `receive`. */
async function serve(folders, receive) {
  const server = createServer(async (request, response) => {
    try {
      const [, head, ...rest] = decodeURIComponent(request.url.split("?")[0]).split("/");
      if (request.method === "POST") {
        const chunks = [];
        for await (const chunk of request) chunks.push(chunk);
        await receive(head, Buffer.concat(chunks));
        return response.end();
      }
      const file = join(folders[head], ...rest);
      if (!file.startsWith(join(folders[head], sep))) throw new Error("outside the served folder");
      const body = await readFile(file);
      response.writeHead(200, { "content-type": TYPES[extname(file)] ?? "application/octet-stream" }).end(body);
    } catch (error) {
      console.error(`${request.method} ${request.url}: ${error.message}`);
      response.writeHead(404).end();
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return server;
}

/** With no WebGL, for a page that needs none. */
export const openPlainBrowser = () =>
  chromium.launch({ executablePath: findChromium(), args: [...QUIET_FLAGS, "--disable-gpu"] });

/** Opens a page whose `call(name, ...args)` runs an export of a module. Its content policy bars other origins. */
export async function openPage(receive, module = "page.js") {
  const browser = await chromium.launch({
    executablePath: findChromium(),
    args: FLAGS,
    // Chromium refuses to start its sandbox as root.
    chromiumSandbox: process.getuid() !== 0,
    env: { ...process.env, EGL_PLATFORM: "surfaceless" },
  });
  const folders = [dirname(fileURLToPath(import.meta.url))];
  const server = await serve(folders, receive);
  const page = await browser.newPage({ viewport: null });
  page.on("pageerror", (error) => console.error(`page: ${error.message}`));
  await page.goto(`http://127.0.0.1:${server.address().port}/0/index.html`);

  return {
    version: browser.version(),
    call: (name, ...args) =>
      page.evaluate(async ([url, name, args]) => (await import(url))[name](...args), [`/0/${module}`, name, args]),
    /** Serves the file's folder, and gives the file's URL. */
    url(file) {
      const folder = dirname(resolve(file));
      if (!folders.includes(folder)) folders.push(folder);
      return `/${folders.indexOf(folder)}/${encodeURIComponent(basename(file))}`;
    },
    async close() {
      await browser.close();
      server.close();
    },
  };
}
