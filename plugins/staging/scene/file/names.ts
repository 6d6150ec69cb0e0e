// What a scene's models and shapes are called in labels.
import { posix } from "node:path";

export const plainPath = (file: string): string => posix.normalize(file.replaceAll("\\", "/"));
/** What a program gave from memory lies in a folder that it knows nothing of. */
export const shownName = (file: string): string => file.replace(/^inline\/\d+\//, "");
export const stemOf = (file: string): string => posix.basename(plainPath(file)).replace(/(?<=.)\.[^.]*$/, "");

/** A name for a shape, with whatever else tells it from others of that name. */
export function shapeName(name: string, choices: object): string {
  const stated = JSON.stringify(choices);
  return stated === "{}" ? name : `${name} ${stated}`;
}
