// Uses the service's page as a person does: by what its controls say, with real input events.
import { once } from "node:events";
import { join } from "node:path";
import { openPage } from "./browser.ts";
import { assert, eventually } from "./mod.ts";

export const DESKTOP = { width: 1280, height: 720, mobile: false };
export const PHONE = { width: 375, height: 667, mobile: true };

/** Runs in the page. Gives the middle of the visible control that is called so, and focuses it. */
function locate(name) {
  const within = document.querySelector("dialog[open]") ?? document;
  const nameOf = (each) => (each.ariaLabel ?? each.labels?.[0]?.textContent ?? each.textContent).trim();
  const [group, own] = name.includes(" > ") ? name.split(" > ") : [undefined, name];
  const found = [...within.querySelectorAll("button, input, select, textarea, summary, [role=group]")].find((each) =>
    each.checkVisibility() && nameOf(each) === own &&
    (!group || each.closest("fieldset")?.querySelector("legend").textContent === group)
  );
  if (!found) throw new Error(`nothing is called ${name}`);
  found.scrollIntoView({ block: "nearest" });
  found.focus();
  const { x, y, width, height } = found.getBoundingClientRect();
  return { x: x + width / 2, y: y + height / 2 };
}

export async function openUser(folder) {
  const page = await openPage(join(folder, "profile"), "about:blank");
  const { send, run, events } = page;
  const downloads = join(folder, "downloads");
  const requests = [];
  const faults = [];
  events.on("Network.requestWillBeSent", ({ request }) => requests.push(request.url));
  events.on("Runtime.exceptionThrown", ({ exceptionDetails }) => faults.push(exceptionDetails.exception.description));
  for (const domain of ["Page", "Runtime", "Network"]) await send(`${domain}.enable`);
  await send("Browser.setDownloadBehavior", { behavior: "allow", downloadPath: downloads, eventsEnabled: true });
  await send("Page.setInterceptFileChooserDialog", { enabled: true });

  const mouse = (type, place, more) => send("Input.dispatchMouseEvent", { type, button: "left", ...place, ...more });
  const find = (name) => eventually(() => run(locate, name));
  const user = {
    ...page,
    requests,
    faults,
    mouse,
    find,
    async visit(url, screen = DESKTOP, scheme = "light") {
      await send("Emulation.setDeviceMetricsOverride", { ...screen, deviceScaleFactor: 1 });
      await send("Emulation.setEmulatedMedia", { features: [{ name: "prefers-color-scheme", value: scheme }] });
      await Promise.all([once(events, "Page.loadEventFired"), send("Page.navigate", { url })]);
      requests.length = 0;
    },
    text: (id) => run((id) => document.getElementById(id).textContent, id),
    /** Waits for what the page is doing to be one of some states. */
    until: (...states) =>
      eventually(async () => {
        const [state, problem] = await run(
          () => [document.body.dataset.state, document.querySelector("#problem-text").textContent],
        );
        assert.ok(states.includes(state), `the page is at ${state}, and not ${states}. ${problem}`);
      }),
    async click(name) {
      const place = await find(name);
      for (const type of ["mousePressed", "mouseReleased"]) await mouse(type, place, { clickCount: 1 });
    },
    async press(key, windowsVirtualKeyCode, more) {
      for (const type of ["keyDown", "keyUp"]) {
        await send("Input.dispatchKeyEvent", { type, key, windowsVirtualKeyCode, ...more });
      }
    },
    /** Into a field, or to pick from a menu. */
    async enter(name, text) {
      await find(name);
      await run((text) => {
        Object.assign(document.activeElement, { value: text }).dispatchEvent(new Event("change", { bubbles: true }));
      }, text);
    },
    async setOption(label, text) {
      await user.click("All options");
      await user.find("Search options");
      await run(() => document.activeElement.select());
      await send("Input.insertText", { text: label });
      await (text === undefined ? user.click(label) : user.enter(label, text));
    },
    /** Files and folders on the disk. */
    async drop(...files) {
      await user.until("empty", "done", "failed", "ready", "cancelled");
      const before = requests.length;
      const data = { items: [], files, dragOperationsMask: 1 };
      for (const type of ["dragEnter", "dragOver", "drop"]) {
        await send("Input.dispatchDragEvent", { type, x: 99, y: 200, data });
      }
      await eventually(() => assert.ok(requests.length > before));
    },
    async choose(name, ...files) {
      const [[{ backendNodeId }]] = await Promise.all([once(events, "Page.fileChooserOpened"), user.click(name)]);
      const before = requests.length;
      await send("DOM.setFileInputFiles", { backendNodeId, files });
      await eventually(() => assert.ok(requests.length > before));
    },
    async drag(across, down) {
      const { x, y } = await find("Picture");
      await mouse("mousePressed", { x, y }, { clickCount: 1 });
      for (const part of [0.5, 1]) {
        await mouse("mouseMoved", { x: x + part * across, y: y + part * down }, { buttons: 1 });
      }
      return () => mouse("mouseReleased", { x: x + across, y: y + down }, { clickCount: 1 });
    },
    async save() {
      await user.until("done");
      await Deno.remove(downloads, { recursive: true }).catch(() => {});
      const [[{ suggestedFilename: name }]] = await Promise.all([
        once(events, "Browser.downloadWillBegin"),
        user.click("Save"),
      ]);
      const bytes = await eventually(() => {
        const bytes = Deno.readFileSync(join(downloads, name));
        assert.ok(bytes.length > 0);
        return bytes;
      });
      return { name, bytes };
    },
    /** The text of each of "Use this". */
    async forms() {
      const forms = {};
      await user.click("Use this…");
      for (const title of ["Job file", "curl", "Node", "Python", "Shell"]) {
        await user.click(`As > ${title}`);
        forms[title] = await user.text("form-text");
      }
      await user.click("Close");
      return forms;
    },
    async screenshot(path) {
      await Deno.writeFile(path, Uint8Array.fromBase64((await send("Page.captureScreenshot")).data));
    },
  };
  return user;
}
