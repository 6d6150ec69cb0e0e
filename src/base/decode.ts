import defer * as encodings from "@exodus/bytes/encoding-lite.js";

/** A text file's contents. It is UTF-8, or UTF-16 if it begins with that mark, as PowerShell and Notepad save it. */
export function decodeText(bytes: Uint8Array): string {
  return encodings.legacyHookDecode(bytes, "utf-8");
}
