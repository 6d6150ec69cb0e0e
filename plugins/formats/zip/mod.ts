/** Reads the model in a zip, with the files that came with it. */
import { definePlugin, type Options, type Plugin } from "../../../plugin.ts";

/** @internal */
export const ZIP_OPTIONS = {
  entry: {
    label: "Model in the zip",
    group: "Model",
    type: "text",
    value: "name",
    help: "which model in a zip to show; * matches anything",
  },
} as const satisfies Options;

const zip: () => Plugin = definePlugin(import.meta, () => ({
  name: "zip",
  lazy: true,
  load(assets) {
    assets.format(
      ".zip",
      async (bytes, context) => (await import("./parse.ts")).parseZip(bytes, context),
      (start) => start.startsWith("PK\x03\x04"),
    );
  },
  job: (jobs) => jobs.add({ options: ZIP_OPTIONS, loadOptions: ({ entry }) => ({ entry }) }),
}));

export default zip;
