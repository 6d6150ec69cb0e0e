// "Use this": the job as each front takes it. The service writes them.
import { radios } from "./controls.js";
import { download, find, part } from "./dom.js";
import { pathsOf } from "./files.js";
import { call } from "./service.js";
import { queryOf } from "./settings.js";
import { inPageTerms } from "./status.js";

const BESIDE = "in the folder that holds what you opened";
/** @type {Record<string, [title: string, note: string]>} */
const FORMS = {
  command: ["Shell", `Run it ${BESIDE}. With a folder in place of the model, it draws every model there.`],
  job: ["Job file", `Save it as job.json ${BESIDE}, and run: backlot render --job job.json`],
  curl: ["curl", `Run it ${BESIDE}. It asks this service, whose limits hold.`],
  node: ["Node", `Run it ${BESIDE}, with the npm package installed. Deno takes it too.`],
  python: ["Python", `Run it ${BESIDE}, with the Python package installed.`],
};

let chosen = "command";

function copy() {
  // The clipboard's own interface is absent over plain HTTP.
  getSelection()?.selectAllChildren(part("form-text"));
  part("copied").textContent = document.execCommand("copy") ? "Copied." : "It is selected. Copy it by hand.";
}

/**
 * @param {import("./files.js").Files} files
 * @param {import("./settings.js").Settings} settings
 */
export async function showForms(files, settings) {
  const own = [["model", files.model], ["service", new URL(".", location.href).href.slice(0, -1)]];
  const query = new URLSearchParams([
    ...own,
    ...pathsOf(files).map((path) => ["file", path]),
    ...queryOf(settings.values),
  ]);
  /** @type {Record<string, string> | Error} */
  const forms = await call(`forms?${query}`, { method: "POST" }).then((response) => response.json(), (error) => error);
  const added = files.added?.length ? ` What you added must lie there as: ${files.added.join(", ")}.` : "";
  const choice = radios("As", Object.entries(FORMS).map(([key, [title]]) => [key, title]), () => chosen, show);

  /** @param {string} form */
  function show(form) {
    chosen = form;
    choice.update();
    const hasFailed = forms instanceof Error;
    part("form-note").textContent = hasFailed ? "The service could not write it." : FORMS[form][1] + added;
    part("form-text").textContent = hasFailed ? inPageTerms(forms.message, settings) : forms[form];
    part("form-text").classList.toggle("failed", hasFailed);
    part("copied").textContent = "";
    find("copy", HTMLButtonElement).disabled = hasFailed;
  }

  part("form-choice").replaceChildren(choice.element);
  part("copy").onclick = copy;
  part("save-sample").hidden = !files.isSample;
  part("save-sample").onclick = () => download(files.batches[0].get(files.model) ?? new Blob(), files.model);
  show(chosen);
  find("forms", HTMLDialogElement).showModal();
}
