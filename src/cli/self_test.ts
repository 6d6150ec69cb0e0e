// `backlot doctor --test`: a line for each mechanism, fit to paste into a bug report.
import { release } from "node:os";
import { messageOf } from "../base/errors.ts";
import { printable } from "../base/text.ts";
import { VERSION } from "../base/version.ts";
import { choosePlugins } from "../defaults.ts";
import { openRenderer } from "../renderer/renderer.ts";
import { CHECKS, isUnable } from "../self_test/checks.ts";
import { printJson } from "./terminal.ts";

/** A device that hangs must not keep its user waiting for long. */
const TIMEOUT_SECONDS = 60;

interface Result {
  check: string;
  status: "ok" | "wrong" | "skipped";
  detail: string;
  milliseconds: number;
}

/** Gives the exit status: 1 if any answer is wrong. */
export async function selfTestCommand({ json, device: choice }: { json?: boolean; device?: string }): Promise<number> {
  const print = (line: string): void => json ? undefined : console.log("%s", printable(line));
  const open = (): ReturnType<typeof openRenderer> =>
    openRenderer({ device: choice, timeoutSeconds: TIMEOUT_SECONDS }, choosePlugins());
  let renderer = await open();
  const { device } = renderer;
  const system = `Backlot ${VERSION}, Deno ${Deno.version.deno}, Linux ${release()} on ${Deno.build.arch}`;
  print(`${system}\n${device.name}, ${device.software ? "software" : "GPU"}, OpenGL ${device.version}`);

  const results: Result[] = [];
  for (const [check, run] of Object.entries(CHECKS)) {
    if (renderer.closed) renderer = await open();
    const began = performance.now();
    const outcome = await run(renderer).then(
      (detail) => ({ status: "ok", detail }) as const,
      (error) => ({ status: isUnable(error) ? "skipped" : "wrong", detail: messageOf(error) }) as const,
    );
    const milliseconds = Math.round(performance.now() - began);
    results.push({ check, ...outcome, milliseconds });
    print(`${outcome.status.padEnd(8)}${check.padEnd(10)}${`${milliseconds} ms`.padStart(9)}  ${outcome.detail}`);
  }
  await renderer.close();

  const ok = results.every(({ status }) => status !== "wrong");
  if (json) printJson({ ok, system, device, results });
  return ok ? 0 : 1;
}
