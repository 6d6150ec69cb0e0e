// What a job cannot ask of a scatter.
import { resolve } from "node:path";
import { BacklotError, drawnParts, type JobValues, type Node, quote, refuse, type Shot } from "../../../../plugin.ts";
import type { Copy } from "./plan.ts";

/** They would frame the whole floor, and from below too. */
const OTHER_CAMERAS = ["elevationRange", "azimuthRange", "fovRange", "radius", "frameBox"];

export function checkJob({ model, stage }: Shot, job: JobValues, hasCamera: boolean, moves: boolean): void {
  const { views, moments, clock, cameras } = job.frameLayout;
  if (cameras === "moving") {
    refuse(
      "a scatter is new in each frame, so it has no `turntable` or other moving camera. `views` shows several sides.",
    );
  }
  const isOneScene = Object.keys(views).length > 0 && clock === "stopped";
  const isNew = !isOneScene && !moves;
  const wanted = job.pass.some((name) => name.includes("flow"))
    ? "flow"
    : [job.dataset].flat().includes("tracks") && "tracks";
  if (isNew && wanted) {
    refuse(
      `a scatter is new in each frame, so it has ${wanted} only with a "motion", or between \`views\` with no \`frames\``,
    );
  }
  const isLone = moments === 1 || (moments === undefined && cameras === "one");
  if (!isLone && [job.dataset].flat().includes("colmap")) {
    refuse("a scatter is new in each frame, and a COLMAP model is of one scene. Give `views` with no `frames`.");
  }
  const option = OTHER_CAMERAS.find((name) => job[name] !== undefined);
  if (hasCamera && option) refuse(`a scatter takes its ranges from its own "camera", and not from \`${option}\``);
  // A dataset may hold models and pictures, which the next run would scatter.
  const output = `${resolve(String(job.output))}/`;
  const folder = [...model.files, ...stage?.files ?? []].find((path) => output.startsWith(`${path}/`));
  if (job.dataset && folder) refuse(`its scatter reads all of ${quote(folder)}, so write the dataset elsewhere`);
}

/** The tracer would refuse one only in the first frame that shows it, and could not name its file. */
export function checkTraceable(copies: Node[]): void {
  for (const { children: [model], extras } of copies) {
    if (
      drawnParts(model).every(({ mesh: { data } }) => !data.outline && (data.topology ?? "triangles") === "triangles")
    ) {
      continue;
    }
    const problem = `the path tracer draws only triangles, and ${
      quote((extras!.copy as Copy).file)
    } has something else`;
    throw new BacklotError("UNSUPPORTED", problem);
  }
}
