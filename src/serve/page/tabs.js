// The panel's tabs, which the arrow keys go through.
import { part } from "./dom.js";

const PANELS = ["shot", "model", "options"];
/** @type {Record<string, number>} */
const STEPS = { ArrowLeft: PANELS.length - 1, ArrowRight: 1 };

/** @param {string} chosen */
function select(chosen) {
  for (const panel of PANELS) {
    part(panel).hidden = panel !== chosen;
    Object.assign(part(`${panel}-tab`), { ariaSelected: `${panel === chosen}`, tabIndex: panel === chosen ? 0 : -1 });
  }
}

export function setUpTabs() {
  PANELS.forEach((panel, index) => {
    const tab = part(`${panel}-tab`);
    tab.onclick = () => select(panel);
    tab.onkeydown = ({ key }) => {
      if (!Object.hasOwn(STEPS, key)) return;
      const next = PANELS[(index + STEPS[key]) % PANELS.length];
      select(next);
      part(`${next}-tab`).focus();
    };
  });
  select(PANELS[0]);
}
