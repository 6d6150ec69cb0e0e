// Makes BOP's files from the records.
import { Box, type DatasetPiece, type Size } from "../../../plugin.ts";
import { pixelsOf } from "../objects/tools.ts";
import { diameterOf } from "./diameter.ts";
import { SCENE } from "./layout.ts";
import { type Head, type Model, Models, toModel } from "./models.ts";
import { type PlyMesh, plyText, transformed } from "./ply.ts";
import type { FrameRecord } from "./records.ts";
import { unpack } from "./shapes.ts";

const TABLES = ["scene_gt", "scene_gt_info", "scene_camera"].map((name) => `${SCENE}/${name}.json`);

const sixDigits = (number: number): string => String(number).padStart(6, "0");
const json = (value: unknown): string => `${JSON.stringify(value, null, 2)}\n`;

async function pngOf(counts: number[], size: Size): Promise<Uint8Array> {
  const raw = { width: size[0], height: size[1], channels: 1 } as const;
  const { default: sharp } = await import("sharp");
  const image = sharp(pixelsOf(counts, size), { raw, limitInputPixels: false });
  return await image.toColourspace("b-w").png().toBuffer();
}

function sensorOf({ size: [width, height], camera: { cam_K: K, depth_scale } }: FrameRecord): object {
  return { cx: K[2], cy: K[5], depth_scale, fx: K[0], fy: K[4], height, width };
}

function infoOf({ shape }: Model, { positions }: PlyMesh): object {
  const { min: [min_x, min_y, min_z], size: [size_x, size_y, size_z] } = Box.around(positions);
  const diameter = diameterOf(positions);
  return { diameter, min_x, min_y, min_z, size_x, size_y, size_z, name: shape.name, class: shape.class };
}

export async function* write(records: AsyncIterable<FrameRecord>, head: Head): AsyncGenerator<DatasetPiece> {
  const models = new Models(head);
  const infos: Record<number, object> = {};
  let comma = "";
  for (const file of TABLES) yield { file, data: "{" };
  for await (const record of records) {
    const { frame, size, camera, appearances, objects } = record;
    if (!comma) yield { file: "camera.json", data: json(sensorOf(record)) };
    for (const model of appearances.map((each) => models.meet(each))) {
      if (model.id in infos) continue;
      const mesh = transformed(unpack(model.shape), model.shape.center, toModel(model, head.unit));
      for (const data of plyText(mesh)) yield { file: `models/obj_${sixDigits(model.id)}.ply`, data };
      infos[model.id] = infoOf(model, mesh);
    }
    const poses = objects.map(({ object, R, t }) => ({
      cam_R_m2c: R.flat(),
      cam_t_m2c: t,
      obj_id: models.of(object).id,
    }));
    for (const [index, entry] of [poses, objects.map(({ info }) => info), camera].entries()) {
      yield { file: TABLES[index], data: `${comma}\n"${frame}":${JSON.stringify(entry)}` };
    }
    comma = ",";
    for (const [index, object] of objects.entries()) {
      for (const kind of ["mask", "mask_visib"] as const) {
        const file = `${SCENE}/${kind}/${sixDigits(frame)}_${sixDigits(index)}.png`;
        yield { file, data: () => pngOf(object[kind], size) };
      }
    }
  }
  for (const file of TABLES) yield { file, data: "\n}\n" };
  yield { file: "models/models_info.json", data: json(infos) };
}
