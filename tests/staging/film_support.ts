// Sounds and videos, made and measured by ffmpeg.
import { assert } from "../support/mod.ts";

export const RATE = 48_000;

export function ffmpeg(...args) {
  const { success, stdout, stderr } = new Deno.Command("ffmpeg", { args: ["-v", "error", ...args] }).outputSync();
  assert.ok(success, new TextDecoder().decode(stderr));
  return stdout;
}

/** One channel at 44.1 kHz, so that it must be converted. `wave` is an expression of `t`. */
export function writeSound(path, wave, seconds) {
  ffmpeg("-f", "lavfi", "-i", `aevalsrc='${wave}':s=44100:d=${seconds}`, path);
  return path;
}

export const click = (time) => `0.8*between(t,${time},${time + 0.002})`;

/** The left channel, with silence for any time by which it starts after the video. */
export function soundOf(path) {
  const filter = `aresample=${RATE}:async=1:first_pts=0,pan=mono|c0=c0`;
  return new Float32Array(ffmpeg("-i", path, "-af", filter, "-f", "f32le", "-").slice().buffer);
}

/** When each of a video's frames is shown. */
export function frameTimes(path) {
  const args = ["-v", "error", "-select_streams", "v", "-show_entries", "packet=pts_time", "-of", "json", path];
  const { packets } = JSON.parse(new TextDecoder().decode(new Deno.Command("ffprobe", { args }).outputSync().stdout));
  return packets.map(({ pts_time }) => Number(pts_time)).sort((a, b) => a - b);
}

/** When its first loud sample is heard, in seconds after its first frame is shown. */
export function firstClick(path) {
  const shift = ffmpeg(
    "-copyts",
    "-i",
    path,
    "-af",
    `aresample=${RATE}:async=1:min_hard_comp=0.0005:first_pts=0`,
    "-ac",
    "1",
    "-f",
    "f32le",
    "-",
  );
  return new Float32Array(shift.slice().buffer).findIndex((sample) => sample > 0.3) / RATE - frameTimes(path)[0];
}
