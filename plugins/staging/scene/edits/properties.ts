// Sets a material's properties by the names and in the forms that users give.
import {
  BacklotError,
  checkChoice,
  type Material,
  parseColor,
  quote,
  refuse,
  suggest,
  Texture,
  type TextureOptions,
} from "../../../../plugin.ts";
import { hasKeys, valueAt } from "../keys/keys.ts";
import type { Motion } from "../keys/motion.ts";
import { numbersIn, PICTURES } from "./assignments.ts";
import { projectMap, projectMaps } from "./projection.ts";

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
const DERIVED = { roughness: "_Smoothness", opacity: "_Color", tiling: "_MainTex_ST", offset: "_MainTex_ST" };
/** What is no property itself, with the keyword that it needs. */
const KEYWORDS = { textureSize: "PROJECTED", toneMapped: "DISPLAY_COLORS" };
const FRACTIONS = ["roughness", "opacity", "_Metallic", "_Smoothness"];

const simple = (name: string): string => name.toLowerCase().replace(/[_-]|factor$/g, "");

/** Every name by which a material's properties can be set, with what it stands for. */
function namesOf({ shader: { properties, data } }: Material): [string, string][] {
  const has = (name: string): boolean => Object.hasOwn(properties, name);
  const own = Object.keys(properties).filter((name) => !/Array$|^buffer$/.test(properties[name].type));
  const derived = Object.entries(DERIVED).flatMap(([name, target]) => has(target) ? name : []);
  const switches = data.keywords.filter((keyword) =>
    !Object.values(properties).some((each) => each.keyword === keyword)
  );
  const named = Object.entries(KEYWORDS).flatMap(([name, keyword]) => data.keywords.includes(keyword) ? name : []);
  const plain = (name: string): string => name.replace(/^_(.)/, (_, first) => first.toLowerCase());
  return [
    ...own.map((name): [string, string] => [plain(name), name]),
    ...own.flatMap((name) => (ALIASES[name] ?? []).map((alias): [string, string] => [alias, name])),
    ...[...derived, ...named, "mode", "doubleSided", ...switches].map((name): [string, string] => [name, name]),
  ];
}

const meanings = new WeakMap<object, Map<string, string | undefined>>();

function meaningOf(material: Material, property: string): string | undefined {
  return meanings.getOrInsert(material.shader, new Map()).getOrInsertComputed(property, () => {
    const names = namesOf(material);
    const wanted = simple(property);
    return (names.find(([, own]) => own === property) ?? names.find(([name]) => simple(name) === wanted))?.[1];
  });
}

const shown = (value: unknown): string => value instanceof Texture ? "a picture" : quote(value);

function numbers(value: unknown, count: number): number[] {
  const found = numbersIn(value);
  if (found?.length === count) return found;
  refuse(`it takes ${count === 1 ? "a number" : `${count} numbers`}, not ${shown(value)}`);
}

function fraction(value: unknown): number {
  const [number] = numbers(value, 1);
  return number >= 0 && number <= 1 ? number : refuse(`it takes a number from 0 to 1, not ${quote(value)}`);
}

function length(value: unknown): number {
  const [number] = numbers(value, 1);
  return number > 0 ? number : refuse(`it takes a length above 0, not ${quote(value)}`);
}

function pair(value: unknown): [number, number] {
  const [across, down = across] = numbers(value, numbersIn(value)?.length === 1 ? 1 : 2);
  return [across, down];
}

export const isOn = (value: unknown): boolean =>
  checkChoice("true or false", String(value), ["true", "false"]) === "true";

function setWithAlpha(material: Material, color: readonly number[], alpha: number): void {
  if (alpha < 1 && material.mode === "Opaque") material.mode = "Fade";
  material.set("_Color", [...color.slice(0, 3), alpha]);
}

function setColor(material: Material, name: string, value: unknown): void {
  if (typeof value === "object" && !Array.isArray(value)) refuse("it takes a colour, and `texture` a picture");
  const listed = numbersIn(value);
  const color = parseColor(listed && listed.length > 1 ? listed : String(value));
  const { components } = material.shader.properties[name];
  if (name !== "_Color" || components < 4) material.set(name, color.slice(0, components));
  else if (color[3] < 1 || listed?.length === 4) setWithAlpha(material, color, color[3]);
  // Recoloured glass is still glass.
  else material.set(name, [...color.slice(0, 3), material.getColor(name)[3]]);
}

function setTexture(material: Material, name: string, value: unknown): void {
  const { file, tiling, size, ...others } = Object.hasOwn(Object(value), "file") ? Object(value) : { file: value };
  if (!(file instanceof Texture) && file !== "none") {
    refuse(`it takes "none" or a picture's file (${PICTURES.slice(0, -1).join(" ")}), not ${quote(value)}`);
  }
  const options: TextureOptions = { ...others, ...tiling !== undefined && { tiling: pair(tiling) } };
  material.setTexture(name, file === "none" ? null : file, options);
  if (size !== undefined) projectMap(material, name, length(size));
}

/** Sets the tiling, from 0, or the offset, from 2, of all its maps. */
function placeMaps(material: Material, at: 0 | 2, value: unknown): void {
  for (const name of Object.keys(material.shader.properties).filter((name) => name.endsWith("_ST"))) {
    material.set(name, material.getVector(name).toSpliced(at, 2, ...pair(value)));
  }
}

function setDerived(material: Material, name: string, value: unknown): void {
  if (name === "mode") material.mode = checkChoice("a mode", value, MODES);
  else if (name === "doubleSided") material.doubleSided = isOn(value);
  else if (name === "roughness") material.set("_Smoothness", 1 - fraction(value));
  else if (name === "opacity") setWithAlpha(material, material.getColor("_Color"), fraction(value));
  else if (name === "tiling" || name === "offset") placeMaps(material, name === "tiling" ? 0 : 2, value);
  else if (name === "textureSize") projectMaps(material, length(value));
  else if (name === "toneMapped") setDerived(material, KEYWORDS.toneMapped, !isOn(value));
  else if (isOn(value)) material.enableKeyword(name);
  else material.disableKeyword(name);
}

function setOne(material: Material, name: string, value: unknown): void {
  if (!material.hasProperty(name)) return setDerived(material, name, value);
  const { type, components } = material.shader.properties[name];
  if (type === "color") setColor(material, name, value);
  else if (type === "texture") setTexture(material, name, value);
  else if (FRACTIONS.includes(name)) material.set(name, fraction(value));
  else material.set(name, components === 1 ? numbers(value, 1)[0] : numbers(value, components));
}

/** Sets a property of some materials, and keeps it to its keys. Those that lack it are passed over, unless all do. */
export function setProperty(materials: readonly Material[], property: string, value: unknown, motion: Motion): void {
  const found = materials.filter((material) => meaningOf(material, property) !== undefined);
  if (found.length === 0) {
    const hint = suggest(simple(property), namesOf(materials[0]).map(([name]) => name));
    throw new BacklotError("NOT_FOUND", `there is no property ${quote(property)}. ${hint}`);
  }
  for (const material of found) {
    const name = meaningOf(material, property)!;
    const blending = material.hasProperty(name) && material.shader.properties[name].type === "color"
      ? "color"
      : "plain";
    const isFraction = hasKeys(value) && FRACTIONS.includes(name);
    if (isFraction) value.keys.forEach(([, key]) => fraction(key));
    motion.follow(value, (time) => {
      const now = valueAt(value, time, blending);
      // An ease may overshoot.
      setOne(material, name, isFraction ? Math.max(0, Math.min(1, Number(now))) : now);
    });
  }
}
