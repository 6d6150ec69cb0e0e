// Standard and Unlit materials as rows of a table, with the GLSL that reads them. Both follow from Standard's properties.
import { BacklotError, type Drawable, quote, RADIANS_PER_DEGREE, type Sampling } from "../../../../plugin.ts";
import { PROJECTED_UV, Standard } from "../../standard/shaders.ts";
import { isSolidGlass } from "../../standard/solids.ts";
import { roomFor } from "./table.ts";

/** Where a map lies in the atlas. */
export interface MapPlace {
  layer: number;
  /** Its corner and its size. */
  area: [number, number, number, number];
}

type PlaceOf = (handle: number, srgb: boolean) => MapPlace;

const { properties: PROPERTIES } = Standard;
const namesOf = (type: string): string[] => Object.keys(PROPERTIES).filter((name) => PROPERTIES[name].type === type);

/** They stand in for what the tracer works out from the shapes themselves. */
const BAKED_MAPS = ["_OcclusionMap", "_ThicknessMap"];
const MAPS = namesOf("texture").filter((name) => !BAKED_MAPS.includes(name));
/** Those that the specular setup does not read. */
const METAL_MAPS = [
  "_MetallicGlossMap",
  "_MetallicMap",
  "_RoughnessMap",
  "_GlossMap",
  "_SpecularMap",
  "_SpecularTintMap",
];
const VECTORS = [...namesOf("color"), ...namesOf("vector").filter((name) => !name.endsWith("_ST"))];
/** A map's own numbers are in its texels. */
const SCALARS = [...namesOf("float"), ...namesOf("int")].filter((name) => !/_(Rotation|UV)$/.test(name));
const LAYERS = Object.values(PROPERTIES).flatMap(({ keyword }) => keyword ?? []).filter((word) =>
  !word.startsWith("_")
);
const MODES = ["Opaque", "Cutout", "Fade", "Transparent"];
const WRAPS: Record<Sampling["wrapU"], number> = { repeat: 0, clamp: 1, mirror: 2 };
/** glTF writes an infinite index of refraction as 0. */
const INFINITE_IOR = 1e4;

const number = ({ material }: Drawable, name: string): number => material.value(name)?.[0] ?? 0;
const rgb = ({ material }: Drawable, name: string): number[] =>
  Array.from(material.value(name) ?? [0, 0, 0]).slice(0, 3);
const isUnlit = ({ shader }: Drawable): boolean => shader === "Unlit";
const usesSpecular = ({ keywords }: Drawable): boolean => keywords.has("SPECULAR_SETUP");
const transmits = (drawable: Drawable): boolean => number(drawable, "_Transmission") > 0;

/** Whether any light may go straight through it. */
export const isSheer = (drawable: Drawable): boolean => drawable.mode !== "Opaque" || transmits(drawable);
export const glows = (drawable: Drawable): boolean =>
  rgb(drawable, "_EmissionColor").some((value) => value * number(drawable, "_EmissionStrength") > 0);

/** The texels that begin a row, with what holds for a whole material. */
const HEAD: Record<string, (drawable: Drawable) => number[]> = {
  KIND(drawable) {
    const mode = isUnlit(drawable) && drawable.mode === "Transparent" ? "Fade" : drawable.mode;
    return [
      MODES.indexOf(mode),
      number(drawable, "_Cutoff"),
      Number(isUnlit(drawable)),
      Number(usesSpecular(drawable)),
    ];
  },
  MEDIUM(drawable) {
    const ior = usesSpecular(drawable) ? PROPERTIES._Ior.default![0] : number(drawable, "_Ior") || INFINITE_IOR;
    return [
      ior,
      number(drawable, "_Dispersion"),
      Number(isSolidGlass(drawable)),
      Number(drawable.keywords.has("FITTED")),
    ];
  },
  /** Beer's law: what each unit of length takes. Then its thickness in the world. */
  ABSORPTION(drawable) {
    const { matrix } = drawable;
    const scale = [0, 4, 8].reduce((sum, at) => sum + Math.hypot(matrix[at], matrix[at + 1], matrix[at + 2]), 0) / 3;
    const distance = number(drawable, "_AttenuationDistance");
    const rateOf = (color: number): number => distance > 0 ? -Math.log(Math.max(color, 1e-30)) / distance : 0;
    return [...rgb(drawable, "_AttenuationColor").map(rateOf), number(drawable, "_Thickness") * scale];
  },
};

/** After the head come a texel for each colour or vector, one for each four numbers, and three for each map. */
const FIRST_VECTOR = Object.keys(HEAD).length;
const FIRST_SCALAR = FIRST_VECTOR + VECTORS.length;
const FIRST_MAP = FIRST_SCALAR + Math.ceil(SCALARS.length / 4);
const MATERIAL_TEXELS = FIRST_MAP + 3 * MAPS.length;

/** A map that no material has is at -1. */
function mapFunctions(name: string): string[] {
  const { srgb = false, default: usual } = PROPERTIES[name];
  const absent = `#define uv${name}(s) -1`;
  const place = `#define uv${name}(s) ${FIRST_MAP + 3 * MAPS.indexOf(name)}`;
  return [
    ...MAPS.includes(name) ? [`#ifdef ${name}_SET`, place, "#else", absent, "#endif"] : [absent],
    `#define sample${name}(s) readMap(s.point, uv${name}(s), ${srgb}, vec4(${usual}))`,
  ];
}

/** Where the head's texels are. */
export const ROW_LAYOUT: string = [
  `#define MATERIAL_TEXELS ${MATERIAL_TEXELS}`,
  ...Object.keys(HEAD).map((name, index) => `#define ${name} ${index}`),
].join("\n");

/** Standard's properties as variables, `loadProperties` to fill them from a row, and its own surface function. */
export const STANDARD_SURFACE: string = [
  `vec4 ${VECTORS.join(", ")};`,
  ...SCALARS.map((name) => `${PROPERTIES[name].type} ${name};`),
  "void loadProperties(int material) {",
  ...VECTORS.map((name, index) => `${name} = field(material, ${FIRST_VECTOR + index});`),
  "vec4 four;",
  ...SCALARS.flatMap((name, index) => [
    ...index % 4 === 0 ? [`four = field(material, ${FIRST_SCALAR + index / 4});`] : [],
    `${name} = ${PROPERTIES[name].type}(four[${index % 4}]);`,
  ]),
  "}",
  ...[...namesOf("texture"), ...namesOf("textureArray")].flatMap(mapFunctions),
  Standard.data.files[Standard.data.fragment],
].join("\n");

export function turnOf(degrees: number): number[] {
  return [Math.cos(degrees * RADIANS_PER_DEGREE), Math.sin(degrees * RADIANS_PER_DEGREE)];
}

/** The names of the maps that it reads. */
export function mapsOf(drawable: Drawable): string[] {
  const unread = usesSpecular(drawable) ? METAL_MAPS : ["_SpecGlossMap"];
  return MAPS.filter((name) => drawable.material.map(name) && !unread.includes(name));
}

export function checkTraceable(drawable: Drawable): void {
  const refuse = (what: string): never => {
    const problem = `the path tracer cannot trace ${what} of material ${quote(drawable.material.name)}`;
    throw new BacklotError("INVALID_INPUT", `${problem}. The rasteriser can draw it.`);
  };
  if (!drawable.surface || drawable.shader !== "Standard" && !isUnlit(drawable)) {
    refuse(`the shader ${quote(drawable.shader)}`);
  }
  if (drawable.material.map("_MainTexArray")) refuse("the texture array");
  const sets = [0, drawable.keywords.has("PROJECTED") ? PROJECTED_UV : 1];
  const unplaced = mapsOf(drawable).find((name) => !sets.includes(number(drawable, `${name}_UV`)));
  if (unplaced) refuse(`${quote(unplaced)}, which is not on the first two sets of coordinates,`);
}

function mapTexels(drawable: Drawable, name: string, placeOf: PlaceOf): number[] {
  const [across, down, ...offset] = Array.from(drawable.material.value(`${name}_ST`) ?? [1, 1, 0, 0]);
  const [cosine, sine] = turnOf(number(drawable, `${name}_Rotation`));
  const { handle, srgb, sampling } = drawable.material.map(name)!;
  const { layer, area } = placeOf(handle, srgb);
  const settings = WRAPS[sampling.wrapU] | WRAPS[sampling.wrapV] << 2 | +(sampling.magnify === "nearest") << 4 |
    layer << 5;
  const matrix = [cosine * across, -sine * across, sine * down, cosine * down];
  return [...matrix, ...offset, number(drawable, `${name}_UV`), settings, ...area];
}

/** Takes one drawable for each material. */
export function materialRows(drawables: readonly Drawable[], placeOf: PlaceOf): Float32Array {
  const rows = new Float32Array(4 * roomFor(MATERIAL_TEXELS * drawables.length));
  for (const [index, drawable] of drawables.entries()) {
    const put = (texel: number, values: ArrayLike<number>): void =>
      rows.set(values, 4 * (MATERIAL_TEXELS * index + texel));
    // Unlit has only some of the properties.
    const valueOf = (name: string): ArrayLike<number> => drawable.material.value(name) ?? PROPERTIES[name].default!;
    Object.values(HEAD).forEach((field, texel) => put(texel, field(drawable)));
    VECTORS.forEach((name, place) => put(FIRST_VECTOR + place, valueOf(name)));
    put(FIRST_SCALAR, SCALARS.map((name) => valueOf(name)[0]));
    // An anisotropy with no map still runs along the first coordinates.
    MAPS.forEach((_, place) => put(FIRST_MAP + 3 * place, [1, 0, 0, 1]));
    for (const name of mapsOf(drawable)) put(FIRST_MAP + 3 * MAPS.indexOf(name), mapTexels(drawable, name, placeOf));
  }
  return rows;
}

/** On a CPU every path pays for all the code, so the shader holds only what some material needs. */
export function materialKeywords(drawable: Drawable, throughGlass: boolean): string[] {
  const layers = LAYERS.filter((layer) => drawable.keywords.has(layer));
  const sheet = !isSolidGlass(drawable) && (transmits(drawable) || drawable.mode === "Transparent");
  const needs = {
    GLOSS: layers.length > 0 || sheet || isSolidGlass(drawable) || usesSpecular(drawable) ||
      number(drawable, "_Metallic") + number(drawable, "_Specular") > 0,
    SOLIDS: isSolidGlass(drawable),
    SHEETS: sheet,
    SHEER_SURFACES: sheet || drawable.mode !== "Opaque" || isSolidGlass(drawable) && throughGlass,
    PROJECTED: drawable.keywords.has("PROJECTED"),
    FITTED: drawable.keywords.has("FITTED"),
  };
  return [
    ...layers,
    ...mapsOf(drawable).map((name) => `${name}_SET`),
    ...Object.entries(needs).flatMap(([keyword, needed]) => needed ? keyword : []),
  ];
}
