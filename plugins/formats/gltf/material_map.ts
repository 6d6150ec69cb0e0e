// Where each value of a glTF material goes in Standard. Reading a material and animating one both follow these tables.
import { at, DEGREES_PER_RADIAN } from "./json.ts";

/** The property gets `bias + scale × value`, from its element `offset` on. */
export interface ValueMapping {
  property: string;
  scale?: number;
  bias?: number;
  offset?: number;
  /** How many numbers the value has; 1 by default. */
  size?: number;
}

const PBR = "pbrMetallicRoughness/";
const extension = (name: string): string => `extensions/KHR_materials_${name}/`;
export const SPECULAR_GLOSSINESS = "extensions/KHR_materials_pbrSpecularGlossiness";

const rgb = (property: string): ValueMapping => ({ property, size: 3 });
const rgba = (property: string): ValueMapping => ({ property, size: 4 });

function group<Value>(prefix: string, entries: Record<string, Value>): [string, Value][] {
  return Object.entries(entries).map(([key, value]) => [prefix + key, value]);
}

/** By the path of the texture's info. Where two name one property, the later wins. */
export const TEXTURES: ReadonlyMap<string, string> = new Map([
  ...group("", { normalTexture: "_BumpMap", occlusionTexture: "_OcclusionMap", emissiveTexture: "_EmissionMap" }),
  ...group(PBR, { baseColorTexture: "_MainTex", metallicRoughnessTexture: "_MetallicGlossMap" }),
  ...group(`${SPECULAR_GLOSSINESS}/`, { diffuseTexture: "_MainTex", specularGlossinessTexture: "_SpecGlossMap" }),
  ...group(extension("anisotropy"), { anisotropyTexture: "_AnisotropyMap" }),
  ...group(extension("clearcoat"), {
    clearcoatTexture: "_ClearcoatMap",
    clearcoatRoughnessTexture: "_ClearcoatRoughnessMap",
    clearcoatNormalTexture: "_ClearcoatBumpMap",
  }),
  ...group(extension("diffuse_transmission"), {
    diffuseTransmissionTexture: "_DiffuseTransmissionMap",
    diffuseTransmissionColorTexture: "_DiffuseTransmissionColorMap",
  }),
  ...group(extension("iridescence"), {
    iridescenceTexture: "_IridescenceMap",
    iridescenceThicknessTexture: "_IridescenceThicknessMap",
  }),
  ...group(extension("sheen"), { sheenColorTexture: "_SheenColorMap", sheenRoughnessTexture: "_SheenRoughnessMap" }),
  ...group(extension("specular"), { specularTexture: "_SpecularMap", specularColorTexture: "_SpecularTintMap" }),
  ...group(extension("transmission"), { transmissionTexture: "_TransmissionMap" }),
  ...group(extension("volume"), { thicknessTexture: "_ThicknessMap" }),
]);

const VALUE_ENTRIES: [string, string | ValueMapping][] = [
  ...group("", {
    alphaCutoff: "_Cutoff",
    emissiveFactor: rgb("_EmissionColor"),
    "normalTexture/scale": "_BumpScale",
    "occlusionTexture/strength": "_OcclusionStrength",
  }),
  ...group(PBR, {
    baseColorFactor: rgba("_Color"),
    metallicFactor: "_Metallic",
    roughnessFactor: { property: "_Smoothness", scale: -1, bias: 1 },
  }),
  ...group(`${SPECULAR_GLOSSINESS}/`, {
    diffuseFactor: rgba("_Color"),
    specularFactor: rgb("_SpecColor"),
    glossinessFactor: "_Smoothness",
  }),
  ...group(extension("anisotropy"), {
    anisotropyStrength: "_Anisotropy",
    anisotropyRotation: { property: "_AnisotropyRotation", scale: DEGREES_PER_RADIAN },
  }),
  ...group(extension("clearcoat"), {
    clearcoatFactor: "_Clearcoat",
    clearcoatRoughnessFactor: "_ClearcoatRoughness",
    "clearcoatNormalTexture/scale": "_ClearcoatBumpScale",
  }),
  ...group(extension("diffuse_transmission"), {
    diffuseTransmissionFactor: "_DiffuseTransmission",
    diffuseTransmissionColorFactor: rgb("_DiffuseTransmissionColor"),
  }),
  ...group(extension("dispersion"), { dispersion: "_Dispersion" }),
  ...group(extension("emissive_strength"), { emissiveStrength: "_EmissionStrength" }),
  ...group(extension("ior"), { ior: "_Ior" }),
  ...group(extension("iridescence"), {
    iridescenceFactor: "_Iridescence",
    iridescenceIor: "_IridescenceIor",
    iridescenceThicknessMinimum: "_IridescenceThicknessMin",
    iridescenceThicknessMaximum: "_IridescenceThicknessMax",
  }),
  ...group(extension("sheen"), { sheenColorFactor: rgb("_SheenColor"), sheenRoughnessFactor: "_SheenRoughness" }),
  ...group(extension("specular"), { specularFactor: "_Specular", specularColorFactor: rgb("_SpecularTint") }),
  ...group(extension("transmission"), { transmissionFactor: "_Transmission" }),
  ...group(extension("volume"), {
    thicknessFactor: "_Thickness",
    attenuationDistance: "_AttenuationDistance",
    attenuationColor: rgb("_AttenuationColor"),
  }),
  ...[...TEXTURES].flatMap(([path, texture]) =>
    group<ValueMapping>(`${path}/extensions/KHR_texture_transform/`, {
      scale: { property: `${texture}_ST`, size: 2 },
      offset: { property: `${texture}_ST`, offset: 2, size: 2 },
      rotation: { property: `${texture}_Rotation`, scale: DEGREES_PER_RADIAN },
    })
  ),
];

/** By path within the material. */
export const VALUES: ReadonlyMap<string, ValueMapping> = new Map(
  VALUE_ENTRIES.map(([path, mapping]) => [path, typeof mapping === "string" ? { property: mapping } : mapping]),
);

/** The textures that hold sRGB colours. */
export const COLOR_TEXTURES = [
  "_MainTex",
  "_EmissionMap",
  "_SpecGlossMap",
  "_SheenColorMap",
  "_SpecularTintMap",
  "_DiffuseTransmissionColorMap",
];

/** An ior of zero stands for an infinite one, which nothing may change. */
export const hasEndlessIor = (material: object): boolean => at(material, `${extension("ior")}ior`) === 0;

/** Whether a path counts for a material: an unlit one has a base colour alone, and a specular one ignores its fallback. */
export function applies(material: { extensions?: Record<string, unknown> }, path: string, property: string): boolean {
  const { KHR_materials_unlit: unlit, KHR_materials_pbrSpecularGlossiness: specular } = material.extensions ?? {};
  if (unlit) return /^_(Color|Cutoff|MainTex)/.test(property) && !path.startsWith(SPECULAR_GLOSSINESS);
  return property === "_Ior" ? !hasEndlessIor(material) : !(specular && path.startsWith(PBR));
}
