// One command for a set of shots, against a command for each.
import { info } from "../mod.ts";
import { median, medianRatio, printTable, seconds, times, turnAbout } from "./support/figures.ts";
import type { Inputs } from "./support/inputs.ts";
import { backlotRender, wallTime } from "./support/processes.ts";

const ANGLES = ["front", "back", "left", "right", "top", "hero"];
const SIZES = ["512", "1024"];

export async function sets(inputs: Inputs): Promise<void> {
  const { model, quick, runs } = inputs;
  const angles = ANGLES.slice(0, quick ? 2 : undefined);
  const { variants } = await info(model);
  const shots = (variants.length > 0 ? variants.map((name) => [`--variant=${name}`]) : [[]])
    .flatMap((variant) =>
      angles.flatMap((angle) => SIZES.map((size) => [...variant, "--angle", angle, "--size", size]))
    );
  const draw = (folder: string, flags: string[]): Promise<number> =>
    wallTime(backlotRender(model, ...flags, "-o", inputs.path(folder, "{variant}-{angle}-{size}.png")));
  const together = (): Promise<number> => draw("set", ["--angle", angles.join(), "--size", SIZES.join()]);
  const apart = async (): Promise<number> =>
    (await Array.fromAsync(shots, (flags) => draw("alone", flags))).reduce((sum, time) => sum + time);
  await together();
  const [set, alone] = await turnAbout(runs, together, apart);

  const names = [...Deno.readDirSync(inputs.path("alone"))].filter(({ isFile }) => isFile).map(({ name }) => name);
  const bytesOf = (folder: string, name: string): string => Deno.readFileSync(inputs.path(folder, name)).toBase64();
  const unlike = names.find((name) => bytesOf("set", name) !== bytesOf("alone", name));
  if (unlike || names.length !== shots.length) throw new Error(`the set differs from its shots alone: ${unlike}`);
  printTable("A set of shots", [
    ["Pictures", "One command", "A command for each", "Ratio"],
    [String(shots.length), seconds(median(set)), seconds(median(alone)), times(medianRatio(alone, set))],
  ], `Every variant from ${angles.length} angles, at ${SIZES.join("² and ")}². Both ways give the same bytes.`);
}
