// Every option that the service takes, plugins' too, from its declaration.
import { checkbox, entry, fill, labelled, menu, shownIf } from "./controls.js";
import { button, make, newId, part } from "./dom.js";
import { kindOf } from "./settings.js";
import { titled } from "./shot_panel.js";

/** @typedef {import("./controls.js").Control} Control */
/** @typedef {import("./settings.js").Declared} Declared */
/** @typedef {import("./settings.js").Settings} Settings */

/** Its options have no use in a still. */
const GROUP_OF_VIDEOS = "Film";

/**
 * @param {Settings} settings
 * @param {Declared} option
 * @returns {Control}
 */
function inputFor(settings, option) {
  const { name, schema, "x-words": words, "x-form": form, "x-switch": switching } = option;
  const usual = schema.default === undefined ? undefined : String(schema.default);
  const read = () => settings.get(name) ?? "";
  /** @param {string | undefined} text */
  const write = (text) => settings.change({ [name]: text && text !== usual ? text : undefined });

  if (schema.type === "boolean" && (usual !== undefined || switching === "plain")) {
    const isOn = () => (settings.get(name) ?? usual) === "true";
    return checkbox(isOn, (on) => write(on || usual === "true" ? `${on}` : undefined));
  }
  if (schema.type === "boolean") return menu([["", "Automatic"], ["true", "On"], ["false", "Off"]], read, write);
  if (schema.enum && !option["x-file"]) {
    /** @type {import("./controls.js").Choices} */
    const choices = schema.enum.filter((word) => word !== usual).map((word) => [word, word]);
    return menu([["", usual ?? "Default"], ...choices], read, write);
  }
  if (option["x-repeats"]) {
    const lines = make("textarea", { rows: 2, placeholder: `${form}, one to a line`, spellcheck: false });
    const writeAll = (/** @type {string} */ text) =>
      settings.change({ [name]: text.split("\n").filter((line) => line.trim()) });
    return entry(lines, () => settings.all(name).join("\n"), writeAll);
  }
  const isNumber = ["number", "integer"].includes(schema.type);
  const limits = {
    type: "number",
    min: schema.minimum,
    max: schema.maximum,
    step: schema.type === "integer" ? 1 : "any",
  };
  const offered = switching ? ["true", ...words] : words;
  const list = make("datalist", { id: newId() }, ...offered.map((value) => make("option", { value })));
  document.body.append(list);
  const placeholder = usual ?? (switching ? `true, or ${form}` : form);
  return entry(make("input", { placeholder, spellcheck: false, list: list.id, ...isNumber && limits }), read, write);
}

/**
 * Whether an option would have an effect, by what it declares.
 * @param {Settings} settings
 * @param {Declared} option
 * @param {string | undefined} format The model's.
 */
function applies(settings, { "x-needs": needs, "x-formats": formats, "x-group": group }, format) {
  /** @type {(need: [string, true | string | string[]]) => boolean} */
  const isMet = ([name, wanted]) => {
    const given = settings.all(name).flatMap((text) => text.split(","));
    return wanted === true ? settings.isOn(name) : [wanted].flat().some((value) => given.includes(value));
  };
  // A scene or an archive may hold any format.
  const mayBeOfFormat = !formats || format === undefined || [...formats, "json", "zip"].includes(format);
  const suitsKind = group !== GROUP_OF_VIDEOS || kindOf(settings.values) !== "still";
  return mayBeOfFormat && suitsKind && (!needs || Object.entries(needs).some(isMet));
}

/**
 * @param {Settings} settings
 * @param {() => string | undefined} formatOf The model's format, once that is known.
 * @param {(option: string) => void} chooseFile
 * @returns {() => void} What updates it.
 */
export function optionsPanel(settings, formatOf, chooseFile) {
  const search = make("input", { type: "search", placeholder: "Search options", "aria-label": "Search options" });
  const wanted = () => search.value.toLowerCase().split(/\s+/).filter(Boolean);

  /** @param {Declared} option */
  function isShown(option) {
    const text = [option["x-label"], option["x-flag"], option["x-group"], option.description].join(" ").toLowerCase();
    const isUseful = option.name in settings.values || applies(settings, option, formatOf());
    return isUseful && wanted().every((word) => text.includes(word));
  }

  /** @param {Declared} option */
  function rowOf(option) {
    const { name, description, "x-label": label } = option;
    const input = inputFor(settings, option);
    const file = option["x-file"] === true &&
      button("File…", () => chooseFile(name), { "aria-label": `A file for ${label}` });
    const help = make(
      "p",
      { className: "help", id: newId() },
      titled(description[0]) + description.slice(1).replaceAll("`", ""),
    );
    input.element.setAttribute("aria-describedby", help.id);
    const element = make("div", { className: "option" }, labelled(label, input, file).element, help);
    function update() {
      element.classList.toggle("changed", name in settings.values);
      input.update();
    }
    return shownIf({ element, update }, () => isShown(option));
  }

  const all = [...settings.declared.values()];
  const groups = [...Map.groupBy(all, (option) => option["x-group"] ?? "")].map(([title, options]) => {
    const rows = make("div");
    const element = make("details", {}, make("summary", {}, title), rows);
    return shownIf({ element, update: fill(rows, options.map(rowOf)) }, () => options.some(isShown));
  });
  const nothing = {
    element: make("p", { className: "help" }, "No option that applies here has those words."),
    update() {},
  };
  const update = fill(part("options"), [
    { element: search, update() {} },
    ...groups,
    shownIf(nothing, () => !all.some(isShown)),
  ]);
  search.oninput = () => {
    for (const { element } of groups) element.toggleAttribute("open", wanted().length > 0);
    update();
  };
  return update;
}
