// The service's page: joins the user's files, the settings, the panels and the drawing.
import { button, download, find, part } from "./dom.js";
import { Drawing } from "./drawing.js";
import { chosen, dropped, folderOf, modelsIn, pathsOf } from "./files.js";
import { showForms } from "./forms_dialog.js";
import { followGestures } from "./gestures.js";
import { modelPanel, withoutLost } from "./model_panel.js";
import { optionsPanel } from "./options_panel.js";
import { SAMPLES } from "./samples.js";
import { call, callWith, forget } from "./service.js";
import { queryOf, Settings } from "./settings.js";
import { shotPanel, titled } from "./shot_panel.js";
import { inPageTerms, notify, showProblem, showState } from "./status.js";
import { setUpTabs } from "./tabs.js";
import { clearView, showDrawn } from "./view.js";

/** @typedef {import("./files.js").Batch} Batch */
/** @typedef {import("./files.js").Files} Files */

/** The options that decide what a file is found to hold. */
const BEAR_ON_INFO = ["scene", "entry"];
const PANORAMA = /\.(hdr|exr)$/i;

/** @type {Files | undefined} */
let files;
/** @type {import("./model_panel.js").Info | undefined} */
let info;
/** What `info` was asked for. @type {{ files?: Files, query?: string }} */
let described = {};
/** @type {string[]} */
let extensions = [];
/** @type {Record<string, () => void>} */
const panels = {};

/** The files that options name, and that outlast a model. @type {WeakSet<Batch>} */
const ofOptions = new WeakSet();
/** The direction to the camera of the picture in view. @type {number[] | undefined} */
let shownFrom;
let readings = 0;

const settings = new Settings(redraw);
const drawing = new Drawing(update, (drawn, label) => {
  shownFrom = drawn.towards ?? shownFrom;
  return showDrawn(drawn, label);
});
const page = {
  settings,
  deadline: Infinity,
  retry: redraw,
  showForms: () => files && showForms(files, settings),
  addFiles: () => take(chosen({ multiple: true }), addBesideModel),
  chooseModel: (/** @type {string} */ model) => files && open({ ...files, model }),
  warnings() {
    const drawn = drawing.state.name === "done" ? drawing.state.drawn.warnings : [];
    return [...new Set([...info?.warnings ?? [], ...drawn])].map((text) => inPageTerms(text, settings));
  },
};

function update() {
  const { length } = page.warnings();
  part("model-tab").textContent = length > 0 ? `Model (${length} warning${length > 1 ? "s" : ""})` : "Model";
  find("undo", HTMLButtonElement).disabled = !settings.canUndo;
  find("redo", HTMLButtonElement).disabled = !settings.canRedo;
  find("reset", HTMLButtonElement).disabled = Object.keys(settings.values).length === 0;
  showState(drawing.state, page);
  for (const updatePanel of Object.values(panels)) updatePanel();
}

/** @param {Files} own */
async function describe(own) {
  const query = queryOf(Object.fromEntries(BEAR_ON_INFO.map((name) => [name, settings.all(name)])));
  if (described.files === own && described.query === String(query)) return;
  const asked = described = { files: own, query: String(query) };
  // Drawing meets the same failure, and tells it.
  const found = await callWith("info", own, query).then((response) => response.json(), () => undefined);
  if (asked !== described) return;
  if (!found) described = {};
  const before = info;
  info = found ?? info;
  if (before && info) settings.change(withoutLost(settings, before, info));
  panels.model = modelPanel(settings, own, info, page);
  update();
}

function redraw() {
  if (!files) return;
  drawing.follow(files, settings.values, settings.isMoving);
  if (!settings.isMoving) describe(files);
  update();
}

/** A model that is exported again keeps its settings. @param {Files} given */
function open(given) {
  const named = Object.values(settings.values).flat();
  /** @param {Batch} batch */
  const goesAlong = (batch) =>
    ofOptions.has(batch) && !given.batches.includes(batch) && named.some((text) => batch.has(text));
  const carried = files?.batches.filter(goesAlong) ?? [];
  const added = [...new Set([...given.added ?? [], ...carried.flatMap((batch) => [...batch.keys()])])];
  const next = { ...given, added, batches: [...given.batches, ...carried] };
  const kept = pathsOf(next);
  const gone = files ? pathsOf(files).filter((path) => !kept.includes(path)) : [];
  if (files?.model !== next.model) {
    settings.leaveModel((text) => gone.includes(text));
    info = shownFrom = undefined;
    clearView();
  }
  forget(files?.batches.filter((batch) => !next.batches.includes(batch)) ?? []);
  files = next;
  panels.model = modelPanel(settings, files, info, page);
  part("name").textContent = files.model;
  document.title = `${files.model} – Backlot`;
  part("welcome").hidden = true;
  for (const id of ["view", "controls", "gestures"]) part(id).hidden = false;
  find("use", HTMLButtonElement).disabled = false;
  redraw();
}

/**
 * Adds files to those that are open. A file takes the place of the only one of its name.
 * @param {Batch} batch
 */
function addBesideModel(batch) {
  if (!files) return;
  const known = pathsOf(files);
  const folder = folderOf(files.model);
  /** @param {string} path */
  function placeOf(path) {
    const namesakes = known.filter((each) => each === path || each.endsWith(`/${path}`));
    return namesakes.length === 1 ? namesakes[0] : folder + path;
  }
  const placed = new Map([...batch].map(([path, blob]) => [placeOf(path), blob]));
  const earlier = files.batches.filter((each) => [...each.keys()].some((path) => !placed.has(path)));
  const added = [...files.added ?? [], ...[...placed.keys()].filter((path) => !known.includes(path))];
  open({ ...files, added, batches: [...earlier, placed] });
  notify(`Added ${batch.size > 1 ? `${batch.size} files` : [...batch.keys()][0]} to the model's files.`);
}

/**
 * @param {string} option
 * @param {Batch} batch Of one file.
 */
function giveTo(option, batch) {
  if (!files) return;
  ofOptions.add(batch);
  open({ ...files, added: [...files.added ?? [], ...batch.keys()], batches: [...files.batches, batch] });
  settings.change({ [option]: [...batch.keys()] });
}

/** Files with no model among them belong to the one that is open, as does its own next export. @param {Batch} batch */
async function openOrAdd(batch) {
  const models = await modelsIn(batch, extensions);
  const isExport = models.length === 1 && models[0] === files?.model.split("/").at(-1);
  if (files && batch.size === 1 && PANORAMA.test([...batch.keys()][0])) return giveTo("env", batch);
  if (files && (models.length === 0 || isExport)) return addBesideModel(batch);
  // The service may know a lone file by its content.
  const [model] = models.length === 0 && batch.size === 1 ? batch.keys() : models;
  if (!model) throw new Error(`None of these ${batch.size} files is a model that this service reads.`);
  open({ batches: [batch], model, models });
}

/**
 * @param {Promise<Batch>} reading
 * @param {(batch: Batch) => unknown} use
 */
async function take(reading, use = openOrAdd) {
  // A large folder must not replace what was given after it.
  const turn = ++readings;
  try {
    const batch = await reading;
    if (turn !== readings) return;
    notify("");
    if (batch.size > 0) await use(batch);
  } catch (error) {
    showProblem(/** @type {Error} */ (error).message);
  }
}

/** @param {string} option */
function chooseFile(option) {
  take(chosen({}), (batch) => giveTo(option, batch));
}

function followDrops() {
  document.ondragover = (event) => {
    event.preventDefault();
    document.body.classList.add("dropping");
  };
  document.ondragleave = () => document.body.classList.remove("dropping");
  document.ondrop = (event) => {
    event.preventDefault();
    document.body.classList.remove("dropping");
    notify("Reading…");
    if (event.dataTransfer) take(dropped(event.dataTransfer));
  };
}

function followButtons() {
  part("open").onclick = part("choose").onclick = () => take(chosen({ multiple: true }));
  part("choose-folder").onclick = () => take(chosen({ webkitdirectory: true }));
  part("undo").onclick = () => settings.undo();
  part("redo").onclick = () => settings.redo();
  part("reset").onclick = () => settings.reset();
  part("use").onclick = page.showForms;
  part("cancel").onclick = () => drawing.cancel();
  part("render").onclick = () => drawing.finish();
  part("save").onclick = () => {
    if (drawing.state.name === "done") download(drawing.state.drawn.whole, drawing.state.drawn.whole.name);
  };
  document.onkeydown = (event) => {
    const isTyping = event.target instanceof HTMLElement &&
      event.target.matches("textarea, input:not([type=radio], [type=checkbox])");
    if (isTyping || !(event.ctrlKey || event.metaKey) || event.key.toLowerCase() !== "z") return;
    event.preventDefault();
    if (event.shiftKey) settings.redo();
    else settings.undo();
  };
  for (const { name, text } of SAMPLES) {
    const model = `${name}.json`;
    const sample = { batches: [new Map([[model, new Blob([text])]])], model, models: [model], isSample: true };
    part("samples").append(button(titled(name), () => {
      open(sample);
      part("view").focus();
    }));
  }
}

async function start() {
  const { info: service, paths } = await (await call("openapi.json")).json();
  /** @type {import("./settings.js").Declared[]} */
  const parameters = paths["/render"].post.parameters;
  settings.declared = new Map(parameters.filter((each) => each["x-group"]).map((each) => [each.name, each]));
  page.deadline = drawing.deadline = service["x-deadline"];
  extensions = service["x-inputs"];
  part("formats").textContent = `It reads ${extensions.map((extension) => extension.slice(1)).join(", ")}.`;
  panels.shot = shotPanel(settings, chooseFile);
  panels.options = optionsPanel(settings, () => info?.format, chooseFile);
  setUpTabs();
  followDrops();
  followButtons();
  followGestures(settings, () => shownFrom);
  addEventListener("pagehide", () => forget(files?.batches ?? []));
  document.body.dataset.state = "empty";
}

start().catch((error) => showProblem(error.message, [button("Try again", () => location.reload())]));
