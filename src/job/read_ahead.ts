// Has plugins read the files that decide how a job's frames are numbered. What they held then travels with the job.
import type { JobContext } from "../plugin/jobs.ts";
import type { Catalog } from "./catalog.ts";
import { checkFields } from "./check_fields.ts";
import type { CheckedJob } from "./job.ts";
import { overridden, sizesIn } from "./shots.ts";

type Fields = Record<string, unknown>;
type CameraSource = Parameters<JobContext["readCameras"]>[0];

/** Cameras that state no size are for the job's first. */
async function camerasOf(source: CameraSource, job: Fields, catalog: Catalog): ReturnType<JobContext["readCameras"]> {
  const { readCameras } = await import("./camera_file.ts");
  const [size] = sizesIn(job.size);
  const { cameras } = await readCameras(source, { ...job, size } as unknown as CheckedJob, catalog);
  return cameras;
}

/** Gives only the fields that take the place of others. `common` are the job's, where these are one shot's. */
async function replacementsOf(fields: Fields, catalog: Catalog, common: Fields = {}): Promise<Fields> {
  const replacements: Fields = {};
  for (const { options = {}, readAhead } of catalog.features) {
    const own = Object.entries(fields).filter(([name, value]) => Object.hasOwn(options, name) && value !== undefined);
    if (!readAhead || own.length === 0) continue;
    const checked = checkFields(Object.fromEntries(own), catalog.options);
    const job = { ...overridden(common, fields, catalog.options), ...checked };
    Object.assign(replacements, await readAhead(job, { readCameras: (source) => camerasOf(source, job, catalog) }));
  }
  return replacements;
}

/** Its paths must be ones that may be read. */
export async function readAhead(fields: Fields, catalog: Catalog): Promise<Fields> {
  const read = { ...fields, ...await replacementsOf(fields, catalog) };
  if (!Array.isArray(fields.shots)) return read;
  const shots = await Array.fromAsync(
    fields.shots,
    async (shot) => shot instanceof Object ? { ...shot, ...await replacementsOf(shot, catalog, fields) } : shot,
  );
  return { ...read, shots };
}
