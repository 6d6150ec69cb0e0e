// Where a job's `title` and `watermark` lie, so that neither covers the other, and the title not the model.
import type { Size } from "../../../../plugin.ts";
import type { Overlay } from "../film/fetch.ts";
import { boxAround, type PlainLayer } from "./layers.ts";
import { MARGIN } from "./placing.ts";

export const WATERMARK = { type: "image", anchor: "bottom-right", size: 0.12 } as const;

// These are fractions of the frame's shorter side.
const SIZE = 0.06;
const GAP = 0.03;
const LINE_HEIGHT = 1.2;
/** The most of the frame's height that the model gives up. */
const TALLEST = 0.4;

/** It stays in the middle, and so leaves a watermark's room on both sides. */
export function titleOverlay(text: string, frame: Size, hasWatermark: boolean): Extract<Overlay, { type: "text" }> {
  const beside = MARGIN + (hasWatermark ? WATERMARK.size + GAP : 0);
  const width = 1 - 2 * beside * Math.min(...frame) / frame[0];
  return { type: "text", text, anchor: "bottom", size: SIZE, lineHeight: LINE_HEIGHT, width };
}

/** The part of the frame's height that a title takes. Products that share one scale all leave room for two lines. */
export function footerFor(title: PlainLayer[], frame: Size, sharesScale: boolean): number {
  const shorter = Math.min(...frame);
  const top = Math.min(frame[1], ...title.map((layer) => boxAround(layer).min[1]));
  const taken = sharesScale ? (MARGIN + 2 * LINE_HEIGHT * SIZE) * shorter : frame[1] - top;
  return Math.min(TALLEST, (taken + GAP * shorter) / frame[1]);
}
