// What slicers keep beside the model: names, which filament prints what, shapes that only steer the slicing, and plates.
import type { Rgba } from "../../../plugin.ts";
import { type Budget, filamentColors, type SlicerSettings } from "../mesh_tools/mod.ts";
import { type ColorChange, readColorChanges } from "./color_changes.ts";
import { type Package, type Visitor, visitXml } from "./package.ts";
import { readSettings } from "./settings.ts";

export interface Settings {
  name?: string;
  /** Counted from 1. With 0 it has its object's. */
  filament: number;
  /** A `"helper"` changes settings or supports, and a `"negative"` is cut out of the others. */
  role: "part" | "helper" | "negative";
}

/** Bambu Studio and OrcaSlicer keep an object's parts as components, and PrusaSlicer as runs of triangles. */
export interface ObjectSettings extends Settings {
  components: (Settings & { objectId: number })[];
  runs: (Settings & { first: number; last: number })[];
}

export interface Plate {
  name: string;
  /** An object's id, and which of its build items. */
  items: { objectId: number; instance: number }[];
}

export interface Project {
  objects: Map<number, ObjectSettings>;
  /** The colour of each filament, where the file has it. */
  filaments: (Rgba | undefined)[];
  /** PrusaSlicer lists none. */
  plates: Plate[];
  /** By the index of the plate. */
  colorChanges: Map<number, ColorChange[]>;
  settings: SlicerSettings;
}

const SETTINGS_BYTES = 256;

const roleOf = (type: string): Settings["role"] =>
  /negative/i.test(type) ? "negative" : /modifier|support/i.test(type) ? "helper" : "part";

const settingsVisitor = (settings: Settings): Visitor => (element, { key, value = "" }) => {
  if (element !== "metadata") return;
  if (key === "name") settings.name = value;
  if (key === "extruder") settings.filament = Number(value) >>> 0;
  if (key === "volume_type") settings.role = roleOf(value);
  if (key === "modifier" && value === "1") settings.role = "helper";
};

const objectVisitor = (object: ObjectSettings, budget: Budget): Visitor => (element, attributes) => {
  if (element !== "part" && element !== "volume") return settingsVisitor(object)(element, attributes);
  budget.reserve(SETTINGS_BYTES);
  const { id, subtype = "", firstid, lastid } = attributes;
  const settings = {
    filament: 0,
    role: roleOf(subtype),
    objectId: Number(id),
    first: Number(firstid),
    last: Number(lastid),
  };
  (firstid === undefined ? object.components : object.runs).push(settings);
  return settingsVisitor(settings);
};

const plateVisitor = (plate: Plate, budget: Budget): Visitor => (element, { key, value }) => {
  if (key === "plater_name" && value) plate.name = value;
  if (element !== "model_instance") return;
  budget.reserve(SETTINGS_BYTES);
  const item = { objectId: NaN, instance: 0 };
  plate.items.push(item);
  return (_, { key, value }) => {
    if (key === "object_id") item.objectId = Number(value);
    if (key === "instance_id") item.instance = Number(value);
  };
};

export function readProject(parts: Package, budget: Budget): Project {
  const objects = new Map<number, ObjectSettings>();
  const plates: Plate[] = [];
  const config = parts.find("Metadata/model_settings.config") ?? parts.find("Metadata/Slic3r_PE_model.config");
  const top: Visitor = (element, { id }) => {
    budget.reserve(SETTINGS_BYTES);
    if (element === "plate") {
      plates.push({ name: `Plate ${plates.length + 1}`, items: [] });
      return plateVisitor(plates.at(-1)!, budget);
    }
    if (element !== "object") return;
    const object: ObjectSettings = { filament: 0, role: "part", components: [], runs: [] };
    objects.set(Number(id), object);
    return objectVisitor(object, budget);
  };
  if (config?.size) visitXml(config, () => top);
  const settings = readSettings(parts);
  const filaments = filamentColors(settings);
  return { objects, plates, settings, filaments, colorChanges: readColorChanges(parts, settings, filaments) };
}
