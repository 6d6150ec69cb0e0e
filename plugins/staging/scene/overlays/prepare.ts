// Reads the overlays and the table that a job itself gives.
import type { JobContext, Model } from "../../../../plugin.ts";
import { loadAsScene, vouchedFor } from "../film/extras.ts";
import { type FieldTable, readFields } from "./fields.ts";
import type { OverlayJob } from "./mod.ts";

export interface Prepared {
  /** Their overlays lie over those of the input and the stage. */
  scenes: Model[];
  table?: FieldTable;
}

const WATERMARK = { type: "image", anchor: "bottom-right", size: 0.12 };

export async function prepare(job: OverlayJob, context: JobContext): Promise<Prepared> {
  const { overlays = [], title, watermark, callout = [], font, fields } = job;
  const listed = Array.isArray(overlays) ? overlays : [];
  const own = [
    ...listed.map((overlay) => ({ ...overlay, file: vouchedFor(overlay.file), font: vouchedFor(overlay.font) })),
    ...callout.map((each) => each.split(/=(.*)/s)).map(([node, text]) => ({ type: "callout", node, text })),
    ...title ? [{ type: "text", text: title, anchor: "bottom" }] : [],
    ...watermark ? [{ ...WATERMARK, file: vouchedFor(watermark) }] : [],
  ];
  return {
    scenes: [
      ...Array.isArray(overlays) ? [] : [await context.load(overlays as string)],
      await loadAsScene({ overlays: own, font: vouchedFor(font) }, context),
    ],
    table: fields === undefined ? undefined : await readFields(fields),
  };
}
