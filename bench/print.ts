// The memory that large pictures take, and how a tiled one differs from one that is drawn whole.
import { count, mebibytes, printTable, seconds } from "./support/figures.ts";
import type { Inputs } from "./support/inputs.ts";
import { backlotRender, peakMemory, run, wallTime } from "./support/processes.ts";

const LOOK = ["--shadow", "--bloom"];

export async function print(inputs: Inputs): Promise<void> {
  const draw = (file: string, ...flags: string[]): ReturnType<typeof backlotRender> =>
    backlotRender(inputs.model, ...LOOK, ...flags, "-o", inputs.path(file));
  const sizes = inputs.quick ? [[3300, 3300]] : [[4096, 4096], [8192, 8192], [20_000, 12_000]];
  const rows = [["Picture", "Its bytes", "Time", "Peak memory"]];
  for (const [width, height] of sizes) {
    const program = draw("print.png", `--size=${width}x${height}`);
    rows.push([
      `${width}×${height}`,
      mebibytes(4 * width * height),
      seconds(await wallTime(program)),
      mebibytes(await peakMemory(program)),
    ]);
  }

  const side = inputs.quick ? 512 : 4096;
  const [tiled, whole] = await Array.fromAsync([side / 2, side], async (tile) => {
    await run(draw(`${tile}.npy`, `--size=${side}`, `--tile=${tile}`));
    return Deno.readFileSync(inputs.path(`${tile}.npy`));
  });
  let unlike = 0;
  for (let at = 0; at < whole.length; at += 4) {
    if ([0, 1, 2, 3].some((channel) => Math.abs(tiled[at + channel] - whole[at + channel]) > 1)) unlike++;
  }
  const note = `With ${LOOK.join(" ")}, to PNG. At ${side}², ${count(unlike)} of ${
    count(side * side)
  } pixels differ by more than 1/255
    from the picture drawn as one tile.`;
  printTable("Print sizes", rows, note);
}
