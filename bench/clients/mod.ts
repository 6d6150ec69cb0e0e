// What a warm service saves, and what a loop costs from Python.
import { startService } from "../../src/serve/service.ts";
import { median, medianRatio, milliseconds, printTable, times, turnAbout } from "../support/figures.ts";
import type { Inputs } from "../support/inputs.ts";
import { backlotRender, inCheckout, reportOf, script, wallTime } from "../support/processes.ts";

async function requestAgainstCommand({ model, runs }: Inputs, output: string): Promise<number[][]> {
  await using service = await startService({ port: 0, fields: { jobs: 1 } });
  const body = await Deno.readFile(model);
  async function request(): Promise<number> {
    const began = performance.now();
    const answer = await (await fetch(`${service.url}/render?size=512`, { method: "POST", body })).bytes();
    const time = performance.now() - began;
    if (answer.toBase64() !== Deno.readFileSync(output).toBase64()) throw new Error("the two pictures differ");
    return time;
  }
  const command = (): Promise<number> => wallTime(backlotRender(model, "--size", "512", "-o", output));
  await turnAbout(3, command, request);
  return await turnAbout(runs, request, command);
}

async function loops({ model, runs, quick }: Inputs): Promise<number[][]> {
  const count = quick ? 5 : 60;
  const args = [inCheckout("bench/clients/loop.py"), model, String(count)];
  const python = { command: "/usr/bin/python3", args, env: { PYTHONPATH: inCheckout("clients/python") } };
  const sides = [python, script("bench/clients/loop.ts", model, count)];
  const reports = await turnAbout(runs, ...sides.map((side) => () => reportOf<{ ms: number; covered: number }>(side)));
  if (reports[0][0].covered !== reports[1][0].covered || !reports[0][0].covered) throw new Error("the loops differ");
  return reports.map((side) => side.map(({ ms }) => ms / count));
}

export async function clients(inputs: Inputs): Promise<void> {
  const [request, command] = await requestAgainstCommand(inputs, inputs.path("command.png"));
  const [python, deno] = await loops(inputs);
  const shown = (values: number[]): string => milliseconds(median(values));
  printTable("From elsewhere", [
    ["Work", "Time", "Against", "Ratio"],
    [
      "A warm request for a 512² picture",
      shown(request),
      `${shown(command)} for the command`,
      `${times(medianRatio(command, request))} as fast`,
    ],
    [
      "A step of a loop in Python",
      shown(python),
      `${shown(deno)} in Deno`,
      `${times(medianRatio(python, deno))} as long`,
    ],
  ], "The request and the command give the same bytes. A step sets a pose and gets colour and depth at 640×480.");
}
