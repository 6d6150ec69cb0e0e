// Makes transforms.json from the frames' records.
import type { DatasetPiece } from "../../../plugin.ts";
import { TO_Z_UP } from "./axes.ts";
import { checkSameAngle, isPlain, type NerfHead, type NerfRecord } from "./records.ts";

const FRAMES_A_PIECE = 500;

function anglesOf({ intrinsics: { w, h, fl_x, fl_y } }: NerfRecord): object {
  return { camera_angle_x: 2 * Math.atan(w / 2 / fl_x), camera_angle_y: 2 * Math.atan(h / 2 / fl_y) };
}

/** A frame to a line. */
function* jsonOf(top: object, records: NerfRecord[], frameOf: (record: NerfRecord) => object): Generator<string> {
  yield JSON.stringify(top).replace(/}$/, ',"frames":[');
  for (let start = 0; start < records.length; start += FRAMES_A_PIECE) {
    const lines = records.slice(start, start + FRAMES_A_PIECE).map((record) => `\n${JSON.stringify(frameOf(record))}`);
    yield (start > 0 ? "," : "") + lines.join();
  }
  yield "\n]}\n";
}

export async function* writeTransforms(
  given: AsyncIterable<NerfRecord>,
  { normalization, depthUnit, span, nerfUp, nerfSplit }: NerfHead,
): AsyncGenerator<DatasetPiece> {
  const records = await Array.fromAsync(given);
  const [first] = records;
  if (nerfSplit) { for (const { intrinsics } of records) checkSameAngle(intrinsics, first.intrinsics); }
  const shared = records.every(({ intrinsics }) => JSON.stringify(intrinsics) === JSON.stringify(first.intrinsics));
  // A pinhole's angles stand wherever its focal lengths do.
  const lensOf = (record: NerfRecord): object => ({ ...isPlain(record) && anglesOf(record), ...record.intrinsics });
  const poseOf = ({ time, transform }: NerfRecord): object => ({
    time: span && Math.min(1, (time - span[0]) / (span[1] - span[0])),
    transform_matrix: transform,
  });
  const world = { applied_transform: nerfUp === "z" ? TO_Z_UP : undefined, normalization };
  const top = {
    camera_model: first.model,
    // instant-ngp's name for the same.
    ...first.model === "OPENCV_FISHEYE" && { is_fisheye: true },
    ...shared && lensOf(first),
    depth_unit_scale_factor: depthUnit,
    ...world,
  };
  yield* jsonOf(top, records, (record) => ({
    file_path: record.color,
    depth_file_path: record.depth,
    ...!shared && lensOf(record),
    ...poseOf(record),
  }));

  // The loaders of these files add ".png" themselves.
  const bare = (record: NerfRecord): object => ({ file_path: `./${record.color.slice(0, -4)}`, ...poseOf(record) });
  for (const split of nerfSplit ? ["train", "val", "test"] : []) {
    const some = records.filter(({ view }) => (view % nerfSplit! === 0) !== (split === "train"));
    const file = `transforms_${split}.json`;
    for (const data of jsonOf({ ...anglesOf(first), ...world }, some, bare)) yield { file, data };
  }
}
