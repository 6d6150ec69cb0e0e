// A compressed STEP file is a gzip, or a zip that may also hold the files that it names.
import { type Archive, invalid, type Limits } from "../../../plugin.ts";
import { gunzipped, isZip, readZip } from "../mesh_tools/mod.ts";

export interface Unpacked {
  text: Uint8Array;
  /** Where the text lies, if that is in a zip. */
  inner?: { name: string; archive: Archive };
}

/** What ISO 10303-21 calls the root of a zip. Most programs use the model's own name instead. */
const STANDARD_ROOT = /^ISO-10303\.p21$/i;

export function unpackStep(bytes: Uint8Array, limits: Limits): Unpacked {
  if (!isZip(bytes)) return { text: gunzipped(bytes, limits) };
  const files = readZip(bytes, limits);
  const entries = [...files.values()];
  const root = entries.find(({ name }) => STANDARD_ROOT.test(name)) ??
    entries.find(({ name }) => entries.length === 1 || /\.(ste?p|p21)$/i.test(name)) ??
    invalid("it is a zip with no STEP file in it");
  return { text: root.read(), inner: { name: root.name, archive: Object.fromEntries(files) } };
}
