// Runs programs, and measures their time or their memory.
import { readdirSync, readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

export interface Program {
  command: string;
  args: string[];
  env?: Record<string, string>;
}

const SAMPLE_MS = 25;

/** The path of a file in the checkout. */
export const inCheckout = (path: string): string => fileURLToPath(new URL(`../../${path}`, import.meta.url));

export function script(path: string, ...args: (string | number)[]): Program {
  const flags = ["run", "-A", "--quiet", "--config", inCheckout("deno.json")];
  return { command: Deno.execPath(), args: [...flags, inCheckout(path), ...args.map(String)] };
}

export const backlotRender = (...args: string[]): Program => script("cli.ts", "render", ...args);

function start({ command, args, env }: Program): { pid: number; printed: Promise<string> } {
  const child = new Deno.Command(command, { args, env, stdin: "null", stdout: "piped", stderr: "piped" }).spawn();
  const printed = child.output().then(({ success, stdout, stderr }) => {
    if (success) return new TextDecoder().decode(stdout);
    const lastWords = new TextDecoder().decode(stderr.length > 0 ? stderr : stdout.subarray(-1000));
    throw new Error(`${[command, ...args].join(" ")} failed:\n${lastWords}`);
  });
  return { pid: child.pid, printed };
}

/** Gives what it printed. */
export const run = (program: Program): Promise<string> => start(program).printed;

/** For a program that prints its own measurements as JSON. */
export const reportOf = async <Report>(program: Program): Promise<Report> => JSON.parse(await run(program));

/** Milliseconds from its start to its exit. */
export async function wallTime(program: Program): Promise<number> {
  const began = performance.now();
  await run(program);
  return performance.now() - began;
}

/** Milliseconds for which it and its children kept a core busy. */
export async function cpuTime({ command, args, env }: Program): Promise<number> {
  const timed = 'TIMEFORMAT="%U %S"; { time "$@" >&3 2>&3; } 3>&2 2>&1';
  const printed = await run({
    command: "bash",
    args: ["-c", timed, "bash", command, ...args],
    env: { ...env, LC_NUMERIC: "C" },
  });
  return 1000 * printed.split(" ").reduce((sum, part) => sum + Number(part), 0);
}

/** Empty for a process that has ended in the meantime. */
function readProcess(pid: string, file: string): string {
  try {
    return readFileSync(`/proc/${pid}/${file}`, "utf8");
  } catch {
    return "";
  }
}

function treeMemory(root: number): number {
  const children = Map.groupBy(
    readdirSync("/proc").filter((name) => /^\d+$/.test(name)),
    (pid) => readProcess(pid, "stat").match(/.*\) \S (\d+)/s)?.[1],
  );
  const total = (pid: string): number => {
    const own = 1024 * Number(readProcess(pid, "smaps_rollup").match(/^Pss: +(\d+)/m)?.[1] ?? 0);
    return (children.get(pid) ?? []).reduce((sum, child) => sum + total(child), own);
  };
  return total(String(root));
}

/** The most bytes of PSS that it and its descendants held at once. Sampling slows it, so this run is never timed. */
export async function peakMemory(program: Program): Promise<number> {
  const { pid, printed } = start(program);
  let peak = 0;
  const timer = setInterval(() => peak = Math.max(peak, treeMemory(pid)), SAMPLE_MS);
  await printed.finally(() => clearInterval(timer));
  return peak;
}

/** An X server of its own. A program reaches it by `env`. */
export async function startXvfb(): Promise<{ env: Record<string, string> } & AsyncDisposable> {
  const args = ["-displayfd", "1", "-screen", "0", "1280x1024x24", "-nolisten", "tcp", "-noreset"];
  const server = new Deno.Command("Xvfb", { args, stdout: "piped", stderr: "null" }).spawn();
  const { value } = await server.stdout.getReader().read();
  if (!value) throw new Error("Xvfb did not start");
  return {
    env: { DISPLAY: `:${new TextDecoder().decode(value).trim()}` },
    async [Symbol.asyncDispose](): Promise<void> {
      server.kill();
      await server.status;
    },
  };
}
