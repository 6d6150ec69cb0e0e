import { dirname, resolve } from "node:path";
import { about, checkArgument } from "../base/errors.ts";
import { quote } from "../base/names.ts";
import { PathTemplate } from "../base/template.ts";
import { readJson } from "../base/json.ts";
import type { Options } from "../plugin/options.ts";
import type { PluginChoice } from "./catalog.ts";
import { checkFields } from "./check_fields.ts";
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
      checkArgument(fields.backlot !== "scene", "it is a scene, which is an input and no job file");
      checkArgument(fields.job === undefined, "a job file cannot name another");
      checkArgument(version === JOB_VERSION, `"version": this Backlot reads job files of version ${JOB_VERSION}`);
    });
    this.#fields = fields;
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
