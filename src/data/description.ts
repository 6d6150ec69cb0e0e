// What a model that was built from a scene's description can tell, and how it is changed while it is shown.
import type { Limits } from "./limits.ts";

/** The way to a value in a description, such as `["objects", 0, "material", "color"]`. */
export type ValuePath = readonly (string | number)[];

/** A new value for a place in a description. With null, the place is emptied. */
export interface Change {
  /** Where it goes. */
  path: ValuePath;
  /** As a file would say it. */
  value: unknown;
}

/** Reads the files that changes name, as a format plugin's context would. */
export interface DescribedFiles {
  /** The limits in force. */
  readonly limits: Readonly<Limits>;
  /** Any file. */
  read(uri: string): Promise<Uint8Array>;
  /** The paths of the files below a folder. */
  list(folder: string): Promise<string[]>;
  /** A picture's file, or undefined for a missing one where the user allows that. */
  picture(path: string): Promise<Uint8Array | undefined>;
}

/** The options of a job that a scene gives. */
export interface SceneLook {
  /** The names of those whose values have keys. */
  readonly keyed: readonly string[];
  /** Their values, and its `settings`, at a time. A picture's file comes as a `Texture`. */
  lookAt(time: number): Record<string, unknown>;
}

/** A scene's description, as one copy of its model holds it. */
export interface Description extends SceneLook {
  /** Whether it has keys or a duration, and so plays in any run of frames. */
  readonly isTimed: boolean;
  /** Whatever else it says, such as its titles, for the plugins that know it. */
  readonly extras: Readonly<Record<string, unknown>>;
  /** Moves an object or a node at once, and gives true. It gives false, and does nothing, for any other change. */
  place(change: Change): boolean;
  /** Makes all of some changes or none. It gives false where a model's file must be loaded anew for them. */
  change(changes: readonly Change[], files: DescribedFiles): Promise<boolean>;
}

/** A copy of some data with another value at a path. It comes last among its siblings, since a later edit wins. */
export function changed<Whole>(whole: Whole, [key, ...rest]: ValuePath, value: unknown): Whole {
  const { [key]: earlier, ...others } = Object(whole);
  if (rest.length > 0) return { ...whole, [key]: changed(earlier, rest, value) };
  return value === null ? others : { ...others, [key]: value };
}

/** What some data holds at a path. */
export const valueIn = (whole: unknown, path: ValuePath): unknown =>
  path.reduce((outer, key) => Object(outer)[key], whole);
