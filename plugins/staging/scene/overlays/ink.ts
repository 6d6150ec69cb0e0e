// The colour of an overlay that gives none.
import { type JobValues, Material, parseColor, type Rgba, type Shot } from "../../../../plugin.ts";
import { type Paint, painted } from "./layers.ts";

const DARK = parseColor("#16181d");
const LIGHT = parseColor("white");
/** The luminance that is as far from black as from white, by WCAG's ratio of contrast. */
const MIDDLE = 0.18;

function colorsIn(background: unknown): Rgba[] {
  const words = typeof background === "string" ? background.match(/(rgb|hsl|hwb)a?\([^)]*\)|#?\w+/gi) : [background];
  return (words ?? []).flatMap((word) => {
    try {
      return [parseColor(word as string)];
    } catch {
      return [];
    }
  });
}

/** Dark on a light colour or gradient and on transparency; white on a dark one and on a photograph. */
export function inkOn(background: unknown): Rgba {
  const colors = colorsIn(background);
  const lightness = colors.map(([red, green, blue, alpha]) =>
    1 + alpha * (0.21 * red + 0.72 * green + 0.07 * blue - 1)
  );
  return lightness.reduce((sum, each) => sum + each, 0) > MIDDLE * colors.length ? DARK : LIGHT;
}

/** For text and lines. The render Worker chooses between it and white, by the picture itself. */
export const adaptiveInk = (opacity: number): Paint => ({ ...painted(DARK, opacity), adapts: true });

/** For a filled shape. A gradient is a material in the scene, and still text in the job. */
export function inkFor({ scene: { background } }: Shot, job: JobValues): Rgba {
  return inkOn(background instanceof Material ? job.background : background);
}
