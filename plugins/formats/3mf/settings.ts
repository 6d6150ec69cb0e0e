// A slicer's print settings: Bambu Studio and OrcaSlicer keep them as JSON, and PrusaSlicer as G-code comments.
import type { SlicerSettings } from "../mesh_tools/mod.ts";
import type { Package } from "./package.ts";

const LONGEST_TEXT = 1 << 24;
const KEYS = [
  "filament_colour",
  "extruder_colour",
  "mixed_filament_definitions",
  "wall_loops",
  "layer_height",
  "printable_area",
  "bed_shape",
].join("|");
/** Only these few values are picked out, since the rest may be large, and is not always valid JSON. */
const JSON_SETTING = new RegExp(`"(${KEYS})"\\s*:\\s*(?:\\[([^\\][]{0,65536})\\]|"([^"]{0,65536})")`, "g");
const COMMENT_SETTING = new RegExp(`^; (${KEYS}) = (.{0,65536})`, "gm");

/** The start of a part as text, or nothing if there is no such part. */
export function textAt(parts: Package, path: string): string {
  return new TextDecoder().decode(parts.find(path)?.read().subarray(0, LONGEST_TEXT));
}

export function readSettings(parts: Package): SlicerSettings {
  const settings = new Map<string, string>();
  for (const [, key, list, text] of textAt(parts, "Metadata/project_settings.config").matchAll(JSON_SETTING)) {
    settings.set(key, text ?? list.match(/"[^"]*"/g)?.join(";").replaceAll('"', "") ?? "");
  }
  if (settings.has("filament_colour")) {
    settings.delete("extruder_colour");
    return settings;
  }
  for (const [, key, text] of textAt(parts, "Metadata/Slic3r_PE.config").matchAll(COMMENT_SETTING)) {
    settings.set(key, text);
  }
  return settings;
}
