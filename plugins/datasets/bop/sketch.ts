// Draws the visible masks of a BOP dataset, for a report.
import { existsSync } from "node:fs";
import { join, parse } from "node:path";
import type { Sketch } from "../../../plugin.ts";
import { masksIn } from "../objects/tools.ts";
import { sixDigits } from "./layout.ts";

export async function* sketch(_: string, earlier: readonly Sketch[]): AsyncGenerator<Sketch> {
  for (const base of earlier) {
    const { dir, name } = parse(base.picture);
    const maskAt = (index: number): string => join(dir, "../mask_visib", `${name}_${sixDigits(index)}.png`);
    for (let index = 0; existsSync(maskAt(index)); index++) {
      yield { ...base, marks: await masksIn(maskAt(index), index + 1) };
    }
  }
}
