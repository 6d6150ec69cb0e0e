// Has plugins read the files that decide how a job's frames are numbered. What they held then travels with the job.
import type { JobContext } from "../plugin/jobs.ts";
import type { Catalog } from "./catalog.ts";
import { checkFields } from "./check_fields.ts";
import type { CheckedJob } from "./job.ts";

type Fields = Record<string, unknown>;

/** Gives only the fields that take the place of others. `common` are the job's, where these are one shot's. */
async function replacementsOf(fields: Fields, catalog: Catalog, common: Fields = {}): Promise<Fields> {
  const replacements: Fields = {};
  for (const { options = {}, readAhead } of catalog.features) {
    const own = Object.entries(fields).filter(([name, value]) => Object.hasOwn(options, name) && value !== undefined);
    if (!readAhead || own.length === 0) continue;
    const job = { ...common, ...fields, ...checkFields(Object.fromEntries(own), catalog.options) };
    const readCameras: JobContext["readCameras"] = async (source) => {
      const size = typeof job.size === "number" ? [job.size, job.size] : [job.size].flat(2).slice(0, 2);
      const sized = { ...job, size: job.size && size } as unknown as CheckedJob;
      return (await (await import("./camera_file.ts")).readCameras(source, sized, catalog)).cameras;
    };
    Object.assign(replacements, await readAhead(job, { readCameras }));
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
