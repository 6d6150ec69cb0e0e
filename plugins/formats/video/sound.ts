// Mixes a film's tracks into one file, which is just as long as the video. It runs on the readback Worker.
import { join } from "node:path";
import { BacklotError, invalid, quote, type Sound, type SoundTrack } from "../../../plugin.ts";
import { readingOnly, run } from "./ffmpeg.ts";

const RATE = 48_000;
const INPUT = readingOnly("wav,w64,mp3,flac,ogg,aac,aiff,caf,mov,matroska");

const samples = (seconds: number): number => Math.round(seconds * RATE);

async function probe(path: string, name: string): Promise<{ channels: number; seconds: number }> {
  const query = ["-select_streams", "a:0", "-show_entries", "stream=channels,duration:format=duration", "-of", "json"];
  const { output, failure } = await run("ffprobe", [...INPUT, ...query, `file:${path}`]);
  if (failure !== undefined) invalid(`${quote(name)} is no sound's file, such as WAV, MP3, AAC, FLAC or Ogg`);
  const { streams: [stream], format } = JSON.parse(output);
  if (!stream) invalid(`${quote(name)} has no sound`);
  return { channels: stream.channels, seconds: Number(stream.duration ?? format.duration ?? Infinity) };
}

/** ffmpeg's filters that make one track as long as the film, with silence around it. */
function filtersOf(
  track: SoundTrack,
  { channels, seconds }: Awaited<ReturnType<typeof probe>>,
  film: number,
): string[] {
  const { name, start = 0, from = 0, end = Infinity, loop, volume = 1, fadeIn = 0, fadeOut = 0 } = track;
  if (from >= seconds) invalid(`${quote(name)} lasts ${seconds} s, so it cannot begin from ${from}`);
  const length = Math.max(1, samples(Math.min(end - start, film - start, loop ? Infinity : seconds - from)));
  const dying = Math.min(length, samples(fadeOut));
  return [
    `aresample=${RATE}`,
    // ffmpeg's own way of spreading one channel makes it quieter.
    channels === 1 ? "pan=stereo|c0=c0|c1=c0" : "aformat=channel_layouts=stereo",
    "aformat=sample_fmts=fltp",
    `atrim=start_sample=${samples(from)}:end_sample=${samples(from) + length}`,
    "asetpts=N/SR/TB",
    `volume=${volume}`,
    ...samples(fadeIn) > 0 ? [`afade=t=in:nb_samples=${samples(fadeIn)}`] : [],
    ...dying > 0 ? [`afade=t=out:start_sample=${length - dying}:nb_samples=${dying}`] : [],
    `adelay=${samples(Math.min(start, film))}S|${samples(Math.min(start, film))}S`,
    "apad",
  ];
}

/** Gives the path of a WAV file in `folder`. */
export async function mix(
  { tracks, length, span: [first, last] = [0, length] }: Sound,
  folder: string,
): Promise<string> {
  const inputs: string[] = [];
  const chains: string[] = [];
  for (const [index, track] of tracks.entries()) {
    const path = join(folder, `track-${index}`);
    await Deno.writeFile(path, track.bytes);
    inputs.push(...INPUT, ...track.loop ? ["-stream_loop", "-1"] : [], "-i", `file:${path}`);
    chains.push(`[${index}:a:0]${filtersOf(track, await probe(path, track.name), length)}[track${index}]`);
  }
  const sum = [
    // It takes their mean, and ffmpeg 4.3 cannot be told not to.
    `${tracks.map((_, index) => `[track${index}]`).join("")}amix=inputs=${tracks.length}`,
    `volume=${tracks.length}`,
    `adelay=${samples(Math.max(0, -first))}S|${samples(Math.max(0, -first))}S`,
    `atrim=start_sample=${samples(Math.max(0, first))}:end_sample=${samples(last - Math.min(0, first))}`,
    "asetpts=N/SR/TB",
  ];
  const path = join(folder, "mix.wav");
  const output = [
    "-filter_complex",
    [...chains, sum].join(";"),
    "-map_metadata",
    "-1",
    "-rf64",
    "auto",
    `file:${path}`,
  ];
  const { failure } = await run("ffmpeg", ["-nostdin", ...inputs, ...output]);
  if (failure === undefined) return path;
  throw new BacklotError("INVALID_INPUT", `its sound cannot be mixed: ${quote(failure.replaceAll(folder, ""))}`);
}
