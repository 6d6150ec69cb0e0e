// A job may ask for a set of shots of each input. Each of those is a job of its own, and the same as if it were alone.
import { BacklotError } from "../base/errors.ts";
import type { Size } from "../base/math.ts";
import { PathTemplate } from "../base/template.ts";
import { plainName } from "../base/text.ts";
import type { Options } from "../plugin/options.ts";
import { DEFAULT_SIZE } from "../data/view.ts";
import { ANGLES } from "./options.ts";

type Fields = Record<string, unknown>;

/** What tells a set's shots apart in their names. */
export interface Labelled {
  output: string;
  angle?: string;
  variant?: string | number;
  size?: Size;
}

export const EVERY_VARIANT = "*";
const MOST_SHOTS = 1000;
const LONGEST_LABEL = 60;

export function checkShotCount(count: number): void {
  if (count <= MOST_SHOTS) return;
  throw new BacklotError("LIMIT_EXCEEDED", `the set has ${count} shots of one input, past the limit of ${MOST_SHOTS}`);
}

/** A shot's fields replace the job's, and those of the job's that cannot go with them. */
function overridden(job: Fields, shot: Fields, options: Options): Fields {
  const isOn = (name: string): boolean => shot[name] !== undefined && shot[name] !== false;
  const givesWay = (name: string): boolean =>
    options[name].excludes?.some(isOn) ||
    Object.keys(shot).some((own) => isOn(own) && options[own].excludes?.includes(name));
  return { ...Object.fromEntries(Object.entries(job).filter(([name]) => !givesWay(name))), ...shot };
}

/** Two numbers are a width and a height. Any other list is of several sizes, and a lone number is a square. */
function sizesIn(given: unknown): unknown[] {
  const isOne = !Array.isArray(given) || (given.length === 2 && given.every((side) => typeof side === "number"));
  return (isOne ? [given] : given).map((size) => typeof size === "number" ? [size, size] : size);
}

/** The fields of each shot, with one output, one size and one angle. The fields have been checked one by one. */
export function splitIntoShots({ shots = [{}], ...job }: Fields, options: Options): Fields[] {
  const all: Fields[] = [];
  for (const fields of (shots as Fields[]).map((shot) => overridden(job, shot, options))) {
    const sizes = sizesIn(fields.size);
    for (const output of [fields.output].flat() as (string | undefined)[]) {
      const usual = new PathTemplate(output ?? "").has("angle") ? ANGLES : undefined;
      const angles = [...new Set([fields.angle ?? usual].flat())];
      checkShotCount(all.length + sizes.length * angles.length);
      for (const angle of angles) for (const size of sizes) all.push({ ...fields, output, size, angle });
    }
  }
  return all.map((fields) => Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined)));
}

export function wantsEveryVariant({ variant, output }: Labelled): boolean {
  return variant === undefined ? new PathTemplate(output).has("variant") : variant === EVERY_VARIANT;
}

/** A variant's name comes from a stranger's file, and must stay one name in one folder. */
function labelOf(variant: string | number): string {
  return [...plainName(String(variant))].slice(0, LONGEST_LABEL).join("");
}

/** What a shot calls each of a model's variants: its name, or its index where that would not tell it apart. */
export function variantKeys(names: readonly string[]): (string | number | undefined)[] {
  if (names.length === 0) return [undefined];
  const keys: (string | number)[] = names.map((name, index) => ["", EVERY_VARIANT].includes(name) ? index : name);
  // An index may in turn be another variant's name.
  for (let clashing = true; clashing;) {
    const groups = Map.groupBy(keys.keys(), (index) => labelOf(keys[index]).toLowerCase());
    const clashes = [...groups.values()].filter(({ length }) => length > 1).flat();
    for (const index of clashes) keys[index] = index;
    clashing = clashes.length > 0;
  }
  return keys;
}

/** What `{angle}`, `{variant}` and `{size}` stand for. */
export function labelsOf(
  { angle = "hero", variant = "default", size = DEFAULT_SIZE }: Labelled,
): Record<"angle" | "variant" | "size", string> {
  return { angle, variant: labelOf(variant), size: [...new Set(size)].join("x") };
}
