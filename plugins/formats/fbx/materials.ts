// FBX itself knows Lambert and Phong. Programs keep their physically based materials in properties of their own.
import { type MapName, phongValues, saturate, type Surface, WHITE } from "../mesh_tools/kit.ts";
import type { FbxObject, Link } from "./document.ts";
import { textOf } from "./records.ts";
import { isTexture, type Textures } from "./textures.ts";

const BLACK = [0, 0, 0];

/** The properties that each map may be linked to, best first. */
type MapNames = Partial<Record<MapName, string[]>>;

const PHONG_MAPS: MapNames = {
  color: ["DiffuseColor", "Diffuse", "DiffuseFactor", ""],
  opacity: ["TransparentColor", "TransparencyFactor"],
  emission: ["EmissiveColor"],
  relief: ["NormalMap", "Bump"],
  specular: ["SpecularColor", "SpecularFactor"],
};
const BLENDER_MAPS: MapNames = {
  ...PHONG_MAPS,
  roughness: ["ShininessExponent", "Shininess"],
  metalness: ["ReflectionFactor"],
};
/** Of 3ds Max's Physical, PBR, glTF and OpenPBR materials, and Maya's Standard Surface, OpenPBR and Stingray. */
const PBR_MAPS: MapNames = {
  color: ["base_color_map", "baseColorMap", "baseColor", "TEX_color_map", "DiffuseColor"],
  opacity: ["cutout_map", "opacity_map", "AlphaMap", "geometry_opacity_map", "opacity", "geometryOpacity"],
  emission: ["emit_color_map", "emissionMap", "emission_color_map", "emissionColor", "TEX_emissive_map"],
  relief: ["norm_map", "normalMap", "bump_map", "normalCamera", "TEX_normal_map", "Bump"],
  roughness: [
    "roughness_map",
    "roughnessMap",
    "glossiness_map",
    "specular_roughness_map",
    "specularRoughness",
    "TEX_roughness_map",
  ],
  metalness: ["metalness_map", "metalnessMap", "base_metalness_map", "metalness", "baseMetalness", "TEX_metallic_map"],
  occlusion: ["ao_map", "ambientOcclusionMap", "TEX_ao_map"],
  specular: ["specular_map", "specularColorMap", "specular_color_map", "refl_color_map", "specularColor"],
};

const scaled = (color: number[], factor: number): number[] => color.map((value) => Math.max(0, value * factor));
const mean = (color: number[]): number => (color[0] + color[1] + color[2]) / 3;

/** Programs put transparency in the factor, in the colour, or in both. `Opacity` is their product, where it is given. */
function opacityOf(material: FbxObject): number {
  if (material.own.has("opacity")) return material.number("Opacity", 1);
  const factor = material.number("TransparencyFactor", 0);
  return 1 - (factor < 1 ? factor : mean(material.numbers("TransparentColor", BLACK)));
}

function readPhong(material: FbxObject, isFromBlender: boolean): Omit<Surface, "name" | "maps"> {
  const shininess = material.number("ShininessExponent", material.number("Shininess", 20));
  const isMatte = /lambert/i.test(textOf(material.record, "ShadingModel"));
  const specularFactor = material.number("SpecularFactor", 1);
  const reflection = isFromBlender
    ? {
      _Smoothness: saturate(Math.sqrt(shininess) / 10),
      _Metallic: saturate(material.number("ReflectionFactor", 0)),
      _Specular: saturate(4 * specularFactor),
    }
    : phongValues(
      isMatte ? BLACK : scaled(material.numbers("SpecularColor", [0.2, 0.2, 0.2]), specularFactor),
      shininess,
    );
  const diffuse = material.numbers("DiffuseColor", material.numbers("Diffuse", [0.8, 0.8, 0.8]));
  return {
    color: scaled(diffuse, material.number("DiffuseFactor", 1) || 1),
    opacity: opacityOf(material),
    values: {
      ...reflection,
      _EmissionColor: scaled(material.numbers("EmissiveColor", BLACK), 1),
      _EmissionStrength: Math.max(0, material.number("EmissiveFactor", 1)),
      _BumpScale: material.number("BumpFactor", 1) || 1,
    },
  };
}

/** "3dsMax|main|baseColor" is "basecolor". */
const shortName = (property: string): string => property.slice(property.lastIndexOf("|") + 1).toLowerCase();

/** A program's own properties, by their short names. */
class Extras {
  readonly #names: Map<string, string>;

  constructor(readonly material: FbxObject) {
    const own = [...material.own.keys()].filter((name) => /^(3dsmax|maya)\|/.test(name));
    this.#names = new Map(own.map((name) => [shortName(name), name]));
  }

  /** The first of some that it has. */
  find(...names: string[]): string | undefined {
    return names.map((name) => this.#names.get(name.toLowerCase())).find(Boolean);
  }

  number(usual: number, ...names: string[]): number {
    return this.material.number(this.find(...names) ?? "", usual);
  }

  color(usual: readonly number[], ...names: string[]): number[] {
    return scaled(this.material.numbers(this.find(...names) ?? "", usual), 1);
  }

  /** 3ds Max's PBR materials have 1 for glossiness and 2 for roughness. */
  get isGlossy(): boolean {
    return this.number(0, "roughness_inv", "useGlossiness") === 1;
  }
}

function readLayers(extras: Extras): Surface["values"] {
  const layer = (toggle: string, ...names: string[]): number =>
    extras.number(1, toggle) && saturate(extras.number(0, ...names));
  const sheen = layer("enableSheen", "sheen", "fuzz_weight", "fuzzWeight", "enableSheen");
  const ior = extras.number(1.5, "trans_ior", "specularIOR", "specular_ior", "indexOfRefraction");
  return {
    _Ior: ior >= 1 ? ior : 1.5,
    _Transmission: layer(
      "enableTransmission",
      "transparency",
      "transmission",
      "transmission_weight",
      "transmissionWeight",
    ),
    _Clearcoat: layer("enableClearCoat", "coating", "coat", "coat_weight", "coatWeight", "clearcoat"),
    _ClearcoatRoughness: saturate(extras.number(0, "coat_roughness", "coatRoughness", "clearcoatRoughness")),
    _SheenColor: scaled(extras.color(WHITE, "sheenColor", "fuzz_color", "fuzzColor"), sheen),
    _SheenRoughness: saturate(extras.number(0.3, "sheenRoughness", "fuzz_roughness", "fuzzRoughness")),
  };
}

function readPbr(extras: Extras): Omit<Surface, "name" | "maps"> {
  const roughness = saturate(extras.number(0.5, "roughness", "glossiness", "specularRoughness", "specular_roughness"));
  const specularSetup = extras.find("glossiness") !== undefined;
  const specular = extras.number(1, "reflectivity", "specular", "specular_weight", "specularWeight");
  const values: Surface["values"] = {
    ...specularSetup ? { _SpecColor: extras.color(BLACK, "specular") } : {
      _Metallic: saturate(extras.number(0, "metalness", "metallic", "base_metalness", "baseMetalness")),
      _Specular: extras.number(1, "enableSpecular") ? saturate(specular) : 1,
      ...readLayers(extras),
    },
    _Smoothness: extras.isGlossy ? roughness : 1 - roughness,
    _EmissionColor: extras.color(BLACK, "emit_color", "emissionColor", "emission_color", "emissive"),
    // Maya's OpenPBR has only a luminance, in nits, of which 1000 are white.
    _EmissionStrength: Math.max(
      0,
      extras.number(
        extras.number(1000, "emissionLuminance") / 1000,
        "emission",
        "emission_weight",
        "emissive_intensity",
      ),
    ),
  };
  const weight = extras.number(1, "base", "base_weight", "baseWeight");
  const isGlass = Number(values._Transmission) > 0.5;
  const [opacity] = extras.color([1], "opacity", "geometryOpacity");
  return {
    color: isGlass
      ? extras.color(extras.color(WHITE, "baseColor"), "trans_color", "transmissionColor", "transmission_color")
      : scaled(extras.color(WHITE, "base_color", "baseColor"), weight),
    opacity: mean(extras.color([opacity, opacity, opacity], "opacity")),
    specularSetup,
    unlit: extras.number(0, "unlit") === 1,
    values,
  };
}

/** `added` are the textures that faces have of their own, in old files. */
export function readSurface(material: FbxObject, added: Link[], textures: Textures, isFromBlender: boolean): Surface {
  const extras = new Extras(material);
  const isPbr = extras.find("base_color", "baseColor") !== undefined;
  const isOn = (name: string): boolean => extras.number(1, `${name}_on`, name.replace(/^tex_/, "use_")) !== 0;
  const linked = new Map<string, FbxObject>();
  for (const { object, property } of [...material.inputs, ...added].filter(({ object }) => isTexture(object))) {
    const name = shortName(property);
    if (!name.endsWith("_map") || isOn(name)) linked.getOrInsert(name, object);
  }
  const maps: Surface["maps"] = {};
  for (const [map, names] of Object.entries(isPbr ? PBR_MAPS : isFromBlender ? BLENDER_MAPS : PHONG_MAPS)) {
    const texture = names.map((name) => linked.get(name.toLowerCase())).find(Boolean);
    maps[map as MapName] = texture && textures.mapOf(texture);
  }
  if (maps.roughness && extras.isGlossy) maps.roughness = { ...maps.roughness, inverted: true };
  // Stingray's transparent kind can take its opacity from the colour map.
  if (extras.number(0, "use_opacity_map")) maps.opacity ??= maps.color;
  return { name: material.name, maps, ...isPbr ? readPbr(extras) : readPhong(material, isFromBlender) };
}
