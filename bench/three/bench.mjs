// Runs one job with three.js in Chromium, under Node, and prints its time and camera as JSON.
//   still ENV OUT.png MODEL | thumbnails ENV FOLDER MODEL... | turntable ENV OUT.mp4 MODEL FRAMES
//   | splats OUT.mp4 SPLATS.ply FRAMES
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdir, writeFile } from "node:fs/promises";
import { join, parse } from "node:path";
import process from "node:process";
import { openPage } from "./browser.mjs";

async function stills(environment, size, models, outputs) {
  const page = await openPage((index, png) => writeFile(outputs[index], png));
  return { page, view: await page.call("stills", models.map(page.url), page.url(environment), size) };
}

async function turntable(module, output, files, frames) {
  const [width, height] = [1280, 720];
  const input = `-f rawvideo -pix_fmt rgba -s ${width}x${height} -r 30 -i -`;
  const encoding = "-vf vflip -c:v libx264 -preset veryfast -crf 18 -pix_fmt yuv420p";
  const ffmpeg = spawn("ffmpeg", [...`-v error -y ${input} ${encoding}`.split(" "), output], {
    stdio: ["pipe", "inherit", "inherit"],
  });
  const exited = once(ffmpeg, "close");
  const page = await openPage((_, frame) => ffmpeg.stdin.write(frame) || once(ffmpeg.stdin, "drain"), module);
  const view = await page.call("turntable", ...files.map(page.url), width, height, Number(frames));
  ffmpeg.stdin.end();
  if ((await exited)[0] !== 0) throw new Error("ffmpeg failed");
  return { page, view };
}

const jobs = {
  still: (environment, output, model) => stills(environment, 1024, [model], [output]),

  async thumbnails(environment, folder, ...models) {
    await mkdir(folder, { recursive: true });
    return stills(environment, 512, models, models.map((model) => join(folder, `${parse(model).name}.png`)));
  },

  turntable: (environment, output, model, frames) => turntable("page.js", output, [model, environment], frames),
  splats: (output, model, frames) => turntable("splats.js", output, [model], frames),
};

const [job, ...args] = process.argv.slice(2);
const { page, view } = await jobs[job](...args);
const ms = performance.now(); // From the start of the process until the output is written.
console.log(JSON.stringify({ ms, view, browser: page.version, ...await page.call("versions") }));
await page.close();
