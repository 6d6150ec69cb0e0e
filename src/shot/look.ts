// What every input of a job shares, and how it is put on a model.
import { checkVolumeOptions, type VolumeOptions } from "../../plugins/formats/volume/options.ts";
import { styleVolume, volumeMaterials } from "../../plugins/formats/volume/style.ts";
import { about, BacklotError, checkArgument } from "../base/errors.ts";
import { quote, suggest } from "../base/names.ts";
import type { Material } from "../material/material.ts";
import { Texture } from "../material/texture.ts";
import type { Renderer } from "../renderer/renderer.ts";
import { Camera } from "../scene/camera.ts";
import { Environment } from "../scene/environment.ts";
import type { Model } from "../scene/model.ts";
import type { OpenCvCamera } from "../scene/opencv.ts";
import { euler } from "../scene/rotation.ts";
import type { Job } from "../job/job.ts";
import { sameNumbers, type Size } from "../base/math.ts";
import type { Lens } from "../data/view.ts";
import { readJson } from "../job/job_file.ts";
import { loadPreset } from "../job/renderer.ts";
import { parseJobFile } from "../job/schema.ts";
import { filesOfJob, isJsonPath } from "../job/tasks.ts";

export interface Look extends Disposable {
  environment: Environment | null;
  material?: Material;
  channels: Texture[];
  cameras?: Camera[];
  /** The size of picture that the cameras are for, if their file says. */
  size?: Size;
  volume: VolumeOptions;
  /** The files that it was made from. */
  sources: string[];
}

const VIDEO_FILE = /\.(mp4|m4v|mov|webm|mkv|avi|gif)$/i;

function channelTexture(path: string, { fps }: Job): Texture {
  if (path.includes("{frame}")) return Texture.fromSequence(path, { fps });
  return VIDEO_FILE.test(path) ? Texture.fromVideo(path) : Texture.fromFile(path);
}

/** The same view in a picture of another size. */
function resized(lens: Lens, [fromWidth, fromHeight]: Size, [width, height]: Size): Lens {
  if (lens.type !== "pinhole") return lens;
  const [across, down, { fx, fy, cx, cy, skew = 0 }] = [width / fromWidth, height / fromHeight, lens];
  const centre = { cx: (cx + 0.5) * across - 0.5, cy: (cy + 0.5) * down - 0.5 };
  return { ...lens, ...centre, fx: fx * across, fy: fy * down, skew: skew * across };
}

/** A list of K, R and t, or a dataset's metadata, whose frames are such a list. */
function readCameras(given: NonNullable<Job["cameras"]>, wanted?: Size): Pick<Look, "cameras" | "size"> {
  const json = typeof given === "string" ? readJson(given) : given;
  const list = Array.isArray(json) ? json : (json as { frames?: unknown } | null)?.frames ?? [json];
  checkArgument(Array.isArray(list) && list.length > 0, "there are no cameras: they are a list of { K, R, t }");
  const { size } = parseJobFile({ version: 1, size: (json as { size?: unknown } | null)?.size });
  const cameras = list.map((record: OpenCvCamera & { projection?: string }, index) => {
    try {
      const camera = Camera.fromOpenCV(record);
      if (record.projection === "orthographic") {
        checkArgument(size, "an orthographic camera needs the `size` that its K is for");
        camera.lens = { type: "orthographic", height: size[1] / record.K[1][1] };
      } else if (size && wanted && !sameNumbers(size, wanted)) camera.lens = resized(camera.lens, size, wanted);
      return camera;
    } catch (error) {
      throw about(`camera ${index}`, error, "INVALID_ARGUMENT");
    }
  });
  return { cameras, size };
}

function filesOfTexture({ source }: Texture): readonly string[] {
  if ("moving" in source) return "video" in source.moving ? [source.moving.video] : source.moving.files;
  return "file" in source ? [source.file] : [];
}

function filesOf({ shader, values }: ReturnType<Material["snapshot"]>): string[] {
  const textures = [...values.values()].flatMap((value) => "textures" in value ? value.textures : []);
  return [
    ...Object.keys(shader.data.files).filter((file) => file.startsWith("/")),
    ...textures.flatMap(filesOfTexture),
  ];
}

export async function prepareLook(job: Job, renderer: Renderer): Promise<Look> {
  const { tonemap = "neutral", transfer } = job;
  checkArgument(
    renderer.toneMappings.includes(tonemap),
    `there is no tone mapping ${quote(tonemap)}. ${suggest(tonemap, renderer.toneMappings)}`,
  );
  const volume = {
    mode: job.volumeMode,
    slice: job.slice,
    window: job.window,
    transfer: isJsonPath(transfer) ? readJson(transfer) : transfer,
  } as VolumeOptions;
  checkVolumeOptions(volume);
  const cameras = job.cameras === undefined ? undefined : readCameras(job.cameras, job.size);
  const channels = job.channel?.map((path) => channelTexture(path, job)) ?? [];
  const material = job.material === undefined ? undefined : await loadPreset(job.material, renderer);
  const settings = { rotation: job.envRotation, intensity: job.envIntensity, blur: job.envBlur };
  const environment = job.env === "none" ? null : new Environment(job.env, settings);
  // A bad file fails the job once, and not each input. The studio cannot fail, so nothing waits for it here.
  const loading = environment && renderer.preload(environment);
  if (job.env) await loading;
  else loading?.catch(() => {});
  return {
    environment,
    material,
    channels,
    ...cameras,
    volume,
    sources: [...filesOfJob(job), ...channels.flatMap(filesOfTexture), ...material ? filesOf(material.snapshot()) : []],
    [Symbol.dispose]() {
      for (const resource of [environment, material, ...channels]) resource?.dispose();
    },
  };
}

export function dress(model: Model, job: Job, { material, channels, volume }: Look): void {
  if (job.up === "z") model.rotation = euler(-90, 0, 0);
  if (job.variant !== undefined) model.setVariant(job.variant);
  if (volumeMaterials(model).length > 0) styleVolume(model, volume);
  else if (material) { for (const node of model.walk()) node.material = material; }
  channels.forEach((texture, index) => {
    const users = [material ?? model.materials].flat().filter((material) => material.hasProperty(`iChannel${index}`));
    if (users.length === 0) {
      throw new BacklotError("INVALID_INPUT", "channels are for shaders, and this input has none");
    }
    for (const user of users) user.setTexture(`iChannel${index}`, texture);
  });
}
