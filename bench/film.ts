// What a title costs a frame, and how a film's memory grows with its length.
import { checkFrameCount } from "./support/checks.ts";
import { mebibytes, median, milliseconds, printTable, times, turnAbout } from "./support/figures.ts";
import type { Inputs } from "./support/inputs.ts";
import { backlotRender, inCheckout, peakMemory, type Program, run, wallTime } from "./support/processes.ts";

const TITLE = ["--title=The lamp that lights your desk", `--watermark=${inCheckout("examples/film/logo.svg")}`];
const FEW = 2;

async function titles(inputs: Inputs): Promise<void> {
  const frames = inputs.quick ? 6 : 150;
  const spin = (count: number, flags: string[]): Program =>
    backlotRender(
      inputs.model,
      "-o",
      inputs.path("spin.mp4"),
      "--size=1280x720",
      "--turntable",
      `--frames=${count}`,
      ...flags,
    );
  const programs = [[], TITLE].flatMap((flags) => [spin(FEW, flags), spin(frames, flags)]);
  await run(programs[2]);
  const [a, b, c, d] = (await turnAbout(inputs.runs, ...programs.map((each) => () => wallTime(each)))).map(median);
  const plain = (b - a) / (frames - FEW);
  const titled = (d - c) / (frames - FEW);
  printTable(
    "A still title and a logo",
    [["A frame without", "With", "Ratio", "Added once"], [
      milliseconds(plain),
      milliseconds(titled),
      times(titled / plain),
      milliseconds(c - a),
    ]],
    `A turntable at 1280×720 to MP4: what each of ${frames} frames adds to a run of ${FEW}, medians of ${inputs.runs}.`,
  );
}

async function lengths(inputs: Inputs): Promise<void> {
  const advert = `--stage=${inCheckout("examples/film/advert.json")}`;
  const output = inputs.path("advert.mp4");
  const counts = inputs.quick ? [3, 30] : [100, 1000];
  const peaks = await Array.fromAsync(counts, async (frames) => {
    const peak = await peakMemory(
      backlotRender(inputs.model, advert, "-o", output, "--size=640x360", `--fps=${frames / 10}`),
    );
    await checkFrameCount(output, frames);
    return peak;
  });
  printTable(
    "A film at ten times the frames",
    [["Frames", "Peak memory", "Ratio"], [
      counts.join(" → "),
      peaks.map(mebibytes).join(" → "),
      times(peaks[1] / peaks[0]),
    ]],
    "The example advert at 640×360, with its cuts, cross-fade, titles and music. Memory is the process tree's PSS.",
  );
}

export async function film(inputs: Inputs): Promise<void> {
  await titles(inputs);
  await lengths(inputs);
}
