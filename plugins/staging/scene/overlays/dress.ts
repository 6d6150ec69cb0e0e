// Turns a shot's overlays into sources of layers. Whatever is wrong with one shows here, before anything is drawn.
import { about, type JobValues, type Model, parseColor, quote, type Rgba, type Shot } from "../../../../plugin.ts";
import { extrasOf } from "../film/extras.ts";
import type { Overlay } from "../film/fetch.ts";
import { calloutSource } from "./callout.ts";
import { fillerFor } from "./fields.ts";
import { imageSource } from "./image.ts";
import { inkFor } from "./ink.ts";
import { painted } from "./layers.ts";
import type { Prepared } from "./prepare.ts";
import { shapeSource } from "./shapes.ts";
import { addLayers, type LayerSource } from "./sources.ts";
import { labelLayers, Lettering, textSource } from "./text/lettering.ts";

async function sourceOf(
  shot: Shot,
  overlay: Overlay,
  scene: Model,
  ink: Rgba,
  prepared?: Prepared,
): Promise<LayerSource> {
  if (overlay.type === "image") return await imageSource(shot, overlay);
  if (overlay.type !== "text" && overlay.type !== "callout") return shapeSource(overlay, ink);
  const fonts = overlay.font ?? extrasOf(prepared?.scenes.at(-1)).font ?? extrasOf(scene).font;
  const lettering = await Lettering.open(fonts, shot.warn);
  const text = fillerFor(shot, overlay.text ?? "", prepared?.table);
  lettering.check(text());
  if (overlay.type === "text") return textSource(overlay, lettering, text, ink);
  return calloutSource(shot, overlay, lettering, text, ink);
}

export async function addOverlays(shot: Shot, job: JobValues, prepared: Prepared | undefined): Promise<void> {
  const ink = inkFor(shot, job);
  const own = prepared?.scenes.at(-1);
  for (const scene of [shot.model, ...shot.stage ? [shot.stage] : [], ...prepared?.scenes ?? []]) {
    for (const [index, overlay] of (extrasOf(scene).overlays ?? []).entries()) {
      try {
        addLayers(
          shot,
          overlay.type === "callout" ? "notes" : "titles",
          await sourceOf(shot, overlay, scene, ink, prepared),
        );
      } catch (error) {
        const file = scene === own || scene === shot.model ? "" : `${quote(scene.name)}: `;
        throw about(file + quote(`overlays.${index}`), error, "INVALID_INPUT");
      }
    }
  }
  for (const { clips: [clip] } of prepared?.scenes ?? []) shot.duration ??= clip?.duration;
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
