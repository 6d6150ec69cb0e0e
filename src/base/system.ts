// What differs on a system that cannot draw, and must send its jobs to one that can.
import { BacklotError } from "./errors.ts";

export const URL_VARIABLE = "BACKLOT_URL";
export const TOKEN_VARIABLE = "BACKLOT_TOKEN";
/** The id of npm's launcher, where that has started this process. */
export const LAUNCHER_VARIABLE = "BACKLOT_LAUNCHER";

export const CAN_DRAW: boolean = Deno.build.os === "linux";

export function checkSystem(): void {
  if (CAN_DRAW) return;
  const start = `docker run --rm -e ${TOKEN_VARIABLE} -p 127.0.0.1:8740:8740 backlot`;
  const settings = `set ${TOKEN_VARIABLE} to a secret and ${URL_VARIABLE} to http://localhost:8740`;
  throw new BacklotError("NO_DEVICE", `drawing needs Linux: ${settings}, and start the container with "${start}"`);
}

/** Fills in the service that the environment names. */
export function withRemote<Fields extends object>(fields: Fields): Fields & { remote?: string } {
  const { remote = Deno.env.get(URL_VARIABLE) } = fields as { remote?: string };
  return { ...fields, remote: remote || undefined };
}

const PR_SET_PDEATHSIG = 1;
const SIGKILL = 9n;

/** Has Linux end this process with its parent, which works even while this thread is stuck. */
export function dieWithParent(): void {
  const { symbols } = Deno.dlopen("libc.so.6", { prctl: { parameters: ["i32", "u64"], result: "i32" } });
  symbols.prctl(PR_SET_PDEATHSIG, SIGKILL);
}
