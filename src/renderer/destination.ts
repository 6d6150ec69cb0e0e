// Where the files of a call to `save` go.
import { resolve } from "node:path";
import { absolutePath, draftPath, moveInto } from "../base/files.ts";
import { PathTemplate } from "../base/template.ts";

/** A path in which `{frame}` and `{pass}` are filled in, or a function that names each file. */
export type OutputPath = string | URL | ((frame: number, pass: string) => string);

/** A file that is complete. It has either `draft` or `bytes`. */
export interface FinishedFile {
  /** As the destination named it. */
  name: string;
  /** The frame that it shows; none for a video. */
  frame?: number;
  /** Where it lies, for the destination to move or remove. */
  draft?: string;
  /** Its contents. */
  bytes?: Uint8Array;
}

/** Takes files in place of a path, such as in memory. */
export interface Destination {
  /** Names a file. The extension picks its format. */
  name(frame: number, pass: string): string;
  /** Says that frames which share a name need not follow one another, as in a video for each eye. */
  takesTurns?: boolean;
  /** Gives a path for a file to be written at. Without it, files come as bytes. */
  draft?(name: string): string;
  /** Takes each frame's files together and in order, and videos last. */
  take(files: FinishedFile[]): void | Promise<void>;
}

export function destinationOf(path: OutputPath | Destination): Destination {
  if (typeof path === "object" && !(path instanceof URL)) return path;
  // Braces in the name of the working folder are not placeholders.
  const folder = Deno.cwd();
  const template = typeof path === "function"
    ? path
    : new PathTemplate(path instanceof URL ? absolutePath(path) : path);
  return {
    name: (frame, pass) =>
      resolve(folder, template instanceof PathTemplate ? template.fill({ frame, pass }) : template(frame, pass)),
    draft: (name) => draftPath(name),
    take(files) {
      for (const { name, draft } of files) moveInto(name, draft!);
    },
  };
}
