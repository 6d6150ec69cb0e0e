import type { JobValues, Shot } from "../../../plugin.ts";

/** Makes a background that the job left transparent white. Loaders drop alpha, and would show whatever lies under it. */
export function whitenBackground({ scene }: Shot, { background }: JobValues): void {
  if (!background && scene.background === "transparent") scene.background = "white";
}
