// Gives a job's volumes the look that its options ask for.
import { type JobValues, readJson, type Shot } from "../../../plugin.ts";
import type { VOLUME_OPTIONS } from "./job.ts";
import { marginForMarks } from "./marks.ts";
import { checkVolumeOptions, checkVoxelOptions, type VolumeOptions, type VoxelOptions } from "./options.ts";
import { factsOf, styleVolume, volumeMaterials } from "./style.ts";

type Job = JobValues<typeof VOLUME_OPTIONS>;

const FROM_THE_LEFT = { azimuth: 90, elevation: 0 };
/** Where a single slice is seen from. Axial ones have anterior at the top. */
const FACE_ON: Record<string, Record<string, Shot["view"]>> = {
  radiological: {
    axial: { azimuth: 0, elevation: -90 },
    coronal: { azimuth: 0, elevation: 0 },
    sagittal: FROM_THE_LEFT,
  },
  neurological: {
    axial: { azimuth: 180, elevation: 90 },
    coronal: { azimuth: 180, elevation: 0 },
    sagittal: FROM_THE_LEFT,
  },
};

export interface Styles {
  scan: VolumeOptions;
  overlay: VoxelOptions;
}

function readTransfer(transfer: unknown): VoxelOptions["transfer"] {
  const isFile = typeof transfer === "string" && /\.json$/i.test(transfer);
  return (isFile ? readJson(transfer) : transfer) as VoxelOptions["transfer"];
}

export function stylesOf(job: Job): Styles {
  const { volumeMode: mode, slice, window, threshold, voxels, labels } = job;
  const marks = job.marks ?? (slice !== undefined || mode === "slice");
  const scan = { mode, slice, window, threshold, voxels, labels, marks, transfer: readTransfer(job.transfer) };
  const overlay = {
    window: job.overlayWindow,
    threshold: job.overlayThreshold,
    voxels: job.overlayVoxels,
    labels: job.overlayLabels,
    transfer: readTransfer(job.overlayTransfer),
  };
  checkVolumeOptions(scan);
  checkVoxelOptions(overlay, "overlay.");
  return { scan, overlay };
}

/** `given` is one of the volume options that the job gives, if it does. */
export async function dressVolumes(
  shot: Shot,
  job: Job,
  given: string | undefined,
  { scan, overlay }: Styles = stylesOf(job),
): Promise<void> {
  const volumes = volumeMaterials(shot.model).map(factsOf);
  if (volumes.length === 0) {
    if (given) shot.warn(`it is not a volume, so \`${given}\` has no effect on it`);
    return;
  }
  const volume = job.overlay === undefined ? undefined : await shot.load(job.overlay);
  styleVolume(shot.model, { ...scan, overlay: volume && { ...overlay, volume, opacity: job.overlayOpacity } });

  const { slice, convention = "radiological" } = job;
  const planes = typeof slice === "object" ? Object.keys(slice) : slice ? [slice] : [];
  if (planes.length === 1) shot.view = { ...FACE_ON[convention][planes[0]], orthographic: true };
  else if (job.convention) shot.warn("`convention` has no effect without a single `slice`");
  if (!scan.marks) return;
  if (volumes.every(({ oriented }) => oriented)) shot.view.margin = marginForMarks(shot.size);
  else shot.warn("it has neither sform nor qform to say which side is left, so it is not marked");
}
