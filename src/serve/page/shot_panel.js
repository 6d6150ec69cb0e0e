// The few plain controls that come first. Each choice stands for some options.
import { checkbox, entry, fill, labelled, menu, radios, shownIf } from "./controls.js";
import { button, make, part } from "./dom.js";
import { kindOf } from "./settings.js";

/** @typedef {import("./settings.js").Changes} Changes */
/** @typedef {import("./settings.js").Settings} Settings */
/** The options that each choice gives, by its text. @typedef {Record<string, Record<string, string>>} Presets */

/** @type {(azimuth: number, elevation: number) => Record<string, string>} */
const from = (azimuth, elevation) => ({ azimuth: `${azimuth}`, elevation: `${elevation}` });

const ANGLES = { Auto: {}, Front: from(0, 0), Side: from(90, 0), Back: from(180, 0), Top: from(0, 90) };
const BACKGROUNDS = {
  None: {},
  White: { background: "white" },
  Black: { background: "black" },
  Studio: { background: "env" },
};
const FLOORS = {
  None: {},
  Glossy: { reflection: "true" },
  Backdrop: { stage: "backdrop" },
  Plinth: { stage: "plinth" },
  Block: { stage: "block" },
};
const QUALITIES = { Draft: { antialias: "false" }, Good: {}, Best: { supersample: "2" }, Photo: { engine: "path" } };
const OF_THE_TRACER = ["samples", "noise", "bounces", "denoise"];
const KINDS = { still: {}, spin: { turntable: "true", format: "mp4" }, film: { move: "orbit", format: "mp4" } };
const OF_A_KIND = [
  "turntable",
  "move",
  "moveAmount",
  "moveSpan",
  "format",
  "frames",
  "fps",
  "range",
  "audio",
  "shutter",
  "title",
];
/** @type {import("./controls.js").Choices} */
const SIZES = [
  ["512", "512 × 512"],
  ["", "1024 × 1024"],
  ["2048", "2048 × 2048"],
  ["1280x720", "1280 × 720"],
  ["1920x1080", "1920 × 1080"],
  ["1080x1920", "1080 × 1920"],
];
const STILL_FORMATS = ["png", "jpg", "webp", "avif"];
const VIDEO_FORMATS = ["mp4", "webm", "gif"];
const DEFAULT_FPS = 30;

/** @param {string} word */
export const titled = (word) => word.replaceAll("-", " ").replace(/^./, (letter) => letter.toUpperCase());

/** @param {string[]} names */
const cleared = (names) => Object.fromEntries(names.map((name) => [name, undefined]));

/**
 * @param {Settings} settings
 * @param {(option: string) => void} chooseFile Lets the user give an option a file.
 * @returns {() => void} What updates it.
 */
export function shotPanel(settings, chooseFile) {
  /**
   * @param {string} label
   * @param {Presets} presets
   * @param {string[]} alsoClears
   * @param {HTMLElement[]} beside
   */
  function choice(label, presets, alsoClears = [], ...beside) {
    const names = [...new Set(Object.values(presets).flatMap(Object.keys)), ...alsoClears];
    const offered = Object.keys(presets).filter((text) =>
      Object.keys(presets[text]).every((name) => settings.declared.has(name))
    );
    const telling = names.filter((name) => ![...OF_THE_TRACER, "stageColor"].includes(name));
    const read = () => offered.find((text) => telling.every((name) => settings.get(name) === presets[text][name]));
    /** @param {string} text */
    const write = (text) => settings.change({ ...cleared(names), ...presets[text] });
    return radios(label, offered.map((text) => [text, text]), read, write, ...beside);
  }

  /** @type {(name: string, choices: import("./controls.js").Choices) => import("./controls.js").Control} */
  const menuFor = (name, choices) =>
    menu(choices, () => settings.get(name) ?? "", (value) => settings.change({ [name]: value || undefined }));
  /** @param {string} name */
  const wordsOf = (name) => settings.declared.get(name)?.["x-words"] ?? [];
  /** @type {(words: string[], usual?: string, spell?: (word: string) => string) => import("./controls.js").Choices} */
  const choicesOf = (words, usual, spell = titled) => words.map((word) => [word === usual ? "" : word, spell(word)]);
  /** @type {(formats: string[], usual?: string) => import("./controls.js").Control} */
  const formatMenu = (formats, usual) => {
    const known = formats.filter((format) => wordsOf("format").includes(format));
    return labelled("File", menuFor("format", choicesOf(known, usual, (word) => word.toUpperCase())));
  };
  const kind = () => kindOf(settings.values);
  const fps = () => Number(settings.get("fps") ?? DEFAULT_FPS);

  /** @type {(name: string, value: string, label?: string) => HTMLInputElement} */
  function colorFor(name, value, label) {
    const oninput = () => settings.change({ [name]: input.value }, true);
    const input = make("input", {
      type: "color",
      value,
      "aria-label": label,
      oninput,
      onchange: () => settings.endGesture(),
    });
    return input;
  }
  const color = colorFor("background", "#d8dde3", "Background colour");
  const stageColor = colorFor("stageColor", "#e6e3de");
  const photograph = button("File…", () => chooseFile("background"), {
    "aria-label": "A photograph as the background",
  });
  const seconds = entry(
    make("input", { type: "number", min: 0.1, step: "any", placeholder: "Automatic" }),
    () => settings.get("frames") ? `${Number((Number(settings.get("frames")) / fps()).toFixed(2))}` : "",
    (text) => settings.change({ frames: text ? `${Math.max(1, Math.round(Number(text) * fps()))}` : undefined }),
  );
  const title = entry(
    make("input"),
    () => settings.get("title") ?? "",
    (text) => settings.change({ title: text || undefined }),
  );
  const shadow = checkbox(
    () => settings.isOn("shadow"),
    (isOn) => settings.change({ shadow: isOn ? "true" : undefined }),
  );
  const panorama = button("File…", () => chooseFile("env"), { "aria-label": "Light by a panorama's file" });

  return fill(part("shot"), [
    radios("Make a", choicesOf(Object.keys(KINDS)), kind, (value) => {
      settings.change({ ...cleared(OF_A_KIND), ...KINDS[/** @type {keyof KINDS} */ (value)] });
    }),
    shownIf(
      labelled("Camera move", menuFor("move", [...choicesOf(wordsOf("move")), ["", "None"]])),
      () => kind() === "film",
    ),
    shownIf(labelled("Title", title), () => kind() === "film" || settings.isOn("title")),
    shownIf(labelled("Seconds", seconds), () => kind() !== "still"),
    choice("Angle", ANGLES, ["angle", "zoom", "eye", "camera"]),
    choice("Background", BACKGROUNDS, [], color, photograph),
    choice("Floor", FLOORS, ["stageColor"]),
    shownIf(
      labelled("Its colour", { element: stageColor, update() {} }),
      () => wordsOf("stage").includes(settings.get("stage") ?? ""),
    ),
    labelled("Shadow", shadow),
    labelled("Studio", menuFor("env", choicesOf(wordsOf("env"), "studio")), panorama),
    choice("Quality", QUALITIES, OF_THE_TRACER),
    labelled("Size", menuFor("size", SIZES)),
    shownIf(formatMenu(STILL_FORMATS, "png"), () => kind() === "still"),
    shownIf(formatMenu(VIDEO_FORMATS), () => kind() !== "still"),
  ]);
}
