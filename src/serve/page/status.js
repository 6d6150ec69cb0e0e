// Tells what is happening, what has gone wrong, and what could be done about it.
import { button, find, part } from "./dom.js";
import { kindOf } from "./settings.js";
import { sizeOf } from "./steps.js";

/** @typedef {import("./drawing.js").State} State */
/** @typedef {import("./settings.js").Settings} Settings */
/**
 * @typedef {object} Page
 * @property {Settings} settings
 * @property {number} deadline The seconds that the service gives a job.
 * @property {() => void} addFiles
 * @property {() => void} showForms
 * @property {() => void} retry
 */

/** Before then, the time that is left is a wild guess. */
const LEAST_SECONDS_TO_GUESS = 3;

/**
 * A message of the service's as a sentence, with options by their labels. What it quotes stays as it is.
 * @param {string} message
 * @param {Settings} settings
 */
export function inPageTerms(message, { declared }) {
  const spelt = message.replace(/ `missingTextures: "skip"` goes on without it\./, "")
    .replace(/"(?:[^"\\]|\\.)*"|`(\w+)`/g, (whole, name) => declared.get(name)?.["x-label"] ?? whole);
  return spelt.replace(/^[a-z]/, (letter) => letter.toUpperCase());
}

/**
 * @param {{ done: number | null, seconds: number }} state
 * @param {Page} page
 */
function progressText({ done, seconds }, { settings, deadline }) {
  const doing = settings.get("engine") === "path" ? "Tracing" : "Drawing";
  if (done === null) return "Waiting for a renderer…";
  if (done === 0 || seconds < LEAST_SECONDS_TO_GUESS) return `${doing}…`;
  const whole = seconds / done;
  const left = whole > deadline
    ? `it may pass this service's ${deadline} s`
    : `about ${Math.ceil(whole - seconds)} s left`;
  return `${doing}, ${Math.floor(100 * done)}%: ${left}`;
}

/**
 * @param {State} state
 * @param {Page} page
 */
function textOf(state, page) {
  switch (state.name) {
    case "sending":
      return "Sending the files…";
    case "previewing":
      return "Drawing a preview…";
    case "refining":
      return `Drawing a preview${state.done ? `, ${Math.floor(100 * state.done)}%` : "…"}`;
    case "drawing":
      return progressText(state, page);
    case "done": {
      const { whole, count } = state.drawn;
      const what = count > 1 ? `${count} files` : sizeOf(page.settings.values).join(" × ");
      return `${what}, ${Math.ceil(whole.size / 1000).toLocaleString("en")} kB, in ${state.seconds.toFixed(1)} s`;
    }
    case "cancelled":
      return "Cancelled.";
    case "failed":
      return "It was not drawn.";
    default:
      return "";
  }
}

/**
 * @param {Error & { code?: string }} error
 * @param {Page} page
 * @returns {{ text: string, remedies: (HTMLElement | false)[] }}
 */
function problemOf({ code, message }, { settings, deadline, addFiles, showForms, retry }) {
  const text = inPageTerms(message, settings);
  const undo = settings.canUndo && button("Undo", () => settings.undo());
  if (code === "TIMEOUT" || (code === "LIMIT_EXCEEDED" && !message.includes("file"))) {
    const smaller = sizeOf(settings.values).map((side) => Math.ceil(side / 2)).join("x");
    const cause = code === "TIMEOUT" ? `It takes longer than the ${deadline} s that this service allows.` : text;
    return {
      text: `${cause} Make it smaller or simpler, or run the same job where you like.`,
      remedies: [
        (code === "TIMEOUT" || /pixels|memory|answer/.test(message)) &&
        button("Halve the size", () => settings.change({ size: smaller })),
        button("Use this…", showForms),
        undo,
      ],
    };
  }
  if (/did not come with/.test(message)) {
    const skip = () => settings.change({ missingTextures: "skip" });
    const canSkip = message.includes("missingTextures");
    return { text, remedies: [button("Add the file…", addFiles), canSkip && button("Go on without it", skip)] };
  }
  return {
    text,
    remedies: [["UNREACHABLE", "BUSY", "CRASHED"].includes(code ?? "") && button("Try again", retry), undo],
  };
}

const NOTICE_MS = 6000;
let hiding = 0;

/** Says something for a while, or stops saying it. @param {string} text */
export function notify(text) {
  clearTimeout(hiding);
  part("notice").textContent = text;
  if (text) hiding = setTimeout(notify, NOTICE_MS, "");
}

/**
 * @param {string | undefined} text
 * @param {(HTMLElement | false)[]} remedies
 */
export function showProblem(text, remedies = []) {
  part("problem").hidden = text === undefined;
  part("problem-text").textContent = text ?? "";
  part("remedies").replaceChildren(...remedies.flatMap((remedy) => remedy || []));
}

/**
 * @param {State} state
 * @param {Page} page
 */
export function showState(state, page) {
  const isBusy = ["sending", "previewing", "refining", "drawing"].includes(state.name);
  const kind = kindOf(page.settings.values);
  const progress = find("progress", HTMLProgressElement);
  const hadFocus = [part("cancel"), part("render"), part("remedies")].some((each) =>
    each.contains(document.activeElement)
  );

  part("status").textContent = textOf(state, page);
  // A screen reader would otherwise read out every step.
  part("status").ariaBusy = `${isBusy}`;
  progress.hidden = !isBusy;
  if ("done" in state && state.done) progress.value = state.done;
  else progress.removeAttribute("value");
  part("cancel").hidden = !isBusy;
  part("render").hidden = !["ready", "cancelled"].includes(state.name);
  part("render").textContent = `Render the ${kind === "still" ? "picture" : kind}`;
  find("save", HTMLButtonElement).disabled = state.name !== "done";
  part("view").classList.toggle("stale", state.name === "failed");
  document.body.dataset.state = state.name;

  const problem = state.name === "failed" ? problemOf(state.error, page) : undefined;
  showProblem(problem?.text, problem?.remedies);
  if (problem) part("badge").hidden = true;
  if (hadFocus) [part("cancel"), part("render"), part("view")].find(({ hidden }) => !hidden)?.focus();
}
