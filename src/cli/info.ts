import { asBacklotError } from "../base/errors.ts";
import { quote } from "../base/names.ts";
import { printable } from "../base/text.ts";
import { infoJob } from "../batch/info.ts";
import { findInputs, forRunner } from "../batch/inputs.ts";
import type { Info } from "../info/info.ts";
import { catalogOf } from "../job/catalog.ts";
import { startRunner } from "../runner/start.ts";
import { Registry } from "../stages/loader/registry.ts";
import { readInput } from "./streams.ts";
import { describeFailure, printJson, sayError, sayWarning } from "./terminal.ts";

const counted = (count: number, noun: string): string =>
  `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
const rounded = (value: number): number => Number(value.toPrecision(3));

function lineFor(info: Info): string {
  const { triangles, lines, points, bounds, materials, textures, variants, animations, cameras, lights } = info;
  const counts = { triangle: triangles, line: lines, point: points };
  const lists = {
    variant: variants.map(quote),
    animation: animations.map(({ name, duration }, index) => `${name ? quote(name) : index} ${rounded(duration)} s`),
    camera: cameras.map(({ name }, index) => name ? quote(name) : index),
  };
  return [
    ...Object.entries(counts).map(([noun, count]) => count && counted(count, noun)),
    bounds?.size.map(rounded).join(" × "),
    counted(materials.length, "material"),
    textures.length && counted(textures.length, "texture"),
    lights.length && counted(lights.length, "light"),
    ...Object.entries(lists).map(([noun, all]) => all.length && `${counted(all.length, noun)} (${all.join(", ")})`),
  ].filter(Boolean).join(", ");
}

/** Gives the exit status. */
export async function infoCommand(input: string[], { json, ...flags }: Record<string, unknown>): Promise<number> {
  const job = await infoJob({ ...flags, input });
  const catalog = await catalogOf(job);
  const formats = { inputs: Registry.of(catalog.plugins).extensions, outputs: {}, passes: {} };
  await using runner = await startRunner(job);
  let status = 0;
  for (const { task, result } of findInputs(job, formats, catalog, await readInput(job))) {
    const { input } = task ?? result;
    try {
      if (result?.error) throw result.error;
      const info = task && await runner.describe(job, forRunner(task));
      if (json) printJson({ input, ...info ?? { warnings: result!.warnings, passedOver: true } });
      else if (info) console.log("%s", printable(`${quote(input)}: ${lineFor(info)}`));
      if (!json) (info ?? result!).warnings.forEach(sayWarning);
    } catch (thrown) {
      const { code, message } = asBacklotError(thrown);
      status = 1;
      sayError(describeFailure({ input, error: { message } }));
      if (json) printJson({ input, error: { code, message } });
    }
  }
  return status;
}
