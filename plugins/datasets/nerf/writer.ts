import type { DatasetWriter } from "../../../plugin.ts";
import type { NerfJob } from "./mod.ts";
import { checkCameras, headOf, recordOf } from "./records.ts";
import { writeTransforms } from "./write.ts";

export const writer: DatasetWriter<NerfJob> = {
  dress: checkCameras,
  observe: recordOf,
  head: headOf,
  record: ({ observed }) => observed,
  write: writeTransforms,
};
