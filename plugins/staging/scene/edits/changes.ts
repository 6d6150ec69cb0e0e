// What `MATERIAL.PROPERTY=VALUE` means for one material, whether a job or a scene file says it.
import {
  about,
  type Assigned,
  BacklotError,
  checkChoice,
  matching,
  parseColor,
  quote,
  refuse,
  type RenderMode,
  type ShaderData,
  suggest,
} from "../../../../plugin.ts";
import { type Edit, PICTURES } from "./assignments.ts";

/** As much of a material as an edit must know. */
export interface Editable {
  name: string;
  properties: ShaderData["properties"];
  mode: RenderMode;
  /** Its `_Color`, if it has one. */
  color?: readonly number[];
}

export interface Change {
  values?: Record<string, number | readonly number[]>;
  /** Without a path, the texture is taken away. */
  texture?: { property: string; path?: string };
  state?: { mode?: RenderMode; doubleSided?: boolean };
}

const MODES = ["Opaque", "Cutout", "Fade", "Transparent"] as const;
/** Other names for properties, glTF's among them. */
const ALIASES: Record<string, string[]> = {
  _Color: ["baseColor", "colour", "albedo"],
  _MainTex: ["texture", "map", "baseColorTexture"],
  _Metallic: ["metalness"],
  _MetallicGlossMap: ["metallicRoughnessTexture"],
  _BumpMap: ["normalMap", "normalTexture"],
  _OcclusionMap: ["occlusionTexture"],
  _EmissionColor: ["emissive", "emission"],
  _EmissionMap: ["emissiveTexture"],
  _EmissionStrength: ["emissiveStrength"],
};
/** What is no property itself, with the one that it sets. */
const DERIVED = { roughness: "_Smoothness", opacity: "_Color", tiling: "_MainTex_ST" };

const simple = (name: string): string => name.toLowerCase().replace(/[_-]|factor$/g, "");

/** Every name by which a material's properties can be set, with what it stands for. */
function namesOf({ properties }: Editable): [string, string][] {
  const has = (name: string): boolean => Object.hasOwn(properties, name);
  const own = Object.keys(properties).filter((name) => !/Array$|^buffer$/.test(properties[name].type));
  const derived = Object.entries(DERIVED).flatMap(([name, target]) => has(target) ? name : []);
  const plain = (name: string): string => name.replace(/^_(.)/, (_, first) => first.toLowerCase());
  return [
    ...own.map((name): [string, string] => [plain(name), name]),
    ...own.flatMap((name) => (ALIASES[name] ?? []).map((alias): [string, string] => [alias, name])),
    ...[...derived, "mode", "doubleSided"].map((name): [string, string] => [name, name]),
  ];
}

function meaningOf(material: Editable, property: string): string | undefined {
  const names = namesOf(material);
  const wanted = simple(property);
  return (names.find(([, own]) => own === property) ?? names.find(([name]) => simple(name) === wanted))?.[1];
}

function numbersIn(value: Assigned): number[] | undefined {
  const words = String(value).replace(/^\[(.*)\]$/s, "$1").split(",");
  const numbers = words.map((word) => word.trim() === "" ? NaN : Number(word));
  return numbers.every(Number.isFinite) ? numbers : undefined;
}

function numbers(value: Assigned, count: number): number[] {
  const found = numbersIn(value);
  if (found?.length === count) return found;
  refuse(`it takes ${count === 1 ? "a number" : `${count} numbers`}, not ${quote(value)}`);
}

function fraction(value: Assigned): number {
  const [number] = numbers(value, 1);
  return number >= 0 && number <= 1 ? number : refuse(`it takes a number from 0 to 1, not ${quote(value)}`);
}

function withAlpha({ mode }: Editable, color: readonly number[], alpha: number): Change {
  const state = alpha < 1 && mode === "Opaque" ? { mode: "Fade" as const } : {};
  return { values: { _Color: [...color.slice(0, 3), alpha] }, state };
}

function colorChange(material: Editable, name: string, value: Assigned): Change {
  const listed = numbersIn(value);
  const color = parseColor(listed && listed.length > 1 ? listed : String(value));
  const { components } = material.properties[name];
  if (name !== "_Color" || components < 4) return { values: { [name]: color.slice(0, components) } };
  if (color[3] < 1 || listed?.length === 4) return withAlpha(material, color, color[3]);
  // Recoloured glass is still glass.
  return { values: { _Color: [...color.slice(0, 3), material.color![3]] } };
}

function changeOf(material: Editable, name: string, { value, isPath }: Edit): Change {
  switch (name) {
    case "mode":
      return { state: { mode: checkChoice("a mode", value, MODES) } };
    case "doubleSided":
      return { state: { doubleSided: checkChoice("true or false", String(value), ["true", "false"]) === "true" } };
    case "roughness":
      if (Object.hasOwn(material.properties, name)) break;
      return { values: { _Smoothness: 1 - fraction(value) } };
    case "opacity":
      if (Object.hasOwn(material.properties, name)) break;
      return withAlpha(material, material.color!, fraction(value));
    case "tiling": {
      if (Object.hasOwn(material.properties, name)) break;
      const [across, down = across] = numbers(value, numbersIn(value)?.length === 1 ? 1 : 2);
      const maps = Object.keys(material.properties).filter((property) => property.endsWith("_ST"));
      return { values: Object.fromEntries(maps.map((property) => [property, [across, down, 0, 0]])) };
    }
    case "_Metallic":
    case "_Smoothness":
      return { values: { [name]: fraction(value) } };
  }
  const { type, components } = material.properties[name];
  if (type === "color") return colorChange(material, name, value);
  if (type !== "texture") {
    const found = numbers(value, components);
    return { values: { [name]: components === 1 ? found[0] : found } };
  }
  if (isPath || value === "none") return { texture: { property: name, path: isPath ? value as string : undefined } };
  refuse(`it takes "none" or a picture's file (${PICTURES.join(" ")}), not ${quote(value)}`);
}

/** What an edit changes of each material that it names. A pattern passes over those that lack the property. */
export function changesOf<Item extends Editable>(materials: readonly Item[], edit: Edit): [Item, Change][] {
  try {
    const found = matching("material", materials, edit.material);
    const changes = found.flatMap((material): [Item, Change][] => {
      const name = meaningOf(material, edit.property);
      return name === undefined ? [] : [[material, changeOf(material, name, edit)]];
    });
    if (changes.length > 0) return changes;
    const hint = suggest(simple(edit.property), namesOf(found[0]).map(([name]) => name));
    throw new BacklotError("NOT_FOUND", `there is no property ${quote(edit.property)}. ${hint}`);
  } catch (error) {
    throw about(`setting ${quote(edit.key)}`, error, "INVALID_INPUT");
  }
}
