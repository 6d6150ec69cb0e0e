// The service's page. Its form comes from the OpenAPI document, and whatever a model says is set as text.

/** @typedef {{ type: string, enum?: string[], default?: unknown }} Schema */
/** @typedef {{ name: string, description: string, schema: Schema } & Record<`x-${string}`, string>} Parameter */

const OPEN_GROUPS = ["Output", "Camera", "Look"];
/** @type {(id: string) => any} */
const element = (id) => document.getElementById(id);
/** @type {(tag: string, properties: object, ...children: (Node | string)[]) => any} */
const make = (tag, properties, ...children) => {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
};

/** @type {File[]} */
let files = [];
/** @type {Parameter[]} */
let parameters = [];
let latest = new AbortController();

/** @type {(text: string, failed?: boolean) => void} */
function report(text, failed = false) {
  Object.assign(element("status"), { textContent: text, className: failed ? "failed" : "" });
}

/** @type {(path: string, init?: RequestInit) => Promise<Response>} */
async function call(path, init = {}) {
  const { value: token } = element("token");
  const response = await fetch(path, { ...init, headers: token ? { authorization: `Bearer ${token}` } : {} });
  if (response.status === 401) element("access").hidden = false;
  if (response.ok) return response;
  throw new Error(response.status === 401 ? "Give the service's token." : (await response.json()).error.message);
}

/** @type {(path: string, signal?: AbortSignal) => Promise<Response>} */
function send(path, signal) {
  const body = new FormData();
  for (const file of files) body.append("file", file);
  return call(path, { method: "POST", body, signal });
}

/** @type {(parameter: Parameter) => HTMLElement} */
function controlFor({ name, description, schema, "x-form": form }) {
  const choices = schema.type === "boolean" ? ["true", "false"] : schema.enum;
  const control = choices
    ? make("select", { name }, new Option(String(schema.default ?? ""), ""), ...choices.map((each) => new Option(each)))
    : make("input", { name, placeholder: schema.default ?? form ?? "" });
  if (!choices) control.setAttribute("list", `${name}-choices`);
  return make("label", { title: description }, name, control, make("datalist", { id: `${name}-choices` }));
}

/** @type {() => Promise<void>} */
async function buildForm() {
  const { paths } = await (await call("openapi.json")).json();
  parameters = paths["/render"].post.parameters.filter((/** @type {Parameter} */ each) => each["x-group"]);
  const groups = [...new Set(parameters.map((each) => each["x-group"]))].map((group) => {
    const controls = parameters.filter((each) => each["x-group"] === group).map(controlFor);
    return make("details", { open: OPEN_GROUPS.includes(group) }, make("summary", {}, group), ...controls);
  });
  element("options").replaceChildren(...groups);
  report("");
}

/** @type {(text: string) => string} */
const shellWord = (text) => /^[\w@%+=:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`;

/** @type {(chosen: URLSearchParams, model: string, several: boolean) => string} */
function commandFor(chosen, model, several) {
  const flags = parameters.filter(({ name }) => chosen.has(name) && name !== "format").flatMap((parameter) => {
    const [value, flag] = [chosen.get(parameter.name), parameter["x-flag"]];
    if (value === "false") return parameter.schema.default === true ? flag.replace("--", "--no-") : [];
    return value === "true" ? flag : `${flag}=${value}`;
  });
  const output = `out/{name}${several ? ".{frame}.{pass}" : ""}.${chosen.get("format") ?? "png"}`;
  return ["backlot", "render", model.replace(/^-/, "./-"), ...flags, "-o", output].map(shellWord).join(" ");
}

/** @type {(blob: Blob, name: string) => void} */
function show(blob, name) {
  const earlier = element("result").firstChild;
  URL.revokeObjectURL(earlier?.src ?? earlier?.href ?? "");
  const url = URL.createObjectURL(blob);
  element("result").replaceChildren(
    /^image\/(png|jpeg|webp|avif|gif)$/.test(blob.type)
      ? make("img", { src: url, alt: name })
      : blob.type.startsWith("video/")
      ? make("video", { src: url, autoplay: true, loop: true, muted: true, controls: true })
      : make("a", { href: url, download: name }, `Save ${name}`),
  );
}

/** @type {() => Promise<void>} */
async function draw() {
  if (files.length === 0) return;
  latest.abort();
  const { signal } = latest = new AbortController();
  const chosen = new URLSearchParams(
    [...new FormData(element("options"))].filter(([, value]) => value).map(([name, value]) => [name, String(value)]),
  );
  const began = performance.now();
  element("result").ariaBusy = "true";
  report("Rendering…");
  try {
    const response = await send(`render?${chosen}`, signal);
    const [blob, { headers }] = [await response.blob(), response];
    show(blob, decodeURIComponent(headers.get("content-disposition")?.split("''")[1] ?? ""));
    const model = files.reduce((best, file) => /\.(png|jpe?g|webp|ktx2|tga|bin|mtl)$/i.test(best.name) ? file : best);
    element("command").textContent = commandFor(chosen, model.name, blob.type === "application/zip");
    element("command").parentElement.hidden = false;
    const warnings = JSON.parse(headers.get("backlot-warnings") ?? "[]");
    report([`Done in ${((performance.now() - began) / 1000).toFixed(2)} s`, ...warnings].join("\n"));
  } catch (error) {
    if (signal.aborted) return;
    report(/** @type {Error} */ (error).message, true);
  }
  element("result").ariaBusy = "false";
}

/** @type {(given: FileList) => Promise<void>} */
async function take(given) {
  const taken = files = [...given];
  element("facts").textContent = files.map(({ name }) => name).join(", ");
  await draw();
  const info = await send("info").then((response) => response.json(), () => undefined);
  if (!info || files !== taken) return;
  element("facts").append(`\n${info.triangles.toLocaleString("en")} triangles`);
  const lists = { variant: info.variants, animation: info.animations, camera: info.cameras };
  for (const [option, items] of Object.entries(lists)) {
    const choices = items.map((/** @type {any} */ item, /** @type {number} */ at) =>
      new Option((item.name ?? item) || at)
    );
    element(`${option}-choices`)?.replaceChildren(...choices);
  }
}

const start = () => buildForm().then(draw, (error) => report(error.message, true));
element("token").onchange = start;
element("options").onchange = draw;
element("options").onsubmit = () => false;
element("files").onchange = () => take(element("files").files);
document.ondragover = () => false;
document.ondrop = (event) => (event.dataTransfer?.files.length && take(event.dataTransfer.files), false);
element("copy").onclick = () => {
  // The clipboard's own interface is absent over plain HTTP.
  getSelection()?.selectAllChildren(element("command"));
  document.execCommand("copy");
};
start();
