import { existsSync } from "node:fs";
import { parse } from "node:path";
import { messageOf } from "../base/errors.ts";
import { quote } from "../base/names.ts";
import { PathTemplate } from "../base/template.ts";
import { printable, shellWord } from "../base/text.ts";
import { type CheckedJob, checkJob, readJob } from "../job/job.ts";
import type { Options } from "../plugin/options.ts";
import { type PresentView, Viewer } from "../viewer/viewer.ts";
import { wordsFor } from "../job/option_text.ts";
import { interruption } from "./signals.ts";
import { say, sayError } from "./terminal.ts";

const KEYS =
  "Drag to orbit, right-drag to pan, scroll to zoom. Space plays or pauses, the arrows scrub, S saves a picture, C prints its command, R resets the view, Q quits.";
/** What the present view replaces. */
const CAMERA_FIELDS = ["input", "azimuth", "elevation", "margin", "camera"];

function renderCommandFor(job: CheckedJob, options: Options, view: PresentView, output: string): string {
  const fields = Object.entries({ ...job, ...view, output }).filter(([name]) =>
    name in options && !CAMERA_FIELDS.includes(name)
  );
  const [input] = [job.input].flat();
  const flags = fields.flatMap(([name, value]) => wordsFor(name, options[name], value));
  return ["backlot", "render", input.replace(/^-/, "./-"), ...flags].map(shellWord).join(" ");
}

/** The first name that no file has yet, so that saving never replaces one. */
function freshPath({ input, output }: CheckedJob): string {
  const { name, ext } = parse([input].flat()[0]);
  const template = new PathTemplate(
    new PathTemplate(output).has("frame") ? output : output.replace(/(\.\w+)?$/, "-{frame}$1"),
  );
  for (let frame = 1;; frame++) {
    const path = template.fill({ name, ext: ext.slice(1), frame, pass: "color" });
    if (!existsSync(path)) return path;
  }
}

/** Gives the exit status. */
export async function viewCommand(
  input: string | undefined,
  { quiet, ...flags }: Record<string, unknown>,
): Promise<number> {
  const { fields, catalog } = await readJob({ output: "{name}.png", ...flags, input });
  const job = checkJob(fields, catalog);
  const inform = (message: string): void => {
    if (!quiet) say(message);
  };
  let saving = Promise.resolve();

  function save(viewer: Viewer): void {
    saving = saving.then(async () => {
      const path = freshPath(job);
      await viewer.save(path);
      inform(`wrote ${quote(path)}`);
    }).catch((error) => sayError(messageOf(error)));
  }

  const steps: Record<string, number> = {
    arrowleft: -1 / job.fps,
    arrowright: 1 / job.fps,
    arrowdown: -1,
    arrowup: 1,
    home: -Infinity,
    end: Infinity,
  };
  const signal = interruption();
  await new Viewer(job, {
    onOpen: ({ device }) => inform(`device: ${device.name}${device.software ? ", in software" : ""}\n${KEYS}`),
    onWarning: (message) => inform(`warning: ${message}`),
    onReload: (error) => error ? sayError(error.message) : inform("reloaded"),
    onKey(typed, viewer) {
      const key = typed.toLowerCase();
      if (key === " ") viewer.playing = !viewer.playing;
      else if (key === "s") save(viewer);
      else if (key === "c") {
        console.log("%s", printable(renderCommandFor(job, catalog.options, viewer.view, freshPath(job))));
      } else if (Object.hasOwn(steps, key)) viewer.scrub(steps[key]);
      else if (key === "r") viewer.resetCamera();
      else if (key === "q" || key === "escape") viewer.close();
    },
  }).run(signal);
  return signal.aborted ? signal.reason : 0;
}
