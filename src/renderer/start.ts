import { checkArgument, printWarning } from "../base/errors.ts";
import type { Size } from "../base/math.ts";
import { checkKeys, quote } from "../base/names.ts";
import { changeLimits, DEFAULT_LIMITS, type Limits } from "../data/limits.ts";
import type { Plugin } from "../data/plugin.ts";
import { DEFAULT_SIZE } from "../data/view.ts";
import type { DeviceChoice } from "../gpu/devices.ts";
import { pictureSize } from "../material/texture.ts";
import { knowPlugins, type PluginList } from "../plugin/manifest.ts";
import { type Setup, setUp } from "../plugin/set_up.ts";
import { Workers } from "./workers.ts";

/** How to open a renderer. */
export interface RendererOptions {
  /** The size of frames that are not given their own; 1024 by 1024 by default. One number gives a square. */
  size?: Size | number;
  /** `"auto"` by default. */
  device?: DeviceChoice;
  /** Added after the default plugins, so their formats take precedence. */
  plugins?: readonly Plugin[];
  /** The names of default plugins to leave out, such as `"volume"`. */
  without?: readonly string[];
  /** How many loader Workers to use, up to 16; 1 by default. */
  loaders?: number;
  /** Changes to the limits on input. */
  limits?: Partial<Limits>;
  /** How long a frame may take, its encoding included, before the renderer stops with `TIMEOUT`; 600 by default. */
  timeoutSeconds?: number;
  /** Receives what does not stop the work. By default it is printed to standard error. */
  onWarning?(message: string): void;
  /** Opens a window of `size` as `renderer.window`. It needs GLFW and an X11 display. */
  window?: boolean | { title?: string; fps?: number };
  /** Prints every command that the Workers receive to standard error. */
  trace?: boolean;
}

const OPTIONS = [
  "size",
  "device",
  "plugins",
  "without",
  "loaders",
  "limits",
  "timeoutSeconds",
  "onWarning",
  "window",
  "trace",
];
const MOST_LOADERS = 16;

function checkOptions(
  { plugins, loaders, timeoutSeconds }: Required<Omit<RendererOptions, "window" | "without">>,
): void {
  checkArgument(
    Number.isInteger(loaders) && loaders >= 1 && loaders <= MOST_LOADERS,
    `\`loaders\` runs from 1 to ${MOST_LOADERS}`,
  );
  checkArgument(timeoutSeconds > 0, "`timeoutSeconds` must be above 0");
  for (const plugin of plugins) {
    checkArgument(
      typeof plugin?.url === "string",
      "`plugins` takes the result of calling each plugin, as in `plugins: [bloom()]`",
    );
    try {
      structuredClone(plugin);
    } catch {
      checkArgument(
        false,
        `the options of plugin ${quote(plugin.url)} must be plain data, since they go to other threads`,
      );
    }
  }
}

/** Runs the plugins' `setup` hooks, and starts the Workers. */
export async function start(
  options: RendererOptions,
  list: PluginList,
  x11?: Deno.PointerValue,
): Promise<{ workers: Workers; setup: Setup; size: Size }> {
  checkKeys("a renderer", options, OPTIONS);
  const size = pictureSize(options.size ?? DEFAULT_SIZE);
  const { device = "auto", plugins = [], loaders = 1, timeoutSeconds = 600, trace = false } = options;
  const { onWarning = printWarning } = options;
  const settings = {
    size,
    device,
    plugins,
    loaders,
    timeoutSeconds,
    trace,
    onWarning,
    limits: changeLimits(DEFAULT_LIMITS, options.limits),
  };
  checkOptions(settings);
  const { present, leftOut } = await knowPlugins(list);
  const setup = setUp(present.map(({ hooks }) => hooks), leftOut);
  const workers = await Workers.start({ ...settings, plugins: present, x11 });
  workers.render.commands.write("defineOutputs", { outputs: setup.outputs });
  return { workers, setup, size };
}
