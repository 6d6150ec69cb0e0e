import type { GLTF } from "@gltf-transform/core";
import { invalid } from "../../../plugin.ts";

export type Gltf = GLTF.IGLTF;

/** The item that an index in the file names. */
export function item<Item>(list: readonly Item[] | undefined, index: unknown, kind: string): Item {
  const found = Number.isInteger(index) ? list?.[index as number] : undefined;
  return found ?? invalid(`${kind} ${JSON.stringify(index)} is referred to, but there are ${list?.length ?? 0}`);
}

/** What lies at a path such as `"extensions/KHR_materials_ior/ior"`, if anything. */
export function at<Value>(object: unknown, path: string): Value | undefined {
  return path.split("/").reduce(
    (parent, key) => (parent as Record<string, unknown> | undefined)?.[key],
    object,
  ) as Value ?? undefined;
}

export const DEGREES_PER_RADIAN = 180 / Math.PI;

export const LIGHTS = "extensions/KHR_lights_punctual/lights";
export const LIGHT_OF_NODE = "extensions/KHR_lights_punctual/light";
export const INSTANCING = "extensions/EXT_mesh_gpu_instancing/attributes";
export const MAPPINGS = "extensions/KHR_materials_variants/mappings";

export const SPLATS = "KHR_gaussian_splatting";

export function isSplats(primitive: GLTF.IMeshPrimitive): boolean {
  return primitive.mode === 0 && Boolean(primitive.extensions?.[SPLATS]);
}
