// The value of an option of the type "assignments", which the job and its plugin must read alike.
import { type InMemory, isInMemory } from "../data/bytes.ts";

/** What a key can be given. */
export type Assigned = string | number | boolean | readonly number[] | InMemory;

/** Values by their keys, or each as a flag has it: `KEY=VALUE`. */
export type Assignments = readonly string[] | Readonly<Record<string, Assigned>>;

/** One of them. */
export interface Assignment {
  /** What stands before the first `=`. */
  key: string;
  /** What it is given. */
  value: Assigned;
  /** Whether the job treats the value as a path. No other may be opened, since it may be a stranger's. */
  isPath: boolean;
}

/** The last value of each key, as text. */
export function assignedValues(given: Assignments = []): Record<string, string> {
  return Object.fromEntries(listAssignments(given, []).map(({ key, value }) => [key, String(value)]));
}

/** Lists assignments in their order. `files` is that of the option's type. */
export function listAssignments(given: Assignments, files: readonly string[]): Assignment[] {
  const pairs: [string, Assigned][] = Array.isArray(given)
    ? given.map((text) => text.split(/=(.*)/s, 2).map((half: string) => half.trim()))
    : Object.entries(given);
  return pairs.map(([key, value]) => ({
    key,
    value,
    isPath: typeof value === "string"
      ? files.some((extension) => value.toLowerCase().endsWith(extension))
      : files.length > 0 && isInMemory(value),
  }));
}
