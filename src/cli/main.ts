import { asBacklotError } from "../base/errors.ts";
import { CAN_DRAW, dieWithParent, LAUNCHER_VARIABLE, withRemote } from "../base/system.ts";
import { warmUp } from "../runner/warm_up.ts";
import { sayError } from "./terminal.ts";

const FAILED = 1;
const WRONG_USAGE = 2;

/** Runs the command, and gives its exit status. */
export async function main(args: string[]): Promise<number> {
  // A batch is drawn by a child process, so only what looks like one model is worth Workers here.
  const [command, input = "", next = "-"] = args;
  const isLone = /^-$|^[^-].*\.\w+$/.test(input) && next.startsWith("-");
  const isRemote = withRemote({}).remote || args.some((word) => word.startsWith("--remote"));
  const drawsHere = command === "render" && CAN_DRAW && !isRemote;
  // npm's launcher stays between this process and whoever may kill it.
  if (CAN_DRAW && Deno.env.get(LAUNCHER_VARIABLE) === String(Deno.ppid)) dieWithParent();
  if (drawsHere && isLone) warmUp(args);
  else if (drawsHere && /^[^-]/.test(input)) {
    (await import("../runner/supervised.ts")).startChildEarly();
  }
  try {
    return await (await import("./program.ts")).runProgram(args);
  } catch (thrown) {
    const { code, message } = asBacklotError(thrown);
    sayError(message);
    return code === "INVALID_ARGUMENT" ? WRONG_USAGE : FAILED;
  }
}
