// Drags on the service's page, and prints the milliseconds until each of its pictures as JSON.
import process from "node:process";
import { openPlainBrowser } from "./browser.mjs";

const [url, model, drags] = process.argv.slice(2);
const browser = await openPlainBrowser();
const page = await browser.newPage({ viewport: { width: 1280, height: 720 } });
const until = (state) => page.waitForSelector(`body[data-state=${state}]`);

/** From the next event of a kind until the picture is replaced. */
async function timeOf(event, act) {
  await page.evaluate((event) => {
    globalThis.timing = new Promise((resolve) => {
      addEventListener(event, ({ timeStamp }) => {
        const observer = new MutationObserver(() => resolve(performance.now() - timeStamp));
        observer.observe(document.getElementById("view"), { childList: true });
      }, { once: true, capture: true });
    });
  }, event);
  await act();
  return await page.evaluate(() => globalThis.timing);
}

await page.goto(url);
await until("empty");
const [chooser] = await Promise.all([page.waitForEvent("filechooser"), page.click("#choose")]);
await chooser.setFiles(model);
await until("done");

const times = { quick: [], sharp: [] };
for (let drag = 0; drag < Number(drags); drag++) {
  await page.mouse.move(400, 300);
  await page.mouse.down();
  times.quick.push(await timeOf("pointermove", () => page.mouse.move(430, 300)));
  times.sharp.push(await timeOf("pointerup", () => page.mouse.up()));
  await until("done");
}
console.log(JSON.stringify(times));
await browser.close();
