// The pictures that lead up to a job's own: each is a cheaper job, which the service draws on a model that it keeps.
import { kindOf, withChanges } from "./settings.js";

/** @typedef {import("./settings.js").Values} Values */
/** @typedef {{ label: string, values: Values }} Step */

const DEFAULT_SIDE = 1024;
const QUICK_SIDE = 288;
/** The longest side and the paths for each pixel of a traced picture's rounds. */
const ROUNDS = [[192, 2], [384, 4], [512, 16]];
const WITHOUT_ALPHA = ["jpg", "jpeg", "mp4", "mov", "webm"];
/** What makes a job give more than one picture, or another kind of file. */
const BEYOND_A_PICTURE = ["quality", "encoder", "dataset", "pass", "metadata", "audio", "sensor", "draft"];
const SLOW = ["engine", "samples", "noise", "bounces", "denoise", "supersample", "fStop", "focus", "shutter"];

/** @param {string[]} names */
const without = (names) => Object.fromEntries(names.map((name) => [name, undefined]));

/** @param {Values} values */
export function sizeOf({ size: [text] = [`${DEFAULT_SIDE}`] }) {
  const [width, height = width] = text.split(",")[0].split(/[x×]/i).map(Number);
  return width > 0 && height > 0 ? [width, height] : [DEFAULT_SIDE, DEFAULT_SIDE];
}

/**
 * Its first picture alone, at most `side` long.
 * @param {Values} values
 * @param {number} side
 */
function firstPicture(values, side) {
  const size = sizeOf(values);
  const scale = Math.min(1, side / Math.max(...size));
  const isRun = kindOf(values) !== "still" || ["frames", "views", "cameras"].some((name) => name in values);
  return withChanges(values, {
    ...without(BEYOND_A_PICTURE),
    preview: "",
    format: "png",
    metadata: "false",
    mute: isRun ? "true" : undefined,
    size: size.map((each) => Math.max(1, Math.round(each * scale))).join("x"),
    range: isRun ? "0-0" : undefined,
    angle: values.angle?.[0].split(",")[0],
    background: values.background ??
      (WITHOUT_ALPHA.includes(values.format?.[0]) && !values.stage ? "white" : undefined),
  });
}

/**
 * For while a gesture lasts, and as the first answer to any change.
 * @param {Values} values
 */
export function quickOf(values) {
  return withChanges(firstPicture(values, QUICK_SIDE), { ...without(SLOW), antialias: "false", occlusion: "false" });
}

/**
 * What follows the quick picture. A video's own frames are drawn only when they are asked for.
 * @param {Values} values
 * @returns {Step[]}
 */
export function stepsOf(values) {
  const most = Number(values.samples?.[0] ?? Infinity);
  const isStill = kindOf(values) === "still";
  if (values.engine?.[0] !== "path") {
    return isStill ? [] : [{ label: "First frame", values: firstPicture(values, 1024) }];
  }
  return ROUNDS.filter(([, samples], round) => round === 0 || samples < most).map(([side, samples]) => ({
    label: `Preview, ${samples} samples`,
    values: withChanges(firstPicture(values, side), { samples: `${samples}`, noise: undefined, denoise: "false" }),
  }));
}
