// Finds what a name or a pattern stands for.
import { BacklotError } from "./errors.ts";
import { quote, suggest } from "./names.ts";

/** Not a regular expression, which a pattern of many stars could keep busy for ever. */
export function fits(name: string, pattern: string): boolean {
  const [head, ...pieces] = pattern.split("*");
  const tail = pieces.pop();
  if (tail === undefined) return name === pattern;
  let at = name.startsWith(head) ? head.length : -1;
  for (const piece of pieces) {
    const found = at < 0 ? -1 : name.indexOf(piece, at);
    at = found < 0 ? -1 : found + piece.length;
  }
  return at >= 0 && name.length - tail.length >= at && name.endsWith(tail);
}

/**
 * The items whose names fit a pattern, in which `*` matches anything. Any item also goes by its index, unless that is
 * another's name. With none, it throws and suggests a name.
 */
export function matching<Item extends { name?: string }>(
  what: string,
  items: readonly Item[],
  pattern: string,
): Item[] {
  const wanted = pattern.normalize();
  const found = items.filter(({ name = "" }, index) =>
    fits(name.normalize(), wanted) || (!name && wanted === `${index}`)
  );
  if (found.length > 0) return found;
  if (/^\d+$/.test(wanted) && Number(wanted) < items.length) return [items[Number(wanted)]];
  const hint = suggest(pattern, items.map(({ name }, index) => name || `${index}`));
  throw new BacklotError("NOT_FOUND", `there is no ${what} ${quote(pattern)}. ${hint}`);
}
