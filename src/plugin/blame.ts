// Has an error from a plugin's code name the plugin.
import { about, asBacklotError, BacklotError, type ErrorCode } from "../base/errors.ts";
import { quote } from "../base/names.ts";

/** The file and line of a slip in the user's own code. One in Backlot or a package would tell the user nothing. */
function placeOfSlip(thrown: unknown): string | undefined {
  if (!(thrown instanceof TypeError || thrown instanceof ReferenceError)) return undefined;
  const [, url, line] = thrown.stack?.match(/^\s+at .*?((?:file|https?):\S+?):(\d+):\d+/m) ?? [];
  const ours = ["../", "../../plugins/"].some((folder) => url?.startsWith(new URL(folder, import.meta.url).href));
  return url && !ours && !/\/(npm|node_modules)\//.test(url) ? `${url.split("/").at(-1)}:${line}` : undefined;
}

/** Marks an error as coming from a plugin's code. One that is not a BacklotError gets `code`. */
export function blame(plugin: string, thrown: unknown, code: ErrorCode = "PLUGIN_FAILED"): BacklotError {
  const place = placeOfSlip(thrown);
  const unexplained = place || (code === "PLUGIN_FAILED" && !(thrown instanceof BacklotError));
  const subject = `plugin ${quote(plugin)}${place ? ` at ${place}` : ""}`;
  const error = unexplained ? about(subject, thrown, code) : asBacklotError(thrown, code);
  error.plugin ??= plugin;
  return error;
}

/** Wraps a plugin's function so that whatever it throws or rejects with names the plugin. */
export function blaming<Args extends unknown[], Result>(
  plugin: string,
  run: (...args: Args) => Result,
  code?: ErrorCode,
): (...args: Args) => Result {
  const rethrow = (error: unknown): never => {
    throw blame(plugin, error, code);
  };
  return (...args) => {
    try {
      const result = run(...args);
      return result instanceof Promise ? result.catch(rethrow) as Result : result;
    } catch (error) {
      return rethrow(error);
    }
  };
}
