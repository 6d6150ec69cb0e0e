// A real X server, with real input events and screenshots.
import { join } from "node:path";
import { assert, eventually, ROOT, tempFolder } from "../support/mod.ts";

const text = (words) => new TextEncoder().encode(`${words}\0`);

function connect(name) {
  const { symbols: x11 } = Deno.dlopen("libX11.so.6", {
    XOpenDisplay: { parameters: ["buffer"], result: "pointer" },
    XDefaultRootWindow: { parameters: ["pointer"], result: "u64" },
    XInternAtom: { parameters: ["pointer", "buffer", "i32"], result: "u64" },
    XChangeProperty: { parameters: ["pointer", "u64", "u64", "u64", "i32", "i32", "buffer", "i32"], result: "i32" },
    XSendEvent: { parameters: ["pointer", "u64", "i32", "i64", "buffer"], result: "i32" },
    XCloseDisplay: { parameters: ["pointer"], result: "i32" },
  });
  return [x11, x11.XOpenDisplay(text(name))];
}

/** Announces a screen's density as a desktop does. */
function setDpi(name, dpi) {
  const [x11, display] = connect(name);
  const [resources, string] = ["RESOURCE_MANAGER", "STRING"].map((atom) => x11.XInternAtom(display, text(atom), 0));
  const value = text(`Xft.dpi: ${dpi}\n`);
  x11.XChangeProperty(display, x11.XDefaultRootWindow(display), resources, string, 8, 0, value, value.length - 1);
  x11.XCloseDisplay(display);
}

/** Sends what a window manager does when the close button is pressed. */
function askToClose(name, window) {
  const [x11, display] = connect(name);
  const [protocols, deleteWindow] = ["WM_PROTOCOLS", "WM_DELETE_WINDOW"].map((atom) =>
    x11.XInternAtom(display, text(atom), 0)
  );
  const CLIENT_MESSAGE = 33n;
  const LONGS = 32n;
  const event = new BigUint64Array(24);
  event.set([CLIENT_MESSAGE, 0n, 0n, 0n, window, protocols, LONGS, deleteWindow]);
  x11.XSendEvent(display, window, 0, 0n, event);
  x11.XCloseDisplay(display);
}

/** `await using screen = await startScreen()`. Xvfb keeps its pixels in a file, which is the screenshot. */
export async function startScreen() {
  const folder = tempFolder();
  const args = [
    "-displayfd",
    "1",
    "-screen",
    "0",
    "800x600x24",
    "-fbdir",
    folder.path(),
    "-nolisten",
    "tcp",
    "-noreset",
  ];
  const server = new Deno.Command("Xvfb", { args, stdout: "piped", stderr: "null" }).spawn();
  const { value } = await server.stdout.getReader().read();
  const env = { DISPLAY: `:${new TextDecoder().decode(value).trim()}`, NO_COLOR: "1" };
  const programs = [];

  async function xdotool(...args) {
    const { stdout } = await new Deno.Command("xdotool", { args: args.map(String), env }).output();
    return new TextDecoder().decode(stdout).trim();
  }

  return {
    xdotool,
    /** The id of the window whose title matches. */
    window: (title) =>
      eventually(async () => {
        const id = await xdotool("search", "--onlyvisible", "--name", title);
        assert.match(id, /^\d+$/);
        return id;
      }),
    setDpi: (dpi) => setDpi(env.DISPLAY, dpi),
    close: (window) => askToClose(env.DISPLAY, BigInt(window)),
    /** Part of the screen, in the shape of a frame. */
    capture([width, height], [left, top] = [0, 0]) {
      const file = Deno.readFileSync(folder.path("Xvfb_screen0"));
      const header = new DataView(file.buffer);
      const start = header.getUint32(0) + 12 * header.getUint32(76);
      const stride = header.getUint32(48);
      const color = Uint8Array.from({ length: 4 * width * height }, (_, i) => {
        const x = left + (i >> 2) % width;
        const y = top + Math.floor((i >> 2) / width);
        return i % 4 === 3 ? 255 : file[start + y * stride + 4 * x + 2 - i % 4];
      });
      return { width, height, color };
    },
    /** Starts a Deno program on the screen. What it prints collects in `stdout` and `stderr`. */
    run(args, options = {}) {
      const process = new Deno.Command(Deno.execPath(), {
        args: ["run", "-A", "--quiet", "--config", join(ROOT, "deno.json"), ...args],
        stdout: "piped",
        stderr: "piped",
        ...options,
        env: { ...env, ...options.env },
      }).spawn();
      const program = { process, stdout: "", stderr: "" };
      const reading = ["stdout", "stderr"].map(async (name) => {
        for await (const text of process[name].pipeThrough(new TextDecoderStream())) program[name] += text;
      });
      program.ended = Promise.all([process.status, ...reading]).then(([status]) => (program.status = status).code);
      programs.push(program);
      return program;
    },
    async [Symbol.asyncDispose]() {
      for (const { process, status } of programs) if (!status) process.kill("SIGKILL");
      server.kill();
      await Promise.all([server.status, ...programs.map(({ ended }) => ended)]);
      folder[Symbol.dispose]();
    },
  };
}
