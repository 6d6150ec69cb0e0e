// Turns a shot's overlays into sources of layers. Whatever is wrong with one shows here, before anything is drawn.
import { about, type Model, parseColor, quote, type Shot } from "../../../../plugin.ts";
import { extrasOf } from "../film/extras.ts";
import type { Overlay } from "../film/fetch.ts";
import { warnIfLate } from "../film/late.ts";
import { calloutSource } from "./callout.ts";
import { farPlaceOf } from "./checks.ts";
import { fillerFor } from "./fields.ts";
import { imageSource } from "./image.ts";
import { inkFor } from "./ink.ts";
import { painted } from "./layers.ts";
import type { OverlayJob } from "./mod.ts";
import type { Prepared } from "./prepare.ts";
import { shapeSource } from "./shapes.ts";
import { addLayers, type LayerSource } from "./sources.ts";
import { labelLayers, Lettering, textSource } from "./text/lettering.ts";
import { footerFor, titleOverlay } from "./title.ts";

interface Listed {
  overlay: Overlay;
  /** What messages call it. */
  name: string;
  /** The one whose font it takes, unless the job gives one. */
  scene?: Model;
}

const TITLE = "`title`";

/** From the bottom up. */
function overlaysOf({ model, stage, size }: Shot, job: OverlayJob, prepared: Prepared | undefined): Listed[] {
  const { scenes = [], watermark } = prepared ?? {};
  const listed: Listed[] = [model, ...stage ? [stage] : [], ...scenes].flatMap((scene) => {
    const file = scene === scenes.at(-1) || scene === model ? "" : `${quote(scene.name)}: `;
    const { overlays = [] } = extrasOf(scene);
    return overlays.map((overlay, index) => ({ overlay, name: file + quote(`overlays.${index}`), scene }));
  });
  const lettered = [model, stage].findLast((scene) => extrasOf(scene).font);
  for (const callout of [job.callout ?? []].flat()) {
    const [node, text] = callout.split(/=(.*)/s);
    listed.push({ overlay: { type: "callout", node, text }, name: "`callout`", scene: lettered });
  }
  if (job.title) listed.push({ overlay: titleOverlay(job.title, size, Boolean(watermark)), name: TITLE });
  for (const overlay of extrasOf(watermark).overlays ?? []) listed.push({ overlay, name: "`watermark`" });
  return listed;
}

async function sourceOf(
  shot: Shot,
  { overlay, name, scene }: Listed,
  job: OverlayJob,
  prepared: Prepared | undefined,
): Promise<LayerSource> {
  if (overlay.type === "image") return await imageSource(shot, overlay);
  if (overlay.type !== "text" && overlay.type !== "callout") return shapeSource(overlay, inkFor(shot, job));
  const fonts = overlay.font ?? extrasOf(prepared?.scenes.at(-1)).font ?? extrasOf(scene).font;
  const lettering = await Lettering.open(fonts, shot.warn);
  const text = fillerFor(shot, overlay.text ?? "", prepared?.table);
  lettering.check(text());
  if (overlay.type === "callout") return calloutSource(shot, overlay, lettering, text);
  const source = textSource(overlay, lettering, text);
  if (name === TITLE) shot.view.footer = footerFor(source(0, shot), shot.size, job.frameBox !== undefined);
  return source;
}

export async function addOverlays(shot: Shot, job: OverlayJob, prepared: Prepared | undefined): Promise<void> {
  for (const listed of overlaysOf(shot, job, prepared)) {
    const { overlay, name } = listed;
    const problem = farPlaceOf(overlay);
    if (problem) shot.warn(`${name}: ${problem}`);
    try {
      addLayers(shot, overlay.type === "callout" ? "notes" : "titles", await sourceOf(shot, listed, job, prepared));
    } catch (error) {
      throw about(name, error, "INVALID_INPUT");
    }
  }
}

export function warnOfLateOverlays(shot: Shot, job: OverlayJob, prepared: Prepared | undefined): void {
  for (const { overlay, name } of overlaysOf(shot, job, prepared)) warnIfLate(shot, name, overlay.start, job.fps);
}

/** Writes the time in a corner, as a contact sheet has it. */
export async function addClock(shot: Shot): Promise<void> {
  const lettering = await Lettering.open(undefined, shot.warn);
  const paints = { text: painted(parseColor("white")), box: painted(parseColor("black"), 0.6) };
  addLayers(shot, "over", (time, { size }) => {
    const figure = lettering.figureOf(`${time.toFixed(2)} s`, {});
    return labelLayers(figure, Math.max(...size) / 40, { at: [0, 0], anchor: [0, 0], angle: 0 }, paints);
  });
}
