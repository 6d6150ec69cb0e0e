// What the formats of datasets read of a job, and ask of it, alike.
import { type Assignments, type JobValues, listAssignments, type Shot } from "../../plugin.ts";

export const asksFor = ({ dataset }: JobValues, format: string): boolean => [dataset].flat().includes(format);

/** The values of an option such as `passName`, by their passes. */
export const byPass = (given: unknown = []): Record<string, unknown> =>
  Object.fromEntries(listAssignments(given as Assignments, []).map(({ key, value }) => [key, value]));

/** Colour goes in `images/`. Beside a format that cannot hold data, the other passes are PNG. */
export function imagesFolder(
  { pass, passName, passFormat, format }: JobValues,
  laidOut: boolean,
): Record<string, unknown> {
  const data = /^(jpe?g|webp|avif)$/.test(String(format)) ? pass.filter((name) => name !== "color") : [];
  return {
    pass: pass.includes("color") ? pass : ["color", ...pass],
    ...laidOut && {
      passName: { color: "images", ...byPass(passName) },
      passFormat: { ...Object.fromEntries(data.map((name) => [name, "png"])), ...byPass(passFormat) },
    },
  };
}

/** Loaders drop alpha, and would show whatever colour lies under it. */
export function whitenBackground({ scene }: Shot, { background }: JobValues): void {
  if (!background && scene.background === "transparent") scene.background = "white";
}
