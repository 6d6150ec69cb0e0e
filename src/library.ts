// The library's entry points that bring in the default plugins.
import { printWarning } from "./base/errors.ts";
import { absolutePath } from "./base/files.ts";
import { choosePlugins } from "./defaults.ts";
import type { Material } from "./material/material.ts";
import { readPreset } from "./material/preset.ts";
import type { Shader } from "./material/shader.ts";
import { importPlugins } from "./plugin/import.ts";
import { setUp } from "./plugin/set_up.ts";
import { openRenderer, type Renderer } from "./renderer/renderer.ts";
import type { RendererOptions } from "./renderer/start.ts";
import { checkFirstUse, needsCheck } from "./self_test/first_use.ts";

/**
 * Opens a device and starts the Workers that draw on it.
 *
 * ```ts
 * import { box, Camera, Material, Node, Scene, Standard } from "@backlot/backlot";
 *
 * await using renderer = await createRenderer({ size: [64, 64] });
 * const scene = new Scene();
 * const cube = scene.add(new Node({ mesh: box(), material: new Material(Standard) }));
 * const { color } = await renderer.render(scene, Camera.framing(cube));
 * ```
 */
export async function createRenderer(options: RendererOptions = {}): Promise<Renderer> {
  const plugins = choosePlugins(options.without, options.plugins);
  if (options.window) return await openRenderer(options, plugins, await import("./window/mod.ts"));
  const renderer = await openRenderer(options, plugins);
  if (!await needsCheck(renderer.device)) return renderer;
  // The renderers take turns, so that they need only one set of Workers.
  await renderer.close();
  const trial = await openRenderer({ device: renderer.device.index }, choosePlugins());
  await checkFirstUse(trial).finally(() => trial.close());
  return await openRenderer(options, plugins);
}

/** Reads a material from a JSON preset. It may name Standard, Unlit or any of `shaders`, such as `renderer.shaders`. */
export async function loadPreset(
  path: string | URL,
  { shaders = [], onWarning = printWarning }: { shaders?: readonly Shader[]; onWarning?(message: string): void } = {},
): Promise<Material> {
  const file = absolutePath(path);
  const builtIn = setUp(await importPlugins(choosePlugins().defaults)).shaders.ready;
  return await readPreset(file, [...builtIn, ...shaders], onWarning);
}
