// The service's page in Chromium: how soon a drag shows.
import { startService } from "../src/serve/service.ts";
import { check } from "./support/checks.ts";
import { median, milliseconds, printTable } from "./support/figures.ts";
import type { Inputs } from "./support/inputs.ts";
import { inCheckout, run } from "./support/processes.ts";

export async function page(inputs: Inputs): Promise<void> {
  await using service = await startService({ port: 0 });
  const drags = inputs.quick ? 2 : 6 * inputs.runs;
  const args = [inCheckout("bench/three/drag.mjs"), service.url, inputs.model, `${drags}`];
  const times: Record<"quick" | "sharp", number[]> = JSON.parse(await run({ command: "node", args }));
  check(times.quick.length === drags, "some drags showed nothing");
  printTable(
    "The service's page",
    [
      ["From", "To", "Median"],
      ["A move of the pointer", "Its quick frame", milliseconds(median(times.quick))],
      ["Letting go", "The sharp picture, of 1024²", milliseconds(median(times.sharp))],
    ],
    `By the page's own clock, until the picture is decoded and in place. Chromium shares the cores. ${drags} drags.`,
  );
}
