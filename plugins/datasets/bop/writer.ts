import type { DatasetWriter } from "../../../plugin.ts";
import { whitenBackground } from "../objects/tools.ts";
import type { BopJob } from "./mod.ts";
import { type BopObserved, observe, record } from "./records.ts";
import { sketch } from "./sketch.ts";
import { write } from "./write.ts";

export const writer: DatasetWriter<BopJob, BopObserved> = {
  dress: whitenBackground,
  observe,
  head: ({ observed }) => observed.head,
  record,
  write,
  sketch,
};
