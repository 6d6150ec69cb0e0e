// The kinds of control. Each is made once and then kept in step with the settings, so that it never loses the focus.
import { make, newId } from "./dom.js";

/** @typedef {{ element: HTMLElement, update(): void }} Control */
/** @typedef {[value: string, text: string][]} Choices */

/**
 * A row of buttons, of which one is on; or none, if the value is none of theirs.
 * @param {string} label
 * @param {Choices} choices
 * @param {() => string | undefined} read
 * @param {(value: string) => void} write
 * @param {HTMLElement[]} beside
 * @returns {Control}
 */
export function radios(label, choices, read, write, ...beside) {
  const name = newId();
  const inputs = choices.map(([value]) => make("input", { type: "radio", name, value, onchange: () => write(value) }));
  const labels = choices.map(([, text], index) => make("label", {}, inputs[index], text));
  return {
    element: make(
      "fieldset",
      {},
      make("legend", {}, label),
      make("div", { className: "choices" }, ...labels, ...beside),
    ),
    update() {
      for (const input of inputs) input.checked = input.value === read();
    },
  };
}

/**
 * A menu, which also shows a value that is none of its choices.
 * @param {Choices} choices
 * @param {() => string} read
 * @param {(value: string) => void} write
 * @returns {Control}
 */
export function menu(choices, read, write) {
  const other = make("option");
  const options = choices.map(([value, text]) => make("option", { value }, text));
  const element = make("select", { onchange: () => write(element.value) }, ...options);
  return {
    element,
    update() {
      const value = read();
      if (choices.some(([each]) => each === value)) other.remove();
      else element.append(Object.assign(other, { value, textContent: value }));
      element.value = value;
    },
  };
}

/**
 * @param {() => boolean} read
 * @param {(isOn: boolean) => void} write
 * @returns {Control}
 */
export function checkbox(read, write) {
  const element = make("input", { type: "checkbox", onchange: () => write(element.checked) });
  return { element, update: () => element.checked = read() };
}

/**
 * Text that counts once it is entered or left. What is being typed is not overwritten.
 * @param {HTMLInputElement | HTMLTextAreaElement} element
 * @param {() => string} read
 * @param {(text: string) => void} write
 * @returns {Control}
 */
export function entry(element, read, write) {
  let shown = "";
  element.onchange = () => write(shown = element.value);
  return {
    element,
    update() {
      if (read() !== shown) element.value = shown = read();
    },
  };
}

/**
 * Puts a label before a control.
 * @param {string} label
 * @param {Control} control
 * @param {(HTMLElement | false)[]} beside
 * @returns {Control}
 */
export function labelled(label, { element, update }, ...beside) {
  element.id = newId();
  const body = beside.some(Boolean) ? make("div", { className: "row" }, element, ...beside) : element;
  return { element: make("div", { className: "field" }, make("label", { htmlFor: element.id }, label), body), update };
}

/**
 * @param {Control} control
 * @param {() => boolean} applies
 * @returns {Control}
 */
export function shownIf({ element, update }, applies) {
  return {
    element,
    update() {
      element.hidden = !applies();
      update();
    },
  };
}

/**
 * Makes some controls a panel's contents, and gives what updates them all.
 * @param {HTMLElement} panel
 * @param {Control[]} controls
 */
export function fill(panel, controls) {
  panel.replaceChildren(...controls.map(({ element }) => element));
  return () => controls.forEach((control) => control.update());
}
