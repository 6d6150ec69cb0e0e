// Makes BOP's files from the records.
import { Box, type DatasetPiece, type Matrix, multiply, type Size } from "../../../plugin.ts";
import { pixelsOf } from "../objects/tools.ts";
import { diameterOf } from "./diameter.ts";
import { FRAMES_IN_A_SCENE, sceneFolder, sixDigits } from "./layout.ts";
import { type Head, type Model, Models, toModel } from "./models.ts";
import { type PlyMesh, plyText, transformed } from "./ply.ts";
import type { FrameRecord } from "./records.ts";
import { unpack } from "./shapes.ts";
import { scaledSymmetries } from "./source.ts";

const tablesOf = (scene: number): string[] =>
  ["scene_gt", "scene_gt_info", "scene_camera"].map((name) => `${sceneFolder(scene)}/${name}.json`);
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

function infoOf({ shape }: Model, { positions }: PlyMesh, matrix: Matrix): object {
  const { min: [min_x, min_y, min_z], size: [size_x, size_y, size_z] } = Box.around(positions);
  const diameter = diameterOf(positions);
  const symmetries = scaledSymmetries(shape.symmetries, multiply(matrix, shape.turn));
  return { diameter, min_x, min_y, min_z, size_x, size_y, size_z, ...symmetries, name: shape.name, class: shape.class };
}

/** Gives its entry of models_info.json last. */
function* writeModel(model: Model, unit: number): Generator<DatasetPiece, object> {
  const { shape, id } = model;
  const matrix = toModel(model, unit);
  const mesh = transformed(unpack(shape), shape.center, matrix);
  const name = `obj_${sixDigits(id)}`;
  const textureFile = mesh.uvs.length > 0 ? name + shape.texture!.extension : undefined;
  for (const data of plyText(mesh, textureFile)) yield { file: `models/${name}.ply`, data };
  if (textureFile) yield { file: `models/${textureFile}`, data: Uint8Array.fromBase64(shape.texture!.bytes) };
  return infoOf(model, mesh, matrix);
}

export async function* write(records: AsyncIterable<FrameRecord>, head: Head): AsyncGenerator<DatasetPiece> {
  const models = new Models(head);
  const infos: Record<number, object> = {};
  const scenes = new Set<number>();
  for await (const record of records) {
    const { size, camera, appearances, objects } = record;
    const scene = Math.floor(record.frame / FRAMES_IN_A_SCENE);
    const frame = record.frame % FRAMES_IN_A_SCENE;
    if (scenes.size === 0) yield { file: "camera.json", data: json(sensorOf(record)) };
    for (const model of appearances.map((each) => models.meet(each))) {
      infos[model.id] ??= yield* writeModel(model, head.unit);
    }
    const poses = objects.map(({ object, R, t }) => ({
      cam_R_m2c: R.flat(),
      cam_t_m2c: t,
      obj_id: models.of(object).id,
    }));
    for (const [index, entry] of [poses, objects.map(({ info }) => info), camera].entries()) {
      yield {
        file: tablesOf(scene)[index],
        data: `${scenes.has(scene) ? "," : "{"}\n"${frame}":${JSON.stringify(entry)}`,
      };
    }
    scenes.add(scene);
    for (const [index, object] of objects.entries()) {
      for (const kind of ["mask", "mask_visib"] as const) {
        const file = `${sceneFolder(scene)}/${kind}/${sixDigits(frame)}_${sixDigits(index)}.png`;
        yield { file, data: () => pngOf(object[kind], size) };
      }
    }
  }
  for (const file of [...scenes].flatMap(tablesOf)) yield { file, data: "\n}\n" };
  // The first scene's table is the file by which the dataset is known.
  for (const file of scenes.has(0) ? [] : tablesOf(0)) yield { file, data: "{}\n" };
  yield { file: "models/models_info.json", data: json(infos) };
}
