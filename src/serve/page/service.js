// Calls the service. It asks for the token when that is needed, and sends files again if they have been forgotten.
import { find, part } from "./dom.js";

/** @typedef {import("./files.js").Batch} Batch */
/** @typedef {{ whole: File, files: File[], count: number, warnings: string[], towards?: number[] }} Drawn */

const NO_TOKEN = 401;
const FORGOTTEN = 410;
const TOKEN_KEY = "token";

export class Failure extends Error {
  /**
   * @param {string} code
   * @param {string} message
   */
  constructor(code, message) {
    super(message);
    this.code = code;
  }
}

/** @type {Promise<void> | undefined} */
let asking;

/** @param {boolean} wasWrong */
function askForToken(wasWrong) {
  const dialog = find("access", HTMLDialogElement);
  part("token-problem").textContent = wasWrong ? "That is not this service's token." : "";
  return asking ??= new Promise((resolve) => {
    dialog.showModal();
    dialog.onclose = () => {
      // A header holds only such characters.
      sessionStorage.setItem(TOKEN_KEY, find("token", HTMLInputElement).value.trim().replace(/[^ -~]/g, "?"));
      asking = undefined;
      resolve();
    };
  });
}

/**
 * @param {string} path
 * @param {RequestInit & { headers?: Record<string, string> }} request
 * @returns {Promise<Response>}
 */
export async function call(path, request = {}) {
  const token = sessionStorage.getItem(TOKEN_KEY);
  const headers = { ...request.headers, ...token && { authorization: `Bearer ${token}` } };
  const response = await fetch(path, { ...request, headers }).catch(() => {
    request.signal?.throwIfAborted();
    throw new Failure("UNREACHABLE", "The service does not answer. Is it still running?");
  });
  if (response.ok) return response;
  if (response.status === NO_TOKEN) {
    if (token === sessionStorage.getItem(TOKEN_KEY)) await askForToken(Boolean(token));
    return await call(path, request);
  }
  const { error } = await response.json().catch(() => ({}));
  const code = response.status === FORGOTTEN ? "FORGOTTEN" : error?.code;
  throw new Failure(code, error?.message ?? `The service answered with status ${response.status}.`);
}

/** @type {WeakMap<Batch, Promise<string>>} */
const held = new WeakMap();

/** @param {Batch} batch */
async function upload(batch) {
  const body = new FormData();
  for (const [path, blob] of batch) body.append("file", blob, path);
  try {
    return /** @type {string} */ ((await (await call("uploads", { method: "POST", body })).json()).id);
  } catch (error) {
    held.delete(batch);
    throw error;
  }
}

/** @param {Batch} batch */
export function idOf(batch) {
  const id = held.get(batch) ?? upload(batch);
  held.set(batch, id);
  return id;
}

/** @param {Batch[]} batches */
export async function forget(batches) {
  for (const batch of batches) {
    const id = await held.get(batch)?.catch(() => undefined);
    held.delete(batch);
    if (id) await call(`uploads/forget?upload=${id}`, { method: "POST", keepalive: true }).catch(() => {});
  }
}

/**
 * @param {string} route
 * @param {import("./files.js").Files} files
 * @param {URLSearchParams} query
 * @param {AbortSignal} [signal]
 */
export async function callWith(route, { batches, model }, query, signal) {
  async function attempt() {
    const ids = await Promise.all(batches.map(idOf));
    const whole = new URLSearchParams([...ids.map((id) => ["upload", id]), ["model", model], ...query]);
    return await call(`${route}?${whole}`, { method: "POST", headers: { accept: "multipart/form-data" }, signal });
  }
  return await attempt().catch((error) => {
    if (error.code !== "FORGOTTEN") throw error;
    for (const batch of batches) held.delete(batch);
    return attempt();
  });
}

/**
 * @param {import("./files.js").Files} files
 * @param {URLSearchParams} query
 * @param {AbortSignal} [signal]
 * @returns {Promise<Drawn>}
 */
export async function render(files, query, signal) {
  const form = await (await callWith("render", files, query, signal)).formData();
  const { name, names, warnings, towards } = JSON.parse(String(form.get("about")));
  /** @type {(part: FormDataEntryValue | null, name: string) => File} */
  const named = (part, name) => new File([part ?? ""], name, { type: part instanceof Blob ? part.type : "" });
  const whole = named(form.get("whole"), name);
  const parts = form.getAll("file").map((part, index) => named(part, names[index]));
  return { whole, files: parts.length > 0 ? parts : [whole], count: names.length, warnings, towards };
}

/**
 * How much of the work on some files is done; null while it waits for a renderer.
 * @param {import("./files.js").Files} files
 * @returns {Promise<number | null>}
 */
export async function progressOf({ batches: [first] }) {
  return (await (await call(`progress?upload=${await idOf(first)}`)).json()).done;
}
