// The files of the service's page. They are imported as text, since a registry's package has no folder to read.
import page from "./page/index.html" with { type: "text" };
import style from "./page/page.css" with { type: "text" };
import controls from "./page/controls.js" with { type: "text" };
import dom from "./page/dom.js" with { type: "text" };
import drawing from "./page/drawing.js" with { type: "text" };
import files from "./page/files.js" with { type: "text" };
import formsDialog from "./page/forms_dialog.js" with { type: "text" };
import gestures from "./page/gestures.js" with { type: "text" };
import main from "./page/main.js" with { type: "text" };
import modelPanel from "./page/model_panel.js" with { type: "text" };
import optionsPanel from "./page/options_panel.js" with { type: "text" };
import samples from "./page/samples.js" with { type: "text" };
import service from "./page/service.js" with { type: "text" };
import settings from "./page/settings.js" with { type: "text" };
import shotPanel from "./page/shot_panel.js" with { type: "text" };
import status from "./page/status.js" with { type: "text" };
import steps from "./page/steps.js" with { type: "text" };
import tabs from "./page/tabs.js" with { type: "text" };
import view from "./page/view.js" with { type: "text" };

const SCRIPTS = {
  controls,
  dom,
  drawing,
  files,
  forms_dialog: formsDialog,
  gestures,
  main,
  model_panel: modelPanel,
  options_panel: optionsPanel,
  samples,
  service,
  settings,
  shot_panel: shotPanel,
  status,
  steps,
  tabs,
  view,
};

/** By their paths. */
export const PAGE_FILES: Record<string, [text: string, type: string]> = {
  "/": [page, "text/html"],
  "/page/page.css": [style, "text/css"],
  ...Object.fromEntries(Object.entries(SCRIPTS).map(([name, text]) => [`/page/${name}.js`, [text, "text/javascript"]])),
};
