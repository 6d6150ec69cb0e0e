// The pictures behind textures, which may be layered, or wrapped in a program's own nodes.
import { Buffer } from "node:buffer";
import { win32 } from "node:path";
import { quote, RADIANS_PER_DEGREE } from "../../../plugin.ts";
import type { PictureFile, SurfaceMap } from "../mesh_tools/kit.ts";
import type { FbxDocument, FbxObject } from "./document.ts";
import { child, textOf } from "./records.ts";

export const isTexture = ({ kind }: FbxObject): boolean => kind === "Texture" || kind === "LayeredTexture";

/** Whether Blender's present exporter wrote it, which keeps its own values in Phong's properties. */
export const isFromBlender = ({ creator }: FbxDocument): boolean => creator.includes("Blender (stable FBX IO)");

const pathsOf = ({ record }: FbxObject): string[] =>
  ["RelativeFilename", "FileName", "Filename"].map((name) => textOf(record, name)).filter((path) =>
    /[^\\/.]$/.test(path)
  );

/** Text holds it as base 64, in one piece or several. */
function contentOf({ record }: FbxObject): Uint8Array | undefined {
  const values = child(record, "Content")?.values ?? [];
  const decoded = values.filter((value) => typeof value === "string").join("").split(/=+/)
    .map((piece) => Buffer.from(piece, "base64"));
  const bytes = values.find((value) => value instanceof Uint8Array) ?? Buffer.concat(decoded);
  return bytes.length > 0 ? bytes : undefined;
}

export class Textures {
  readonly #contents = new Map<FbxObject, Uint8Array>();
  /** A picture that is used twice is held once, by whichever came first. */
  readonly #byPath = new Map<string, Uint8Array>();
  readonly #maps = new Map<FbxObject, SurfaceMap | undefined>();
  readonly #isFromBlender: boolean;

  constructor(document: FbxDocument, readonly warn: (message: string) => void) {
    this.#isFromBlender = isFromBlender(document);
    for (const video of document.objects.filter(({ kind }) => kind === "Video")) {
      const bytes = contentOf(video);
      if (!bytes) continue;
      this.#contents.set(video, bytes);
      for (const path of pathsOf(video)) this.#byPath.getOrInsert(path, bytes);
    }
  }

  /** The files that textures name and that the model does not hold. */
  outsidePaths({ objects }: FbxDocument): string[] {
    return objects.filter(isTexture).flatMap((texture) => this.#fileOf(texture) ?? [])
      .flatMap(({ paths, bytes }) => bytes ? [] : paths.slice(0, 1));
  }

  /** The first picture that a texture leads to. */
  mapOf(texture: FbxObject): SurfaceMap | undefined {
    return this.#maps.getOrInsertComputed(texture, () => {
      const reached = new Set([texture]);
      for (const next of reached) {
        const file = this.#fileOf(next);
        if (file) return { file, ...this.#placement(next) };
        const inputs = next.inputs.map(({ object }) => object).filter(isTexture);
        if (inputs.length > 1) this.warn(`of the layers of texture ${quote(next.name)}, only the first is drawn`);
        for (const input of inputs) reached.add(input);
      }
      this.warn(`texture ${quote(texture.name)} has no picture, and is left out`);
    });
  }

  #fileOf(texture: FbxObject): PictureFile | undefined {
    const videos = texture.linked("Video");
    // 3ds Max's scripted bitmaps name their file in a property.
    const [scripted] = texture.own.entries().find(([name]) => name.endsWith("|filename"))?.[1] ?? [];
    const paths = [...new Set([texture, ...videos].flatMap(pathsOf))];
    if (typeof scripted === "string" && win32.extname(scripted)) paths.push(scripted);
    const held = [...videos.map((video) => this.#contents.get(video)), ...paths.map((path) => this.#byPath.get(path))];
    const bytes = held.find(Boolean);
    return paths.length > 0 ? { paths, bytes } : bytes && { paths: [texture.name], bytes };
  }

  #placement(texture: FbxObject): Omit<SurfaceMap, "file"> {
    const scale = texture.numbers("Scaling", [1, 1]);
    const [, , angle] = texture.numbers("Rotation", [0, 0, 0]);
    const [wrapU, wrapV] = ["U", "V"].map((axis) => texture.number(`WrapMode${axis}`, 0) ? "clamp" as const : "repeat");
    return {
      uvSet: texture.get("UVSet")?.[0]?.toString(),
      offset: texture.numbers("Translation", [0, 0]),
      // Blender writes the inverse of both, and the angle in radians.
      scale: scale.map((factor) => !factor ? 1 : this.#isFromBlender ? 1 / factor : factor),
      rotation: this.#isFromBlender ? -angle / RADIANS_PER_DEGREE : angle,
      wrapU,
      wrapV,
    };
  }
}
