// What the model itself holds, to be clicked: its variants, animations, cameras, materials and parts.
import { checkbox, fill, labelled, menu, radios, shownIf } from "./controls.js";
import { button, make, part } from "./dom.js";
import { pathsOf } from "./files.js";
import { titled } from "./shot_panel.js";

/** @typedef {import("./controls.js").Control} Control */
/** @typedef {import("./settings.js").Settings} Settings */
/**
 * What /info gives.
 * @typedef {{
 *   format: string,
 *   triangles: number,
 *   points: number,
 *   bounds: { size: number[] } | null,
 *   nodes: string[],
 *   materials: { name: string, values: Record<string, number | number[]> }[],
 *   textures: unknown[],
 *   variants: string[],
 *   animations: { name: string, duration: number }[],
 *   cameras: { name: string }[],
 *   warnings: string[],
 * }} Info
 */

const MOST_LISTED = 200;
const FINISHES = ["gold", "silver", "steel", "glass", "diamond", "plastic", "rubber", "fabric"];

/** @type {(element: HTMLElement) => Control} */
const fixed = (element) => ({ element, update() {} });

/** @type {(count: number, noun: string) => string | false} */
const counted = (count, noun) => count > 0 && `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** @param {number | number[] | undefined} linear */
function hexOf(linear) {
  /** @param {number} value */
  const encoded = (value) => value <= 0.0031308 ? 12.92 * value : 1.055 * Math.min(1, value) ** (1 / 2.4) - 0.055;
  const bytes = (Array.isArray(linear) ? linear : [1, 1, 1]).slice(0, 3).map((value) =>
    Math.round(255 * encoded(value))
  );
  return `#${bytes.map((byte) => byte.toString(16).padStart(2, "0")).join("")}`;
}

/**
 * @param {string} title
 * @param {string[]} names
 * @param {(name: string) => Control} rowOf
 * @returns {Control[]}
 */
function listOf(title, names, rowOf) {
  const distinct = [...new Set(names.filter(Boolean))];
  const rows = distinct.slice(0, MOST_LISTED).map(rowOf);
  const more = distinct.length > rows.length &&
    make("p", { className: "help" }, `and ${distinct.length - rows.length} more`);
  const list = make("div", { className: "stack" }, ...rows.map(({ element }) => element), more);
  const element = make("fieldset", {}, make("legend", {}, title), list);
  return rows.length > 0 ? [{ element, update: () => rows.forEach((row) => row.update()) }] : [];
}

/**
 * One of a model's things by its name, or by its index where that would not tell.
 * @param {Settings} settings
 * @param {string} option
 * @param {string} none
 * @param {string[]} names
 * @returns {Control[]}
 */
function oneOf(settings, option, none, names) {
  /** @type {import("./controls.js").Choices} */
  const choices = names.slice(0, MOST_LISTED).map((name, index) => [
    name && name !== "*" && names.indexOf(name) === index ? name : `${index}`,
    name || `${titled(option)} ${index + 1}`,
  ]);
  /** @param {string} value */
  const write = (value) =>
    settings.change({ [option]: value || undefined, ...option === "animation" && { time: undefined } });
  return names.length > 0
    ? [radios(titled(option), [["", none], ...choices], () => settings.get(option) ?? "", write)]
    : [];
}

/**
 * @param {Settings} settings
 * @param {Info["animations"]} animations
 * @returns {Control}
 */
function timeOf(settings, animations) {
  const slider = make("input", {
    type: "range",
    min: 0,
    step: 0.01,
    oninput: () => settings.change({ time: slider.value }, true),
    onchange: () => settings.endGesture(),
  });
  const chosen = () =>
    animations.find(({ name }) => name === settings.get("animation")) ?? animations[Number(settings.get("animation"))];
  function update() {
    slider.max = `${chosen()?.duration ?? 0}`;
    slider.value = settings.get("time") ?? "0";
  }
  return shownIf(labelled("Time", { element: slider, update }), () => chosen() !== undefined);
}

/**
 * @param {Settings} settings
 * @param {Info["materials"][number]} material
 * @returns {Control}
 */
function materialRow(settings, { name, values }) {
  // An assignment ends at its first "=", and "*" matches that.
  const prefix = `${name.trim().replaceAll("=", "*")}.`;
  /** @param {string} property */
  const read = (property) =>
    settings.all("set").findLast((text) => text.startsWith(`${prefix}${property}=`))?.split("=")[1];
  /** @type {(property: string, value: string, isMoving?: boolean) => void} */
  function write(property, value, isMoving) {
    const others = settings.all("set").filter((text) => !text.startsWith(`${prefix}${property}=`));
    const own = value ? [`${prefix}${property}=${value}`] : [];
    // A finish replaces the material, so it must come before a colour.
    settings.change({ set: property === "preset" ? [...own, ...others] : [...others, ...own] }, isMoving);
  }
  const color = make("input", {
    type: "color",
    "aria-label": `Colour of ${name}`,
    oninput: () => write("color", color.value, true),
    onchange: () => settings.endGesture(),
  });
  /** @type {import("./controls.js").Choices} */
  const finishes = FINISHES.map((finish) => [finish, titled(finish)]);
  const finish = menu([["", "Its own"], ...finishes], () => read("preset") ?? "", (value) => write("preset", value));
  finish.element.ariaLabel = `Finish of ${name}`;
  return {
    element: make("div", { className: "item" }, make("p", {}, name), finish.element, color),
    update() {
      color.value = read("color")?.match(/^#[\da-f]{6}$/i)?.[0] ?? hexOf(values._Color);
      finish.update();
    },
  };
}

/**
 * @param {Settings} settings
 * @param {string} name
 * @returns {Control}
 */
function partRow(settings, name) {
  const others = () => settings.all("hide").filter((each) => each !== name);
  const shown = checkbox(
    () => !settings.all("hide").includes(name),
    (isOn) => settings.change({ hide: isOn ? others() : [...others(), name], ...isFramed() && { target: undefined } }),
  );
  const isFramed = () => settings.get("target") === name;
  const frame = button("Frame", () => settings.change({ target: isFramed() ? undefined : name }), {
    "aria-label": `Frame ${name}`,
  });
  return {
    element: make("div", { className: "item" }, make("label", {}, shown.element, ` ${name}`), frame),
    update() {
      shown.update();
      frame.ariaPressed = `${isFramed()}`;
      frame.classList.toggle("primary", isFramed());
    },
  };
}

/**
 * The changes that take back what was chosen of a model, and is not in its next export.
 * @param {Settings} settings
 * @param {Info} before
 * @param {Info} after
 * @returns {import("./settings.js").Changes}
 */
export function withoutLost(settings, before, after) {
  /** @type {(things: (string | { name: string })[]) => string[]} */
  const keysOf = (things) => things.flatMap((each, index) => [typeof each === "string" ? each : each.name, `${index}`]);
  /** @type {(option: string, list: "variants" | "animations" | "cameras" | "nodes" | "materials") => [string, string[]]} */
  function kept(option, list) {
    const remaining = keysOf(after[list]);
    const lost = keysOf(before[list]).filter((key) => !remaining.includes(key));
    return [option, settings.all(option).filter((text) => !lost.includes(text.replace(/\.\w+=.*/s, "")))];
  }
  const choices = [kept("variant", "variants"), kept("animation", "animations"), kept("camera", "cameras")];
  return Object.fromEntries([...choices, kept("hide", "nodes"), kept("target", "nodes"), kept("set", "materials")]);
}

/**
 * @param {Settings} settings
 * @param {Info} info
 * @returns {Control[]}
 */
function contentsOf(settings, info) {
  const { triangles, points, materials, textures, bounds, animations } = info;
  const counts = [counted(triangles, "triangle"), counted(points, "point"), counted(materials.length, "material")];
  const size = bounds && `${bounds.size.map((side) => Number(side.toPrecision(3))).join(" × ")}, in the file's units`;
  const facts = [size, [...counts, counted(textures.length, "texture")].filter(Boolean).join(", ")];
  const byName = new Map(materials.map((material) => [material.name, material]));
  return [
    fixed(make("div", { id: "facts" }, ...facts.map((fact) => make("p", {}, fact ?? "")))),
    ...oneOf(settings, "variant", "Default", info.variants),
    ...oneOf(settings, "animation", "Default", animations.map(({ name }) => name)),
    timeOf(settings, animations),
    ...oneOf(settings, "camera", "Automatic", info.cameras.map(({ name }) => name)),
    ...listOf(
      "Materials",
      [...byName.keys()],
      (name) => materialRow(settings, byName.get(name) ?? { name, values: {} }),
    ),
    ...listOf("Parts", info.nodes, (name) => partRow(settings, name)),
  ];
}

/**
 * @param {Settings} settings
 * @param {import("./files.js").Files} files
 * @param {Info | undefined} info
 * @param {{ warnings(): string[], chooseModel(path: string): void, addFiles(): void }} page
 * @returns {() => void} What updates it.
 */
export function modelPanel(settings, files, info, { warnings, chooseModel, addFiles }) {
  const models = menu(files.models.map((path) => [path, path]), () => files.model, chooseModel);
  const list = make("ul", { id: "warnings" });
  const warned = {
    element: make("div", {}, make("h3", {}, "Warnings"), list),
    update: () => list.replaceChildren(...warnings().map((text) => make("li", {}, text))),
  };
  const count = make("p", { className: "help" }, counted(pathsOf(files).length, "file"));
  return fill(part("model"), [
    shownIf(labelled("Input", models), () => files.models.length > 1),
    fixed(make("div", { className: "item" }, count, button("Add files…", addFiles))),
    shownIf(warned, () => warnings().length > 0),
    ...info ? contentsOf(settings, info) : [],
  ]);
}
