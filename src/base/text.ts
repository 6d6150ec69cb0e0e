// Keeps users' text from being taken for anything else, in a terminal, a page or a command.

/** Spells out the characters that would be invisible, would reorder others, or could rewrite a terminal. */
export function printable(text: string): string {
  return text.replace(
    /(?![\n\t])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

/** For an element or a quoted attribute. */
export function htmlText(text: string): string {
  return printable(text).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** A stranger's text as the name of one visible file, on any system and in an archive. */
export function plainName(text: string): string {
  return text.replace(/^\.+|(?<=^[a-z]):|[/\\\p{Cc}\u2028\u2029]/giu, "_");
}

/** One word of a POSIX shell's command. */
export function shellWord(text: string): string {
  return /^[\w@%+=:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`;
}
