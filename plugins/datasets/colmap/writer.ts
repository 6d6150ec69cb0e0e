import type { DatasetWriter } from "../../../plugin.ts";
import type { ColmapJob } from "./mod.ts";
import { checkCamera, checkName, recordOf } from "./records.ts";
import { writeModel } from "./write.ts";

export const writer: DatasetWriter<ColmapJob> = {
  dress({ plan }, { frameLayout }) {
    if (!plan.isGiven || frameLayout.cameras !== "several") return;
    // Given cameras may differ, so all are looked at before the first is drawn.
    for (let frame = 0; frame < plan.count; frame++) {
      const { camera, size } = plan.at(frame);
      checkCamera(camera, size);
    }
  },
  observe: ({ camera, size }) => checkCamera(camera, size),
  record: recordOf,
  head(frame, { points }) {
    checkName(frame);
    return { points };
  },
  write: writeModel,
};
