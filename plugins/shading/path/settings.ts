import { BacklotError, checkKeys, type OptionType, type Vec3, type View } from "../../../plugin.ts";
import { PATH_OPTIONS } from "./options.ts";

/** What `scene.settings.path` may hold. */
export interface PathSettings {
  samples?: number;
  noise: number;
  denoise: boolean;
  bounces: number;
  fStop?: number;
  /** A depth, or a point. */
  focus?: number | Vec3;
}

const LENS = { fStop: { type: "number", min: 0.01 }, focus: { type: "number", min: 1e-9 } } as const;
const DEFAULTS = { noise: 1, denoise: true, bounces: 32 };

/** A script sets them with no job to check them. */
function check(name: string, value: unknown, option: OptionType): void {
  if (name === "focus" && Array.isArray(value) && value.length === 3 && value.every(Number.isFinite)) return;
  const { min = 0, max = Number.MAX_VALUE } = option as { min?: number; max?: number };
  const whole = option.type === "integer";
  const flag = option.type === "boolean";
  const fits = typeof value === "number" && value >= min && value <= max && (!whole || Number.isInteger(value));
  if (flag ? typeof value === "boolean" : fits) return;
  const wanted = flag ? "true or false" : whole ? `a whole number from ${min} to ${max}` : `a number from ${min} up`;
  throw new BacklotError("INVALID_ARGUMENT", `scene.settings.path.${name} must be ${wanted}, not ${value}`);
}

export function settingsOf({ settings: { path = {} } }: View): PathSettings {
  const options: Record<string, OptionType> = { ...PATH_OPTIONS, ...LENS };
  checkKeys("scene.settings.path", path as object, Object.keys(options));
  const given = Object.entries(path as object).filter(([, value]) => value !== undefined);
  for (const [name, value] of given) check(name, value, options[name]);
  return { ...DEFAULTS, ...Object.fromEntries(given) };
}
