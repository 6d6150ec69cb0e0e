// Runs the programs that building needs.
import { rm } from "node:fs/promises";

export async function run(command: string, args: string[], cwd: string): Promise<string> {
  const { success, stdout, stderr } = await new Deno.Command(command, { args, cwd }).output();
  if (!success) throw new Error(`${command} ${args[0]} failed:\n${new TextDecoder().decode(stderr)}`);
  return new TextDecoder().decode(stdout).trim();
}

export async function inScratch<Result>(work: (scratch: string) => Promise<Result>): Promise<Result> {
  const scratch = await Deno.makeTempDir({ prefix: "backlot-build-" });
  return await work(scratch).finally(() => rm(scratch, { recursive: true }));
}
