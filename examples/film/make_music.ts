/** Writes music.ogg beside itself: plucked arpeggios over three chords, which change on the advert's cuts. */
const RATE = 48_000;
const SECONDS = 10;
const STEP = 0.2;
/** When each begins, and its MIDI notes. */
const CHORDS: [number, number[]][] = [[0, [53, 60, 64, 69]], [3.6, [50, 57, 60, 65]], [6.4, [48, 55, 64, 67]]];
const PATTERN = [0, 1, 2, 3, 2, 1];

const samples = new Float32Array(RATE * SECONDS);

function pluck(start: number, note: number, loudness: number, decay: number): void {
  const turn = 2 * Math.PI * 440 * 2 ** ((note - 69) / 12);
  for (let at = Math.round(start * RATE); at < samples.length; at++) {
    const time = at / RATE - start;
    const envelope = Math.min(1, time / 0.005) * Math.exp(-time / decay);
    samples[at] += loudness * envelope * Math.sin(turn * time + envelope * Math.sin(2 * turn * time));
  }
}

for (const [index, [start, notes]] of CHORDS.entries()) {
  const end = CHORDS[index + 1]?.[0] ?? SECONDS - 1.6;
  pluck(start, notes[0] - 12, 0.3, 1.4);
  for (let step = 0; start + step * STEP < end - 0.01; step++) {
    pluck(start + step * STEP, notes[PATTERN[step % PATTERN.length]] + 12, 0.13, 0.35);
  }
}

const output = ["-c:a", "libopus", "-b:a", "40k", "-fflags", "+bitexact", "-y", `${import.meta.dirname}/music.ogg`];
const args = ["-v", "error", "-f", "f32le", "-ar", `${RATE}`, "-i", "pipe:0", ...output];
const ffmpeg = new Deno.Command("ffmpeg", { args, stdin: "piped" }).spawn();
await ReadableStream.from([new Uint8Array(samples.buffer)]).pipeTo(ffmpeg.stdin);
Deno.exit((await ffmpeg.status).code);
