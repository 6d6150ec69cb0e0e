// Makes COCO's images, annotations and categories.
import type { DatasetFrame, DatasetWriter } from "../../../plugin.ts";
import {
  describe,
  type Keypoint,
  type Labels,
  labelsOf,
  type Mask,
  observe,
  type Observed,
  openCvOf,
  polygonsOf,
  type Skeleton,
  skeletonOf,
  whitenBackground,
} from "../objects/tools.ts";
import type { CocoJob } from "./mod.ts";
import { sketch } from "./sketch.ts";

interface Head {
  input: string;
  classes: (Labels["classes"][number] & Partial<Skeleton>)[];
  /** How many objects the scene has. */
  objects: number;
}

interface FrameRecord {
  image: { id: number } & Record<string, unknown>;
  annotations: ({ object_id: number } & Record<string, unknown>)[];
}

function head({ input, shot }: DatasetFrame): Head {
  const { classes, objects } = labelsOf(shot.scene);
  return {
    input,
    classes: classes.map((each) => ({ ...each, ...skeletonOf(shot.scene, each.id) })),
    objects: objects.length,
  };
}

function keypointFields(keypoints: Keypoint[]): object {
  const rounded = (value: number): number => Math.round(1000 * value) / 1000;
  return {
    keypoints: keypoints.flatMap(({ pixel, visibility }) =>
      visibility > 0 ? [...pixel!.map(rounded), visibility] : [0, 0, 0]
    ),
    num_keypoints: keypoints.filter(({ visibility }) => visibility > 0).length,
  };
}

function record({ frame, files, size, camera, observed, arrays }: DatasetFrame<Observed>, job: CocoJob): FrameRecord {
  const [width, height] = size;
  // Every reader of COCO's runs takes a list, and not all take the packed string.
  const segmentationOf = (mask: Mask): object =>
    job.cocoMasks === "polygons"
      ? polygonsOf(mask, size).map((polygon) => polygon.flat())
      : { size: [height, width], counts: mask.counts };
  const { K, dist, projection } = openCvOf(camera, size);
  const annotations = observed.label(arrays.id).filter(({ visible }) => visible.pixels > 0).map((labelled) => {
    const { R, t, scale, box3d, ...described } = describe(labelled);
    return {
      category_id: described.class,
      object_id: described.id,
      iscrowd: 0,
      bbox: described.box,
      area: described.pixels,
      amodal_bbox: described.amodalBox,
      amodal_area: described.amodalPixels,
      full_bbox: described.fullBox,
      full_area: described.fullPixels,
      visible_fraction: described.visibleFraction,
      pose: { R, t, scale },
      box3d,
      ...labelled.keypoints && keypointFields(labelled.keypoints),
      segmentation: segmentationOf(labelled.visible),
      amodal_segmentation: segmentationOf(labelled.amodal),
    };
  });
  return { image: { id: frame, file_name: files.color, width, height, projection, K, dist }, annotations };
}

async function* write(records: AsyncIterable<FrameRecord>, head: Head): AsyncGenerator<string> {
  const info = { description: `Rendered by Backlot from ${head.input}` };
  const categories = head.classes.map(({ id, name, names, skeleton }) => (
    { id, name, supercategory: name, keypoints: names, skeleton: skeleton?.map((ends) => ends.map((end) => end + 1)) }
  ));
  yield JSON.stringify({ info, licenses: [], categories }).replace(/}$/, ',"annotations":[');
  const images: string[] = [];
  let comma = "";
  for await (const { image, annotations } of records) {
    images.push(`\n${JSON.stringify(image)}`);
    if (annotations.length === 0) continue;
    // Ids begin at 1, since COCO's evaluation takes 0 for no match.
    const lines = annotations.map((each) =>
      `\n${JSON.stringify({ id: image.id * head.objects + each.object_id, image_id: image.id, ...each })}`
    );
    yield comma + lines.join(",");
    comma = ",";
  }
  yield `\n],"images":[${images.join(",")}\n]}\n`;
}

export const writer: DatasetWriter<CocoJob, Observed> = {
  dress(shot, job) {
    // Another format may need the alpha.
    if (!(job.dataset as string[]).some((name) => ["nerf", "colmap"].includes(name))) whitenBackground(shot, job);
  },
  observe: (frame, _, draw) => observe(frame, draw),
  head,
  record,
  write,
  sketch,
};
