// Makes one material of a folder of maps, by the names that texture libraries and painting programs give them.
import { posix } from "node:path";
import { invalid, type Preset, quote } from "../../../../plugin.ts";
import { PICTURES } from "./assignments.ts";

/** The words for each kind of map. Those of no use here are listed too, so that their files are passed over. */
const KINDS = {
  color: "color colour col albedo diffuse diff basecolor base",
  normal: "normal normals nor nrm norm normalgl normaldx",
  roughness: "roughness rough rgh",
  gloss: "gloss glossiness smoothness",
  metallic: "metallic metalness metal",
  packed: "arm orm",
  emission: "emission emissive emit",
  opacity: "opacity alpha",
  unused: "ao occlusion height displacement disp bump specular spec refl preview thumb thumbnail sphere",
};
type Kind = keyof typeof KINDS;

const wordsOf = (path: string): string[] =>
  posix.parse(path).name.replace(/(?<=[a-z])(?=[A-Z])/g, " ").toLowerCase().split(/[^a-z]+/);

const kindOfWord = (word: string): Kind | undefined =>
  (Object.keys(KINDS) as Kind[]).find((kind) => KINDS[kind].split(" ").includes(word));

/** How many of its first words are the material's own name, as in `rough_linen_diff`: those that a sure map shares. */
function nameLength(words: string[], pictures: string[]): number {
  const lengths = pictures.map(wordsOf).map((other) => {
    const shared = other.findIndex((word, at) => word !== words[at]);
    const isSure = other.slice(shared).some((word) => ["color", "normal"].includes(kindOfWord(word)!));
    return shared > 0 && isSure ? shared : 0;
  });
  return Math.max(...lengths);
}

/** The last word that tells decides. */
function kindOf(path: string, pictures: string[]): Kind | undefined {
  const words = wordsOf(path);
  const ending = words.slice(nameLength(words, pictures)).join(" ");
  const packed = ending.replace(/occlusion roughness metallic|metallic roughness/, "orm");
  return packed.split(" ").map(kindOfWord).findLast(Boolean);
}

const isDirectX = (path: string): boolean => /\b(normaldx|dx|direct ?x)\b/.test(wordsOf(path).join(" "));

/** `names` are the files in the folder, which the preset names in turn. */
export function presetOfFolder(folder: string, names: string[]): Preset {
  const pictures = names.filter((name) => PICTURES.includes(posix.extname(name).toLowerCase()) && !name.includes("/"));
  const byKind = Map.groupBy(pictures.toSorted(), (name) => kindOf(name, pictures));
  // A library's preview is called after the material alone, which may be `Metal032`.
  const isPreview = (name: string): boolean => pictures.some((other) => other.startsWith(`${posix.parse(name).name}_`));
  function only(kind: Kind): string | undefined {
    const all = (byKind.get(kind) ?? []).filter((name) => !isPreview(name));
    const [first, ...others] = all.some((name) => !isDirectX(name)) ? all.filter((name) => !isDirectX(name)) : all;
    const rival = others.find((name) => posix.parse(name).name !== posix.parse(first).name);
    if (rival) invalid(`${quote(folder)} has two ${kind} maps, ${quote(first)} and ${quote(rival)}. Keep one there.`);
    return first;
  }
  const [color, normal, roughness, gloss, metallic, packed, emission, opacity] =
    (["color", "normal", "roughness", "gloss", "metallic", "packed", "emission", "opacity"] as const).map(only);
  if (!color && !normal && !roughness && !packed) {
    invalid(`${quote(folder)} has no maps with the usual names, such as "oak_color.jpg" and "oak_normal.png"`);
  }
  const properties = {
    _MainTex: color,
    _BumpMap: normal,
    _BumpFlip: Number(normal !== undefined && isDirectX(normal)),
    _MetallicGlossMap: packed,
    _RoughnessMap: packed ? undefined : roughness,
    _GlossMap: packed ?? roughness ? undefined : gloss,
    _MetallicMap: packed ? undefined : metallic,
    _Smoothness: packed ?? roughness ?? gloss ? 0 : 0.5,
    _Metallic: Number((packed ?? metallic) !== undefined),
    _EmissionMap: emission,
    _EmissionColor: emission && "white",
    _OpacityMap: opacity,
  };
  const given = Object.entries(properties).filter(([, value]) => value !== undefined);
  return { shader: "Standard", mode: opacity ? "Cutout" : "Opaque", properties: Object.fromEntries(given) } as Preset;
}
