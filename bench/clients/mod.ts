// What a warm service saves, and what a loop costs from Python.
import { settle } from "../../src/batch/calls.ts";
import { runJob } from "../../src/batch/run.ts";
import { catalogOf } from "../../src/job/catalog.ts";
import { checkShots } from "../../src/job/job.ts";
import { SupervisedRunner } from "../../src/runner/supervised.ts";
import { startService } from "../../src/serve/service.ts";
import { median, medianRatio, milliseconds, printTable, times, turnAbout } from "../support/figures.ts";
import type { Inputs } from "../support/inputs.ts";
import { backlotRender, inCheckout, reportOf, script, wallTime } from "../support/processes.ts";

const UPLOAD_MEBIBYTES = [12, 120];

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

/** The model, with a chunk that no reader knows to bring it to a size. */
function padded(glb: Uint8Array, bytes: number): Uint8Array<ArrayBuffer> {
  const file = new Uint8Array(Math.max(bytes, glb.length + 8)).fill(1);
  file.set(glb);
  const view = new DataView(file.buffer);
  view.setUint32(8, file.length, true);
  view.setUint32(glb.length, file.length - glb.length - 8, true);
  return file;
}

/** For each size: the times of an upload, and of the same file from the disk on a renderer that is as warm. */
async function uploads(inputs: Inputs): Promise<number[][][]> {
  const { runs } = inputs;
  await using service = await startService({ port: 0, fields: { jobs: 1 } });
  await using runner = new SupervisedRunner();
  const lamp = await Deno.readFile(inCheckout("examples/lamp.glb"));
  const timed = (work: () => Promise<unknown>) => async (): Promise<number> => {
    const began = performance.now();
    await work();
    return performance.now() - began;
  };
  return await Array.fromAsync(UPLOAD_MEBIBYTES, async (size) => {
    const body = padded(lamp, size * 2 ** 20);
    await Deno.writeFile(inputs.path("padded.glb"), body);
    const shots = checkShots({ input: inputs.path("padded.glb"), size: 512, format: "png" }, await catalogOf());
    const fromDisk = timed(() => runJob(shots, {}, { runner }).then(settle));
    const posted = timed(async () => {
      const response = await fetch(`${service.url}/render?size=512`, { method: "POST", body });
      if (!response.ok) throw new Error(await response.text());
      await response.bytes();
    });
    await turnAbout(2, posted, fromDisk);
    return await turnAbout(runs, posted, fromDisk);
  });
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
  const uploaded = await uploads(inputs);
  const [python, deno] = await loops(inputs);
  const shown = (values: number[]): string => milliseconds(median(values));
  printTable(
    "From elsewhere",
    [
      ["Work", "Time", "Against", "Ratio"],
      [
        "A warm request for a 512² picture",
        shown(request),
        `${shown(command)} for the command`,
        `${times(medianRatio(command, request))} as fast`,
      ],
      ...uploaded.map(([posted, fromDisk], index) => [
        `An upload of ${UPLOAD_MEBIBYTES[index]} MiB`,
        shown(posted),
        `${shown(fromDisk)} from the disk`,
        `${times(medianRatio(posted, fromDisk))} as long`,
      ]),
      [
        "A step of a loop in Python",
        shown(python),
        `${shown(deno)} in Deno`,
        `${times(medianRatio(python, deno))} as long`,
      ],
    ],
    "The request and the command give the same bytes. An upload is the lamp, padded. A step sets a pose and gets colour and depth at 640×480.",
  );
}
