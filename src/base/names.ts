import { checkArgument } from "./errors.ts";

/** Quotes a user's text for a message, so that a line break or control character in it stays visible text. */
export function quote(text: unknown): string {
  return JSON.stringify(String(text));
}

/** Any value for a message, on one line. */
export function shown(value: unknown): string {
  return Deno.inspect(value, { iterableLimit: 16, breakLength: Infinity }).replace(/\s*\n\s*/g, " ");
}

/** Two letters that have changed places count as one slip. */
function editDistance(a: string, b: string): number {
  let row = Array.from({ length: b.length + 1 }, (_, j) => j);
  let earlier = row;
  for (let i = 0; i < a.length; i++) {
    const next = [i + 1];
    for (let j = 0; j < b.length; j++) {
      const swapped = a[i] === b[j - 1] && a[i - 1] === b[j] ? earlier[j - 1] + 1 : Infinity;
      next.push(Math.min(row[j] + Number(a[i] !== b[j]), row[j + 1] + 1, next[j] + 1, swapped));
    }
    earlier = row;
    row = next;
  }
  return row[b.length];
}

const MOST_LISTED = 16;
const LONGEST_COMPARED = 100;

/** The sentence that follows "unknown name": the nearest choice if one is near, or else all of them. */
export function suggest(name: string, known: Iterable<string>): string {
  const choices = [...new Set(known)];
  if (choices.length === 0) return "There are none.";
  const simple = (text: string): string => text.slice(0, LONGEST_COMPARED).toLowerCase().replace(/(?<=\w)-/g, "");
  const [nearest] = choices
    .map((choice) => ({ choice, distance: editDistance(simple(name), simple(choice)) }))
    .sort((a, b) => a.distance - b.distance);
  if (nearest.distance <= Math.max(1, name.length / 3)) return `Did you mean ${quote(nearest.choice)}?`;
  const more = choices.length > MOST_LISTED ? ` and ${choices.length - MOST_LISTED} more` : "";
  return `Choose from ${choices.slice(0, MOST_LISTED).map(quote).join(", ")}${more}.`;
}

/** Refuses a misspelt option, which would otherwise be ignored in silence. */
export function checkKeys(what: string, options: object, known: readonly string[]): void {
  if (typeof options !== "object") checkArgument(false, `${what} takes an object of options: { ${known.join(", ")} }`);
  for (const key in options) {
    if (!known.includes(key)) checkArgument(false, `${what} has no option ${quote(key)}. ${suggest(key, known)}`);
  }
}

/** Gives a value back if it is one of the choices, and otherwise refuses it and suggests the nearest. */
export function checkChoice<Choice extends string>(what: string, value: unknown, choices: readonly Choice[]): Choice {
  if (!choices.includes(value as Choice)) {
    checkArgument(false, `${quote(value)} is not ${what}. ${suggest(String(value), choices)}`);
  }
  return value as Choice;
}
