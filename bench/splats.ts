// Gaussian splats: how time and memory grow with their number, and a turntable against three.js in Chromium.
import { check, checkAlike, checkFrameCount, checkNotBlank, firstFrame } from "./support/checks.ts";
import { count, mebibytes, median, medianRatio, printTable, seconds, times, turnAbout } from "./support/figures.ts";
import type { Inputs } from "./support/inputs.ts";
import { backlotRender, peakMemory, type Program, reportOf, run, wallTime } from "./support/processes.ts";
import { cameraFlags, type PeerReport, peerTime, three } from "./versus.ts";

const LEAST_DECIBELS = 26;
const REST = 45;

const numbered = (prefix: string, length: number): string[] => Array.from({ length }, (_, i) => `${prefix}_${i}`);

/** A ring with a soft skin, as training makes one: the more splats, the smaller they are. They are in no order. */
export function ringPly(splats: number): Uint8Array {
  const names = ["x", "y", "z", ...numbered("f_dc", 3), ...numbered("f_rest", REST), "opacity"]
    .concat(numbered("scale", 3), numbered("rot", 4));
  const properties = names.map((name) => `property float ${name}\n`).join("");
  const header = `ply\nformat binary_little_endian 1.0\nelement vertex ${splats}\n${properties}end_header\n`;
  const rows = new Float32Array(splats * names.length);
  let seed = 1;
  const random = (): number => (seed = Math.imul(seed, 1664525) + 1013904223 | 0) / 2 ** 31;
  for (let at = 0; at < rows.length; at += names.length) {
    const around = Math.PI * random();
    const across = Math.PI * random();
    const tube = 0.4 + 0.02 * random();
    const radius = 1 + tube * Math.cos(across);
    const size = Math.log(3 / Math.sqrt(splats)) + random() / 2;
    rows.set([radius * Math.cos(around), tube * Math.sin(across), radius * Math.sin(around)], at);
    rows.set([Math.sin(9 * around), Math.cos(5 * across), Math.sin(3 * (around + across))], at + 3);
    for (let i = 0; i < REST; i++) rows[at + 6 + i] = 0.1 * random();
    rows.set(
      [3 * random(), size + random(), size + random(), size - 2, random(), random(), random(), random()],
      at + 6 + REST,
    );
  }
  const bytes = new Uint8Array(header.length + rows.byteLength);
  bytes.set(new TextEncoder().encode(header));
  bytes.set(new Uint8Array(rows.buffer), header.length);
  return bytes;
}

export async function splats(inputs: Inputs): Promise<void> {
  const [counts, frames] = inputs.quick ? [[10_000, 30_000], 3] : [[100_000, 250_000, 500_000, 1_000_000], 24];
  const growth = [["Splats", "One 720p picture", `${frames}-frame turntable`, "Peak memory"]];
  const versus = [["Splats", "Backlot", "three.js", "Ratio", "Its peak memory", "First frames alike"]];
  const ourVideo = inputs.path("ours.mp4");
  const theirVideo = inputs.path("three.mp4");
  let peer: PeerReport | undefined;

  for (const number of counts) {
    const model = inputs.write("ring.ply", ringPly(number));
    const theirs = three("splats", theirVideo, model, String(frames));
    const compared = number === counts[0] || number === counts.at(-1);
    // These first runs also warm the caches.
    if (compared) peer = await reportOf<PeerReport>(theirs);
    const { driver, view } = peer!;
    check(
      driver.includes(inputs.device.name.split(/ \(|\//)[0]),
      `Chromium draws on ${driver}, and Backlot on ${inputs.device.name}`,
    );
    const render = (...args: string[]): Program =>
      backlotRender(
        model,
        "--size=1280x720",
        "--background=#808080",
        `--fov=${view.fov}`,
        ...cameraFlags(view),
        ...args,
      );
    const still = render("-o", inputs.path("ours.png"));
    const ours = render("-o", ourVideo, "--turntable", `--frames=${frames}`);
    await run(ours);
    await checkFrameCount(ourVideo, frames);
    const picture = await firstFrame(ourVideo);
    checkNotBlank(ourVideo, picture);

    const sides = [() => wallTime(still), () => wallTime(ours), ...compared ? [() => peerTime(theirs)] : []];
    const [stills, our, their] = await turnAbout(inputs.runs, ...sides);
    growth.push([count(number), seconds(median(stills)), seconds(median(our)), mebibytes(await peakMemory(ours))]);
    if (!compared) continue;
    await checkFrameCount(theirVideo, frames);
    const decibels = checkAlike(
      "Backlot's and three.js's splats",
      picture,
      await firstFrame(theirVideo),
      LEAST_DECIBELS,
    );
    versus.push([
      ...[count(number), seconds(median(our)), seconds(median(their)), times(medianRatio(their, our))],
      ...[mebibytes(await peakMemory(theirs)), `${decibels.toFixed(1)} dB`],
    ]);
  }

  printTable(
    "Gaussian splats",
    growth,
    `A generated PLY with harmonics of degree 3, as a whole process. Medians of ${inputs.runs}. Memory is the turntable's
    sum of PSS, ffmpeg included.`,
  );
  printTable(
    `A ${frames}-frame 720p turntable of splats against three.js`,
    versus,
    `The GaussianSplat of three.js r${peer!.revision} in Chromium ${peer!.browser}, on WebGL 2 and ${
      peer!.driver
    }, with no
    multisampling. It is timed only until its output is written.`,
  );
}
