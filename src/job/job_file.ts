import { dirname, resolve } from "node:path";
import { about, checkArgument } from "../base/errors.ts";
import { quote } from "../base/names.ts";
import { PathTemplate } from "../base/template.ts";
import { readJson } from "../base/validate.ts";
import type { Options } from "../plugin/options.ts";
import type { Catalog, PluginChoice } from "./catalog.ts";
import { checkFields } from "./check_fields.ts";
import { isModelJson } from "./model_json.ts";
import { CORE_OPTIONS } from "./options.ts";
import { mapPaths } from "./paths.ts";

/** The version of job files that the docs describe. Every earlier one must keep loading. */
export const JOB_VERSION = 1;

type Fields = Record<string, unknown>;

/** It need not be a whole job: flags may supply the rest. */
export class JobFile {
  readonly #fields: Fields;

  constructor(readonly path: string) {
    const json = readJson(path);
    const { $schema: _, version = JOB_VERSION, ...fields } = Object(json);
    this.#explained(() => {
      checkArgument(json instanceof Object && !Array.isArray(json), "a job file is an object of options");
      checkArgument(version === JOB_VERSION, `"version": this Backlot reads job files of version ${JOB_VERSION}`);
    });
    this.#fields = fields;
  }

  /** The job file among some inputs, if there is one. */
  static among(inputs: readonly unknown[], catalog: Catalog): JobFile | undefined {
    const [file, second] = inputs.filter((input) =>
      typeof input === "string" && /\.json$/i.test(input) && !isModelJson(input, catalog)
    ) as string[];
    checkArgument(!second, `${quote(file)} and ${quote(second)} are both job files; give one at a time`);
    return file === undefined ? undefined : new JobFile(file);
  }

  /** These are needed first, since they decide which other fields it may have. */
  get plugins(): PluginChoice {
    const { plugin, without } = this.#fields;
    return this.#located({ plugin, without }, CORE_OPTIONS);
  }

  /** Its fields, checked, with paths that no longer depend on where it is. */
  read(options: Options): Fields {
    return this.#located(this.#fields, options);
  }

  #located(fields: Fields, options: Options): Fields {
    this.#explained(() => checkFields(fields, options, quote));
    const folder = resolve(dirname(this.path));
    return mapPaths(
      fields,
      options,
      (path, { template }) => resolve(template ? PathTemplate.escape(folder) : folder, path.replaceAll("\\", "/")),
    );
  }

  #explained<Result>(check: () => Result): Result {
    try {
      return check();
    } catch (error) {
      throw about(quote(this.path), error, "INVALID_ARGUMENT");
    }
  }
}
