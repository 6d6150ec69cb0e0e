// The colours of a slicer's filaments, from the settings that it keeps in both its projects and its G-code.
import { linearToSrgb, parseColor, type Rgba, srgbToLinear } from "../../../plugin.ts";

/** A slicer's settings by key. The items of a list are parted by semicolons. */
export type SlicerSettings = ReadonlyMap<string, string>;

const MOST_FILAMENTS = 256;
const MOST_MIXTURES = 1024;
const LONGEST_MIXTURE = 256;
/** The mode in which a mixture is of its first two filaments alone. */
const SIMPLE_MODE = "2";

/** The first colour in some text, such as `"#FF8000"`, as opaque linear light. */
export function filamentColor(text = ""): Rgba | undefined {
  const hex = /#[\da-f]{6}/i.exec(text)?.[0];
  return hex ? parseColor(hex) : undefined;
}

/** Filaments, counted from 1, each with its weight. */
type Mixture = [filament: number, weight: number][];

/**
 * A row is `a,b,enabled,custom,percent of b`, a flag, and fields that start with a letter: `g` lists three or more
 * filaments, `w` their weights, `m` the mode and `d` whether it is deleted. Bare digits are a pattern of layers.
 */
function readMixture(row: string): Mixture | undefined {
  const fields = row.slice(0, LONGEST_MIXTURE).split(",").map((field) => field.trim());
  const [a, b, enabled] = fields.map(Number);
  const field = (letter: string): string => fields.find((text) => text.startsWith(letter))?.slice(1) ?? "";
  if (fields.length < 4 || !enabled || field("d") === "1") return undefined;

  const pattern = fields.slice(6).find((text) => /^\d+$/.test(text));
  if (pattern) return [...pattern].map((digit) => [digit === "1" ? a : digit === "2" ? b : Number(digit), 1]);
  const listed = [...field("g")].map(Number);
  if (listed.length >= 3 && field("m") !== SIMPLE_MODE) {
    const weights = field("w").split("/");
    return listed.map((filament, index) => [filament, Number(weights[index] || 1)]);
  }
  const percent = Number(fields[4] ?? fields[3]);
  return [[a, 100 - percent], [b, percent]];
}

/** Thin layers let light through, so they mix darker than light does. A mean of the sRGB values comes near that. */
function mix(mixture: Mixture, colors: (Rgba | undefined)[]): Rgba | undefined {
  const known = mixture.filter(([filament, weight]) => colors[filament - 1] && weight > 0 && weight < Infinity);
  if (known.length === 0) return undefined;
  const total = known.reduce((sum, [, weight]) => sum + weight, 0);
  const [red, green, blue] = [0, 1, 2].map((channel) => {
    const values = known.map(([filament, weight]) => weight / total * linearToSrgb(colors[filament - 1]![channel]));
    return srgbToLinear(values.reduce((sum, value) => sum + value));
  });
  return [red, green, blue, 1];
}

/** The colour of each filament that has one. Mixtures of alternating layers are numbered after the real filaments. */
export function filamentColors(settings: SlicerSettings): (Rgba | undefined)[] {
  const colorsAt = (key: string): (Rgba | undefined)[] =>
    settings.get(key)?.split(";", MOST_FILAMENTS).map(filamentColor) ?? [];
  const filaments = colorsAt("filament_colour");
  // PrusaSlicer shows an extruder's colour before its filament's. Those that call perimeters "walls" never show it.
  const extruders = settings.has("wall_loops") ? [] : colorsAt("extruder_colour");
  const count = Math.max(filaments.length, extruders.length);
  const real = Array.from({ length: count }, (_, index) => extruders[index] ?? filaments[index]);
  const rows = settings.get("mixed_filament_definitions")?.replaceAll('"', "").split(";", MOST_MIXTURES) ?? [];
  const mixtures = rows.map(readMixture).filter((mixture) => mixture !== undefined);
  return [...real, ...mixtures.map((mixture) => mix(mixture, real))];
}
