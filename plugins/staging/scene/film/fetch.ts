// Reads the logos, fonts and sounds that a scene names.
import { about, quote, type SoundTrack, type Texture } from "../../../../plugin.ts";
import type { Attachment, Fetcher } from "../file/fetch.ts";
import type { WrittenFilm, WrittenOverlay } from "./schema.ts";

/** A picture is a texture once its scene is built, and undefined if it was skipped. */
type Fetched<Written> = Written extends unknown
  ? Omit<Written, "file" | "font"> & { file?: Texture; font?: Attachment[] }
  : never;

export type Overlay = Fetched<WrittenOverlay>;

export interface FetchedFilm {
  overlays?: Overlay[];
  font?: Attachment[];
  audio?: (Omit<SoundTrack, "bytes"> & Attachment)[];
}

function at<Value>(path: string, reading: Promise<Value>): Promise<Value> {
  return reading.catch((error) => Promise.reject(about(quote(path), error, "INVALID_INPUT")));
}

export async function fetchFilm(fetcher: Fetcher, { overlays, font, audio }: WrittenFilm): Promise<FetchedFilm> {
  const fonts = async (path: string, given: WrittenFilm["font"]): Promise<Attachment[] | undefined> =>
    given === undefined
      ? undefined
      : await at(path, Array.fromAsync([given].flat(), (file) => fetcher.attachment(file)));

  return {
    font: await fonts("font", font),
    overlays: overlays && await Array.fromAsync(overlays, async (overlay, index) => ({
      ...overlay,
      ..."file" in overlay && { file: await at(`overlays.${index}.file`, fetcher.picture(overlay.file)) },
      ..."font" in overlay && { font: await fonts(`overlays.${index}.font`, overlay.font) },
    } as Overlay)),
    audio: audio === undefined ? undefined : await Array.fromAsync([audio].flat(), async (given, index) => {
      const { file, ...track } = typeof given === "string" ? { file: given } : given;
      return { ...track, ...await at(Array.isArray(audio) ? `audio.${index}` : "audio", fetcher.attachment(file)) };
    }),
  };
}
