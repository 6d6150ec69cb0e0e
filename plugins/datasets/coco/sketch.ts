// Draws the masks that annotations.json holds, for a report.
import type { Mark, Sketch } from "../../../plugin.ts";
import { colorOf, cornersOf, maskMark, recordsIn } from "../objects/tools.ts";

interface Annotation {
  image_id: number;
  object_id: number;
  segmentation: number[][] | { counts: number[] };
}

function markOf({ segmentation, object_id: id }: Annotation, { size }: Sketch): Mark {
  if (!Array.isArray(segmentation)) return maskMark(segmentation.counts, size, id);
  return { lines: segmentation.map(cornersOf), color: colorOf(id), isFilled: true };
}

export async function* sketch(path: string, earlier: readonly Sketch[]): AsyncGenerator<Sketch> {
  const byFrame = new Map(earlier.map((each) => [each.frame, each]));
  const isWanted = (line: string): boolean => byFrame.has(Number(line.match(/^\{"id":\d+,"image_id":(\d+),/)?.[1]));
  for await (const annotation of recordsIn<Annotation>(path, isWanted)) {
    const base = byFrame.get(annotation.image_id)!;
    yield { ...base, marks: [markOf(annotation, base)] };
  }
}
