// File extensions, by which formats are known.

/** Normalises what a plugin passes as file extensions. */
export function extensionList(extensions: string | readonly string[]): string[] {
  return [extensions].flat().map((extension) => extension.toLowerCase().replace(/^\.?/, "."));
}

/** The longest of the known extensions that a path ends with, in any case. */
export function matchExtension(path: string, known: Iterable<string>): string | undefined {
  return [...known].filter((extension) => path.toLowerCase().endsWith(extension)).sort((a, b) =>
    b.length - a.length
  )[0];
}
