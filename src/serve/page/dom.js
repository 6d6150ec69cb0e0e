// Makes and finds elements. Children that are strings become text, so nothing that a model says can be markup.

/** @typedef {Node | string | false | undefined} Child */

/**
 * Properties with a hyphen, and `list`, are attributes.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, unknown>} properties
 * @param {Child[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, properties = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(properties)) {
    if (value === undefined) continue;
    if (name.includes("-") || name === "list") element.setAttribute(name, String(value));
    else Object.assign(element, { [name]: value });
  }
  element.append(...children.flatMap((child) => child || []));
  return element;
}

/**
 * @template {HTMLElement} Kind
 * @param {string} id
 * @param {new () => Kind} kind
 * @returns {Kind}
 */
export function find(id, kind) {
  const element = document.getElementById(id);
  if (element instanceof kind) return element;
  throw new Error(`the page has no ${kind.name} called ${id}`);
}

/** @param {string} id */
export const part = (id) => find(id, HTMLElement);

/**
 * @param {string} text
 * @param {() => unknown} onclick
 * @param {Record<string, unknown>} [properties]
 */
export const button = (text, onclick, properties) => make("button", { type: "button", onclick, ...properties }, text);

let lastId = 0;
export const newId = () => `control-${++lastId}`;

/**
 * @param {Blob} blob
 * @param {string} name
 */
export function download(blob, name) {
  const href = URL.createObjectURL(blob);
  make("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
