// A posed robot's colour and depth from Python, against MuJoCo. The `python3` on PATH must have it.
import { check } from "../support/checks.ts";
import { mebibytes, median, milliseconds, printTable, times, turnAbout } from "../support/figures.ts";
import type { Inputs } from "../support/inputs.ts";
import { inCheckout, peakMemory, type Program, reportOf } from "../support/processes.ts";

interface Report {
  step: number;
  /** Of the last frame: how many pixels have a depth, and their mean. */
  covered: number;
  depth: number;
}

/** MuJoCo's depth is one of four samples, and Backlot's that of the pixel's centre. */
const AGREEMENT = 0.02;

export async function robot(inputs: Inputs): Promise<void> {
  const steps = inputs.quick ? 4 : 100;
  const loop = (side: string, count = steps): Program => ({
    command: "python3",
    args: [inCheckout("bench/robot/loop.py"), side, inputs.path(), `${count}`],
    env: { PYTHONPATH: inCheckout("clients/python") },
  });
  const sides = ["loop", "stack", "mujoco"].map((side) => () => reportOf<Report>(loop(side)));
  const reports = await turnAbout(inputs.runs, ...sides);
  for (const name of ["covered", "depth"] as const) {
    const values = reports.map(([report]) => report[name]);
    check(Math.max(...values) < (1 + AGREEMENT) * Math.min(...values), `the sides draw different arms: ${values}`);
  }
  const peaks = await Array.fromAsync([steps, 10 * steps], (count) => peakMemory(loop("loop", count)));
  printTable(
    "A posed robot from Python",
    [["A step", "In a stack", "MuJoCo", `Peak memory, ${steps} → ${10 * steps} steps`], [
      ...reports.map((runs) => milliseconds(median(runs.map(({ step }) => step)))),
      `${peaks.map(mebibytes).join(" → ")}, ${times(peaks[1] / peaks[0])}`,
    ]],
    `An arm of 7 joints and 137,000 triangles, as colour and depth at 640×480 with 4 samples. Medians of ${inputs.runs}.`,
  );
}
