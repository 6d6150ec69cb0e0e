// What slicers say in comments: where the start code ends, what each line is for, how high it is, and their settings.
import type { Rgba } from "../../../plugin.ts";
import { filamentColor } from "../mesh_tools/mod.ts";

/** `"waste"` only primes or cleans the nozzle, or holds the print down. `"infill"` is as a rule hidden by walls. */
export type Role = "model" | "infill" | "support" | "waste";

/** PrusaSlicer, Cura and ideaMaker; Bambu Studio; Simplify3D; KISSlicer; and Slic3r, after each move. */
const FEATURE =
  /^(?:TYPE:|FEATURE:|feature )\s*(.{1,64})$|^'(.{1,64}) Path'|^(skirt|brim|perimeter|infill|support)\b[ a-z]*$/;
const ROLES: [RegExp, Role][] = [
  [/custom|skirt|brim|tower|pillar|shield|purge/i, "waste"],
  [/support|raft/i, "support"],
  [/^(fill|(internal |sparse )infill)$/i, "infill"],
];
/** The start of a layer, by the same slicers and by Kiri:Moto, IceSL and FullControl. */
const LAYER =
  /^(LAYER_CHANGE|CHANGE_LAYER|LAYER:\s*-?\d|layer \d+, Z|BEGIN_LAYER|; --- layer \d|<layer>|END OF PRIMER)/;
const HEIGHT = /^(?:(?:LAYER_)?HEIGHT:\s*|tool H|BEGIN_LAYER\w* z=\S+ z_thickness=)([\d.]+)/;
const SETTING = /^(\w+) = (.*)/;
const COLOR_CHANGE = /^COLOR_CHANGE,T(\d+),(.*)/;
const KEPT_SETTINGS = /^(filament_colour|extruder_colour|wall_loops|filament_diameter|use_volumetric_e)$/;

/** Follows a file's comments, and holds what they last said. */
export class Comments {
  role: Role = "model";
  /** Whether the first layer has begun. */
  hasBegun = false;
  /** Whether the nozzle is being flushed between two filaments. */
  isFlushing = false;
  /** Of the lines that follow, in millimetres. */
  height: number | undefined;
  /** By tool, the colour of the filament that was last put in by hand. */
  readonly changedColors = new Map<number, Rgba | undefined>();
  readonly settings = new Map<string, string>();

  read(comment: string): void {
    const feature = FEATURE.exec(comment)?.slice(1).find(Boolean);
    if (feature) {
      // KISSlicer names its travels too, and does not name the feature again after them.
      if (!feature.startsWith("Destring")) this.role = ROLES.find(([words]) => words.test(feature))?.[1] ?? "model";
    } else if (LAYER.test(comment)) {
      this.hasBegun = true;
      this.isFlushing = false;
    } else if (comment === "FLUSH_START" || comment === "FLUSH_END") {
      this.isFlushing = comment === "FLUSH_START";
    } else if (comment === "FLAVOR:UltiGCode") {
      this.settings.set("use_volumetric_e", "1");
    } else {
      this.#readValue(comment);
    }
  }

  #readValue(comment: string): void {
    const height = Number(HEIGHT.exec(comment)?.[1]);
    if (height > 0) this.height = height;
    const change = COLOR_CHANGE.exec(comment);
    if (change) this.changedColors.set(Number(change[1]) & 0xff, filamentColor(change[2]));
    const setting = SETTING.exec(comment);
    if (setting && KEPT_SETTINGS.test(setting[1])) this.settings.set(setting[1], setting[2]);
  }
}
