// Standard and Unlit materials as the rows that material.glsl reads.
import { BacklotError, type Drawable, quote, type Sampling } from "../../../../plugin.ts";
import type { Atlas } from "./atlas.ts";
import { roomFor } from "./table.ts";

export const MAPS = [
  ...["_MainTex", "_MetallicGlossMap", "_BumpMap", "_EmissionMap", "_SpecularMap", "_SpecularTintMap", "_SpecGlossMap"],
  ...["_ClearcoatMap", "_ClearcoatRoughnessMap", "_ClearcoatBumpMap", "_SheenColorMap", "_SheenRoughnessMap"],
  ...["_AnisotropyMap", "_IridescenceMap", "_IridescenceThicknessMap", "_TransmissionMap", "_DiffuseTransmissionMap"],
  "_DiffuseTransmissionColorMap",
];
/** Those that the specular setup does not read. */
const METAL_MAPS = ["_MetallicGlossMap", "_SpecularMap", "_SpecularTintMap"];
const LAYERS = ["CLEARCOAT", "SHEEN", "ANISOTROPY", "IRIDESCENCE", "DISPERSION", "DIFFUSE_TRANSMISSION"];
const MODES = ["Opaque", "Cutout", "Fade", "Transparent"];
const WRAPS: Record<Sampling["wrapU"], number> = { repeat: 0, clamp: 1, mirror: 2 };

const number = ({ material }: Drawable, name: string): number => material.value(name)?.[0] ?? 0;
const rgb = ({ material }: Drawable, name: string): number[] =>
  Array.from(material.value(name) ?? [0, 0, 0]).slice(0, 3);
const isUnlit = ({ shader }: Drawable): boolean => shader === "Unlit";
const usesSpecular = ({ keywords }: Drawable): boolean => keywords.has("SPECULAR_SETUP");
const transmits = (d: Drawable): boolean => number(d, "_Transmission") > 0;
const emissionOf = (d: Drawable): number[] => rgb(d, "_EmissionColor").map((c) => c * number(d, "_EmissionStrength"));

/** Whether it bounds a volume, which bends and absorbs light. Other glass is a thin sheet. */
export const isSolid = (d: Drawable): boolean => transmits(d) && number(d, "_Thickness") > 0;
/** Whether any light may go straight through it. */
export const isSheer = (d: Drawable): boolean => d.mode !== "Opaque" || transmits(d);
export const glows = (d: Drawable): boolean => emissionOf(d).some((value) => value > 0);

/** Beer's law: what each unit of length takes. */
function absorptionOf(d: Drawable): number[] {
  const distance = number(d, "_AttenuationDistance");
  return rgb(d, "_AttenuationColor").map((color) => distance > 0 ? -Math.log(Math.max(color, 1e-30)) / distance : 0);
}

function reflectanceOf(d: Drawable): number[] {
  const ior = number(d, "_Ior");
  return usesSpecular(d) ? rgb(d, "_SpecColor") : rgb(d, "_SpecularTint").map((c) => c * ((ior - 1) / (ior + 1)) ** 2);
}

/** Light that is scattered through a body is dimmed by its thickness, as in the rasteriser. */
function translucencyOf(d: Drawable): number[] {
  const { matrix: m } = d, scale = [0, 4, 8].reduce((sum, at) => sum + Math.hypot(m[at], m[at + 1], m[at + 2]), 0) / 3;
  const passed = absorptionOf(d).map((rate) => Math.exp(-rate * number(d, "_Thickness") * scale));
  return rgb(d, "_DiffuseTransmissionColor").map((color, channel) => color * passed[channel]);
}

const numbers = (...names: string[]) => (d: Drawable): number[] => names.map((name) => number(d, name));

/** Each is one texel. */
const FIELDS: Record<string, (d: Drawable) => ArrayLike<number>> = {
  COLOR: ({ material }) => material.value("_Color")!,
  KIND: (
    d,
  ) => [MODES.indexOf(isUnlit(d) && d.mode === "Transparent" ? "Fade" : d.mode), number(d, "_Cutoff"), +isUnlit(d)],
  FINISH(d) {
    const [metallic, smoothness, ior, specular] = numbers("_Metallic", "_Smoothness", "_Ior", "_Specular")(d);
    // glTF writes an infinite index as 0.
    return usesSpecular(d) ? [0, smoothness, 1.5, 1] : [metallic, smoothness, ior || 1e4, specular];
  },
  REFLECTANCE: (d) => [...reflectanceOf(d), number(d, "_BumpScale")],
  EMISSION: emissionOf,
  GLASS: (d) => [number(d, "_Transmission"), +isSolid(d), number(d, "_Dispersion")],
  ABSORPTION: absorptionOf,
  COAT: numbers("_Clearcoat", "_ClearcoatRoughness", "_ClearcoatBumpScale"),
  FUZZ: (d) => [...rgb(d, "_SheenColor"), number(d, "_SheenRoughness")],
  GRAIN: (d) => [number(d, "_Anisotropy"), ...turnOf(number(d, "_AnisotropyRotation"))],
  FILM: numbers("_Iridescence", "_IridescenceIor", "_IridescenceThicknessMin", "_IridescenceThicknessMax"),
  TRANSLUCENCY: (d) => [...translucencyOf(d), number(d, "_DiffuseTransmission")],
};
const FIELD_COUNT = Object.keys(FIELDS).length;
const MATERIAL_TEXELS = FIELD_COUNT + 3 * MAPS.length;

/** Tells the shader where things are in a row. A map is -1 unless its keyword is set. */
export const MATERIAL_LAYOUT: string = [
  `#define MATERIAL_TEXELS ${MATERIAL_TEXELS}`,
  ...Object.keys(FIELDS).map((name, index) => `#define ${name} ${index}`),
  ...MAPS.map((name, index) =>
    `#ifdef ${name}_SET\n#define ${name} ${FIELD_COUNT + 3 * index}\n#else\n#define ${name} -1\n#endif`
  ),
].join("\n");

export function turnOf(degrees: number): number[] {
  return [Math.cos(degrees * Math.PI / 180), Math.sin(degrees * Math.PI / 180)];
}

/** The names of the maps that it reads. */
export function mapsOf(d: Drawable): string[] {
  const unread = usesSpecular(d) ? METAL_MAPS : ["_SpecGlossMap"];
  return MAPS.filter((name) => d.material.map(name) && !unread.includes(name));
}

export function checkTraceable(d: Drawable): void {
  const refuse = (what: string): never => {
    const problem = `the path tracer cannot trace ${what} of material ${quote(d.material.name)}`;
    throw new BacklotError("INVALID_INPUT", `${problem}. The rasteriser can draw it.`);
  };
  if (!d.surface || d.shader !== "Standard" && !isUnlit(d)) refuse(`the shader ${quote(d.shader)}`);
  if (d.material.map("_MainTexArray")) refuse("the texture array");
  const unplaced = mapsOf(d).find((name) => number(d, `${name}_UV`) > 1);
  if (unplaced) refuse(`${quote(unplaced)}, which is not on the first two sets of coordinates,`);
}

function mapTexels(d: Drawable, name: string, atlas: Atlas): number[] {
  const [across, down, ...offset] = Array.from(d.material.value(`${name}_ST`) ?? [1, 1, 0, 0]);
  const [cosine, sine] = turnOf(number(d, `${name}_Rotation`));
  const { handle, srgb, sampling } = d.material.map(name)!, { layer, area } = atlas.placeOf(handle, srgb);
  const settings = WRAPS[sampling.wrapU] | WRAPS[sampling.wrapV] << 2 | +(sampling.magnify === "nearest") << 4 |
    layer << 5;
  const matrix = [cosine * across, -sine * across, sine * down, cosine * down];
  return [...matrix, ...offset, number(d, `${name}_UV`), settings, ...area];
}

/** Takes one drawable for each material. */
export function materialRows(drawables: readonly Drawable[], atlas: Atlas): Float32Array {
  const rows = new Float32Array(4 * roomFor(MATERIAL_TEXELS * drawables.length));
  for (const [index, d] of drawables.entries()) {
    const put = (texel: number, values: ArrayLike<number>): void =>
      rows.set(values, 4 * (MATERIAL_TEXELS * index + texel));
    Object.values(FIELDS).forEach((field, texel) => put(texel, field(d)));
    // An anisotropy with no map still runs along the first coordinates.
    MAPS.forEach((_, slot) => put(FIELD_COUNT + 3 * slot, [1, 0, 0, 1]));
    for (const name of mapsOf(d)) put(FIELD_COUNT + 3 * MAPS.indexOf(name), mapTexels(d, name, atlas));
  }
  return rows;
}

/** On a CPU every path pays for all the code, so the shader holds only what some material needs. */
export function materialKeywords(d: Drawable, punctual: boolean): string[] {
  const layers = LAYERS.filter((layer) => d.keywords.has(layer));
  const sheet = !isSolid(d) && (transmits(d) || d.mode === "Transparent");
  const needs = {
    GLOSS: layers.length > 0 || sheet || isSolid(d) || usesSpecular(d) ||
      number(d, "_Metallic") + number(d, "_Specular") > 0,
    SOLIDS: isSolid(d),
    SHEETS: sheet,
    SHEER_SURFACES: sheet || d.mode !== "Opaque" || isSolid(d) && punctual,
  };
  return [
    ...layers,
    ...mapsOf(d).map((name) => `${name}_SET`),
    ...Object.entries(needs).flatMap(([keyword, needed]) => needed ? keyword : []),
  ];
}
