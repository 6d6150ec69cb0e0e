// Starts the command of an npm install, on the Deno that came with it.
import { spawn } from "node:child_process";
import { createRequire } from "node:module";
import { constants } from "node:os";
import process from "node:process";
import { fileURLToPath } from "node:url";
import { BacklotError, messageOf } from "../../src/base/errors.ts";

/** From where a package has this file. */
const ENTRY = fileURLToPath(new URL("../../cli.js", import.meta.url));
// A global install has no package.json above it to tell Deno that npm manages its dependencies.
const FLAGS = ["--allow-all", "--quiet", "--node-modules-dir=manual", "--unstable-lazy-dynamic-imports"];
const PASSED_ON = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

export interface Program {
  path: string;
  args: string[];
  env: Record<string, string | undefined>;
}

/** The binary is in a platform package of `deno`, which is there even if install scripts were not run. */
function findDeno(): string {
  const { platform, arch } = process;
  const name = `@deno/${platform}-${arch}${platform === "linux" ? "-glibc" : ""}`;
  try {
    const wrapper = createRequire(import.meta.url).resolve("deno/package.json");
    return createRequire(wrapper).resolve(`${name}/deno${platform === "win32" ? ".exe" : ""}`);
  } catch (cause) {
    const fix = "Install again without --omit=optional, on macOS, Windows or Linux with glibc.";
    throw new BacklotError("MISSING_DEPENDENCY", `Deno was not installed with this package. ${fix}`, { cause });
  }
}

export function backlotWith(args: string[]): Program {
  return {
    path: findDeno(),
    args: ["run", ...FLAGS, ENTRY, ...args],
    env: { ...process.env, DENO_NO_UPDATE_CHECK: "1" },
  };
}

/** For a Node that cannot become another program. */
function runAsChild({ path, args, env }: Program): void {
  const child = spawn(path, args, { stdio: "inherit", env: { ...env, BACKLOT_LAUNCHER: `${process.pid}` } });
  // On Windows the child has had Ctrl-C already, and `kill` would leave it no time to tidy up.
  for (const signal of PASSED_ON) process.on(signal, () => process.platform === "win32" || child.kill(signal));
  child.on("exit", (status, signal) => process.exit(status ?? 128 + constants.signals[signal!]));
}

export function launch(args: string[]): void {
  try {
    const program = backlotWith(args);
    const { execve } = process as { execve?(path: string, args: string[], env: Program["env"]): never };
    if (execve && process.platform === "linux") {
      process.removeAllListeners("warning");
      execve(program.path, [program.path, ...program.args], program.env);
    }
    runAsChild(program);
  } catch (error) {
    console.error(`backlot: ${messageOf(error)}`);
    process.exitCode = 1;
  }
}
