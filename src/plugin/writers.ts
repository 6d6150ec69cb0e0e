// Runs a plugin's `output` hook.
import { checkArgument } from "../base/errors.ts";
import { extensionList } from "../base/extensions.ts";
import { checkChoice } from "../base/names.ts";
import { CHANNEL_SETS, type OutputFormatInfo, SAMPLE_ARRAYS } from "../data/output.ts";
import { blaming } from "./blame.ts";
import type { PluginHooks } from "./define.ts";
import type { OutputFormat } from "./sinks.ts";

/** What one plugin can write. */
export interface Writers {
  plugin: string;
  formats: Map<string, OutputFormat>;
}

function checkFormat({ stream, open, accepts }: OutputFormat): void {
  checkArgument(!stream !== !open, "a format has either `stream` or `open`");
  for (const { channels, type } of Object.values(accepts)) {
    checkChoice("an order of channels", channels, CHANNEL_SETS);
    checkChoice("a type of sample", type, Object.keys(SAMPLE_ARRAYS));
  }
}

export function writersOf(plugin: PluginHooks): Writers {
  const formats = new Map<string, OutputFormat>();
  blaming(plugin.name, () =>
    plugin.output?.({
      format(extensions, format) {
        checkFormat(format);
        for (const extension of extensionList(extensions)) formats.set(extension, format);
      },
    }))();
  return { plugin: plugin.name, formats };
}

/** What some plugins can write, on a thread that has imported them. */
export function outputFormatsOf(plugins: readonly PluginHooks[]): Record<string, OutputFormatInfo> {
  return Object.assign({}, ...plugins.map((plugin) => describeFormats(writersOf(plugin))));
}

/** A plugin's formats as plain data. */
export function describeFormats({ formats }: Writers): Record<string, OutputFormatInfo> {
  const described: Record<string, OutputFormatInfo> = {};
  for (const [extension, { accepts, alpha, video, sound, longestSide, fps }] of formats) {
    described[extension] = { accepts, alpha, video, sound, longestSide, fps };
  }
  return described;
}
