// Reads the overlays and the table that a job itself gives.
import { about, type JobContext, type Model } from "../../../../plugin.ts";
import { loadAsScene, vouchedFor } from "../film/extras.ts";
import { type FieldTable, readFields } from "./fields.ts";
import type { OverlayJob } from "./mod.ts";
import { WATERMARK } from "./title.ts";

export interface Prepared {
  /** Their overlays lie over those of the input and the stage. The last has the job's own list, and its font. */
  scenes: Model[];
  /** Its one overlay lies over all. */
  watermark?: Model;
  table?: FieldTable;
}

async function loadWatermark(file: unknown, context: JobContext): Promise<Model> {
  try {
    return await loadAsScene({ overlays: [{ ...WATERMARK, file: vouchedFor(file) }] }, context);
  } catch (error) {
    const thrown = error as Error;
    thrown.message = thrown.message.replace(/^"overlays\.0\.file": (texture )?/, "");
    throw about("`watermark`", thrown, "INVALID_INPUT");
  }
}

export async function prepare(job: OverlayJob, context: JobContext): Promise<Prepared> {
  const { overlays = [], watermark, font, fields } = job;
  const listed = Array.isArray(overlays) ? overlays : [];
  const own = listed.map((overlay) => ({ ...overlay, file: vouchedFor(overlay.file), font: vouchedFor(overlay.font) }));
  return {
    scenes: [
      ...Array.isArray(overlays) ? [] : [await context.load(overlays as string)],
      await loadAsScene({ overlays: own, font: vouchedFor(font) }, context),
    ],
    watermark: watermark === undefined ? undefined : await loadWatermark(watermark, context),
    table: fields === undefined ? undefined : await readFields(fields),
  };
}
