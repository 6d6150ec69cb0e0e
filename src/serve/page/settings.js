// The job's options, as the query that asks for it, with their history.

/**
 * An option as /openapi.json declares it.
 * @typedef {{
 *   name: string,
 *   description: string,
 *   schema: { type: string, enum?: string[], default?: string | number | boolean, minimum?: number, maximum?: number },
 *   "x-label": string,
 *   "x-group"?: string,
 *   "x-flag": string,
 *   "x-form"?: string,
 *   "x-words": string[],
 *   "x-switch"?: "plain" | "negatable",
 *   "x-repeats"?: true,
 *   "x-file"?: true,
 *   "x-needs"?: Record<string, true | string | string[]>,
 *   "x-excludes"?: string[],
 *   "x-formats"?: string[],
 * }} Declared
 */
/** @typedef {Record<string, string[]>} Values */
/** @typedef {Record<string, string | string[] | undefined>} Changes */

const VIDEOS = ["mp4", "webm", "mov", "gif"];
/** What names a model's parts, or is measured in its units, and so would fail or mislead with another. */
const GROUPS_OF_A_MODEL = ["Model", "Robots", "Volumes", "Technical"];
const OPTIONS_OF_A_MODEL = [
  "camera",
  "target",
  "eye",
  "focus",
  "zoom",
  "frameBox",
  "mount",
  "class",
  "missingTextures",
];

/**
 * @param {Values} values
 * @param {Changes} changes
 * @returns {Values}
 */
export function withChanges(values, changes) {
  const entries = Object.entries({ ...values, ...changes }).map(([name, value]) => [name, [value ?? []].flat()]);
  return Object.fromEntries(entries.filter(([, texts]) => texts.length > 0));
}

/** @param {Values} values */
export const queryOf = (values) =>
  new URLSearchParams(Object.entries(values).flatMap(([name, texts]) => texts.map((text) => [name, text])));

/** @param {Values} values */
export function kindOf({ turntable, move, format = [] }) {
  if (turntable) return "spin";
  return move || VIDEOS.includes(format[0]) ? "film" : "still";
}

export class Settings {
  /** @type {Map<string, Declared>} */
  declared = new Map();
  /** @type {Values} */
  values = {};
  /** Whether a gesture is changing them just now. */
  isMoving = false;
  /** @type {Values[]} */
  #past = [];
  /** @type {Values[]} */
  #future = [];
  #onChange;

  /** @param {() => void} onChange */
  constructor(onChange) {
    this.#onChange = onChange;
  }

  get canUndo() {
    return this.#past.length > 0;
  }

  get canRedo() {
    return this.#future.length > 0;
  }

  /**
   * @param {string} name
   * @returns {string | undefined}
   */
  get(name) {
    return this.values[name]?.at(-1);
  }

  /** @param {string} name */
  all(name) {
    return this.values[name] ?? [];
  }

  /** @param {string} name */
  isOn(name) {
    return ![undefined, "false"].includes(this.get(name));
  }

  /**
   * Options that cannot go with the new ones give way. All of a gesture's changes are one step back.
   * @param {Changes} changes
   * @param {boolean} isMoving
   */
  change(changes, isMoving = false) {
    const added = Object.keys(withChanges({}, changes));
    /** @type {(one: string, other: string) => boolean | undefined} */
    const excludes = (one, other) => this.declared.get(one)?.["x-excludes"]?.includes(other);
    const ousted = Object.keys(this.values).filter((old) =>
      added.some((own) => excludes(own, old) || excludes(old, own))
    );
    const values = withChanges(this.values, {
      ...Object.fromEntries(ousted.map((name) => [name, undefined])),
      ...changes,
    });
    this.#become(values, isMoving);
  }

  endGesture() {
    if (this.isMoving) this.#show(this.values);
  }

  undo() {
    this.#step(this.#past, this.#future);
  }

  redo() {
    this.#step(this.#future, this.#past);
  }

  reset() {
    this.#become({}, false);
  }

  /**
   * Keeps the look for another model.
   * @param {(text: string) => boolean} isGone Whether a value names a file that went with the last one.
   */
  leaveModel(isGone) {
    const stays = Object.entries(this.values).filter(([name, texts]) => {
      const group = this.declared.get(name)?.["x-group"] ?? "";
      return !GROUPS_OF_A_MODEL.includes(group) && !OPTIONS_OF_A_MODEL.includes(name) && !texts.some(isGone);
    });
    this.values = Object.fromEntries(stays);
    this.#past = [];
    this.#future = [];
  }

  /**
   * @param {Values} values
   * @param {boolean} isMoving
   */
  #become(values, isMoving) {
    if (String(queryOf(values)) === String(queryOf(this.values))) return;
    if (!this.isMoving) this.#past.push(this.values);
    this.#future = [];
    this.#show(values, isMoving);
  }

  /**
   * @param {Values[]} from
   * @param {Values[]} to
   */
  #step(from, to) {
    const values = from.pop();
    if (!values) return;
    to.push(this.values);
    this.#show(values);
  }

  /** @param {Values} values */
  #show(values, isMoving = false) {
    this.values = values;
    this.isMoving = isMoving;
    this.#onChange();
  }
}
