// A job may ask for a set of shots of each input. Each of those is a job of its own, and the same as if it were alone.
import { BacklotError } from "../base/errors.ts";
import type { Size } from "../base/math.ts";
import { PathTemplate } from "../base/template.ts";
import { plainName } from "../base/text.ts";
import type { Options } from "../plugin/options.ts";
import { DEFAULT_SIZE } from "../data/view.ts";

type Fields = Record<string, unknown>;

/** What tells a set's shots apart in their names. */
export interface Labelled {
  output: string;
  /** The values of the options that have `every`, by the placeholders that they fill. */
  outputLabels: Readonly<Record<string, string>>;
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
export function overridden(job: Fields, shot: Fields, options: Options): Fields {
  const isOn = (name: string): boolean => shot[name] !== undefined && shot[name] !== false;
  const givesWay = (name: string): boolean =>
    options[name]?.excludes?.some(isOn) ||
    Object.keys(shot).some((own) => isOn(own) && options[own]?.excludes?.includes(name));
  return { ...Object.fromEntries(Object.entries(job).filter(([name]) => !givesWay(name))), ...shot };
}

/** Two numbers are a width and a height. Any other list is of several sizes, and a lone number is a square. */
export function sizesIn(given: unknown): unknown[] {
  const isOne = !Array.isArray(given) || (given.length === 2 && given.every((side) => typeof side === "number"));
  return (isOne ? [given] : given).map((size) => typeof size === "number" ? [size, size] : size);
}

/** A shot for each value of each option that has `every`. The first option's values change slowest. */
function withEachValue(fields: Fields, output: string | undefined, options: Options): Fields[] {
  let shots = [fields];
  for (const [name, { fills, every }] of Object.entries(options)) {
    if (!fills || !every) continue;
    const usual = new PathTemplate(output ?? "", [fills]).has(fills) ? every : undefined;
    const values = [...new Set([fields[name] ?? usual].flat())];
    checkShotCount(shots.length * values.length);
    shots = shots.flatMap((shot) => values.map((value) => ({ ...shot, [name]: value })));
  }
  return shots;
}

/** The fields of each shot, with one output and one value of each list. The fields have been checked one by one. */
export function splitIntoShots({ shots = [{}], ...job }: Fields, options: Options): Fields[] {
  const all: Fields[] = [];
  for (const fields of (shots as Fields[]).map((shot) => overridden(job, shot, options))) {
    const sizes = sizesIn(fields.size);
    for (const output of [fields.output].flat() as (string | undefined)[]) {
      const variations = withEachValue(fields, output, options);
      checkShotCount(all.length + sizes.length * variations.length);
      for (const variation of variations) for (const size of sizes) all.push({ ...variation, output, size });
    }
  }
  return all.map((fields) => Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined)));
}

/** A shot's fields, less those that only tell it from the others of its set. */
export function sharedFields(shot: Fields, options: Options): Fields {
  const isOwn = (name: string): boolean =>
    ["size", "variant", "outputLabels"].includes(name) || options[name]?.every !== undefined;
  return Object.fromEntries(Object.entries(shot).filter(([name]) => !isOwn(name)));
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

/** A shot's `outputLabels`. One that gives no value has the last of `every`. */
export function optionLabelsOf(fields: Fields, options: Options): Record<string, string> {
  const labelling = Object.entries(options).filter(([, { fills, every }]) => fills && every);
  return Object.fromEntries(
    labelling.map(([name, { fills, every }]) => [fills, labelOf(String(fields[name] ?? every!.at(-1)))]),
  );
}

/** What `{variant}`, `{size}` and the placeholders of such options stand for. */
export function labelsOf({ outputLabels, variant = "default", size = DEFAULT_SIZE }: Labelled): Record<string, string> {
  return { variant: labelOf(variant), ...outputLabels, size: [...new Set(size)].join("x") };
}
