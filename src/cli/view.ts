import { existsSync } from "node:fs";
import { parse } from "node:path";
import { messageOf } from "../base/errors.ts";
import { quote } from "../base/names.ts";
import type { Job } from "../job/job.ts";
import { type PresentView, Viewer } from "../viewer/viewer.ts";
import { fillOutput } from "../job/tasks.ts";
import { flagOf } from "./flags.ts";
import { jobOf } from "./render.ts";
import { interruption } from "./signals.ts";
import { printable, say, sayError } from "./terminal.ts";

const KEYS =
  "Drag to orbit, right-drag to pan, scroll to zoom. Space plays or pauses, S saves a picture, C prints its command, R resets the view, Q quits.";
/** What the present view replaces. */
const CAMERA_FIELDS: (keyof Job)[] = ["input", "azimuth", "elevation", "margin", "camera"];

/** One word of a POSIX shell's command. */
function shellWord(text: string): string {
  return /^[\w@%+=:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`;
}

function flagsOf(field: string, value: unknown): string[] {
  const flag = flagOf(field);
  if (typeof value === "boolean") return value ? [flag] : field === "antialias" ? ["--no-antialias"] : [];
  if (value === undefined) return [];
  if (field === "size") return [`${flag}=${(value as number[]).join("x")}`];
  if (field === "channel" || field === "plugin") return (value as string[]).map((path) => `${flag}=${path}`);
  if (typeof value === "object" && !Array.isArray(value)) {
    return Object.entries(value!).map(([key, number]) => `${flag}=${key}=${number}`);
  }
  return [`${flag}=${value}`];
}

function renderCommandFor(job: Job, view: PresentView, output: string): string {
  const fields = Object.entries({ ...job, ...view, output }).filter(([field]) =>
    !CAMERA_FIELDS.includes(field as keyof Job)
  );
  const [input] = [job.input].flat();
  return ["backlot", "render", input.replace(/^-/, "./-"), ...fields.flatMap((entry) => flagsOf(...entry))].map(
    shellWord,
  ).join(" ");
}

/** The first name that no file has yet, so that saving never replaces one. */
function freshPath({ input, output }: Job): string {
  const { name, ext } = parse([input].flat()[0]);
  const template = output.includes("{frame}") ? output : output.replace(/(\.\w+)?$/, "-{frame}$1");
  for (let frame = 1;; frame++) {
    const path = fillOutput(template, { name, ext: ext.slice(1), frame, pass: "color" });
    if (!existsSync(path)) return path;
  }
}

/** Gives the exit status. */
export async function viewCommand(input: string, { quiet, ...flags }: Record<string, unknown>): Promise<number> {
  const job = jobOf([input], { output: "{name}.png", ...flags });
  const inform = (message: string): void => void (quiet || say(message));
  let saving = Promise.resolve();

  function save(viewer: Viewer): void {
    saving = saving.then(async () => {
      const path = freshPath(job);
      await viewer.save(path);
      inform(`wrote ${quote(path)}`);
    }).catch((error) => sayError(messageOf(error)));
  }

  const signal = interruption();
  await new Viewer(job, {
    onOpen: ({ device }) => inform(`device: ${device.name}${device.software ? ", in software" : ""}\n${KEYS}`),
    onWarning: (message) => inform(`warning: ${message}`),
    onReload: (error) => error ? sayError(error.message) : inform("reloaded"),
    onKey(typed, viewer) {
      const key = typed.toLowerCase();
      if (key === " ") viewer.playing = !viewer.playing;
      else if (key === "s") save(viewer);
      else if (key === "c") console.log("%s", printable(renderCommandFor(job, viewer.view, freshPath(job))));
      else if (key === "r") viewer.resetCamera();
      else if (key === "q" || key === "escape") viewer.close();
    },
  }).run(signal);
  return signal.aborted ? signal.reason : 0;
}
