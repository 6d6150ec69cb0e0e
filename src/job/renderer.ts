// The library's entry points that bring in the default plugins.
import { DEFAULT_PLUGINS } from "../../plugins/defaults.ts";
import { Standard, Unlit } from "../../plugins/shading/standard/shaders.ts";
import type { Material } from "../material/material.ts";
import { readPreset } from "../material/preset.ts";
import type { Shader } from "../material/shader.ts";
import { Renderer } from "../renderer/renderer.ts";
import type { RendererOptions } from "../renderer/start.ts";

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
export function createRenderer(options: RendererOptions = {}): Promise<Renderer> {
  return Renderer.open({ ...options, plugins: [...DEFAULT_PLUGINS, ...options.plugins ?? []] });
}

/** Reads a material from a JSON preset. It may name Standard, Unlit or any of `shaders`, such as `renderer.shaders`. */
export function loadPreset(
  path: string | URL,
  { shaders = [] }: { shaders?: readonly Shader[] } = {},
): Promise<Material> {
  return readPreset(path, [Standard, Unlit, ...shaders]);
}
