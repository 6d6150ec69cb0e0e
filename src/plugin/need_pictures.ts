// What a dataset of separate pictures asks of a job.
import { refuse } from "../base/errors.ts";
import type { JobValues } from "./options.ts";

/** Refuses a job that has no file for each frame. `format` names the dataset that needs those. */
export function needPictures(format: string, { output, frameLayout: { views, moments = 1 } }: JobValues): void {
  const isNumbered = ["frame", ...Object.keys(views)].some((placeholder) => `${output}`.includes(`{${placeholder}}`));
  if ((moments > 1 && !isNumbered) || /\.(mp4|mov|webm|gif|anim\.webp|(sprites|sheet)\.\w+)$/i.test(`${output}`)) {
    refuse(`${format} needs a picture for each frame. Give a folder as the \`output\`.`);
  }
}
