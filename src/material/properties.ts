import { type Color, parseColor } from "../base/color.ts";
import { checkArgument } from "../base/errors.ts";
import { finiteNumbers, identity } from "../base/math.ts";
import { quote, suggest } from "../base/names.ts";
import {
  BUILT_IN_UNIFORMS,
  isTextureProperty,
  PLACEMENT_SUFFIXES,
  type Property,
  type PropertyType,
  type ShaderData,
  UNTILED,
} from "../data/material.ts";

/** A property as a shader's author declares it. */
export interface PropertyOptions {
  /** Its type. */
  type: PropertyType;
  /** The value until a material sets one. For a texture, the colour read in its place: white unless given. */
  default?: number | Color;
  /** The most elements that an array may have. Needed only where the source does not declare the uniform. */
  length?: number;
  /** For a texture: false if it holds data such as normals or roughness, and not sRGB colours. */
  srgb?: boolean;
  /** A keyword that is defined while the property differs from its default, so that unused features cost nothing. */
  keyword?: string;
  /** Makes it an error to draw before a material has set it. A string says how to, in that error. */
  required?: boolean | string;
}

export const PROPERTY_COMPONENTS: Record<PropertyType, number> = {
  float: 1,
  int: 1,
  vector: 4,
  color: 4,
  matrix: 16,
  floatArray: 1,
  intArray: 1,
  vectorArray: 4,
  matrixArray: 16,
  texture: 1,
  textureArray: 1,
  buffer: 1,
};

const WHITE = [1, 1, 1, 1];

/** What the core's own part of every surface shader reads. */
const SURFACE_PROPERTIES: Record<string, PropertyOptions> = {
  _Cutoff: { type: "float", default: 0.5 },
  _PointSize: { type: "float", default: 0 },
};

/** Plain and screen shaders write display values, so nothing is converted on the way in either. */
export function colorFor(kind: ShaderData["kind"], color: Color): readonly number[] {
  return kind === "surface" ? parseColor(color) : parseColor(color, (value) => value);
}

/** Unity's conventional names have its conventional defaults; zero would make the picture black. */
function conventionalDefault(name: string, property: Property): readonly number[] | undefined {
  if (isTextureProperty(property)) return WHITE;
  if (property.type === "vector" && name === "_Color") return WHITE.slice(0, property.components);
  if (property.type === "vector" && name.endsWith(PLACEMENT_SUFFIXES.tilingOffset)) return UNTILED;
  if (property.type === "float" && name === "_Cutoff") return [0.5];
}

function resolve(kind: ShaderData["kind"], name: string, options: PropertyOptions, declared?: Property): Property {
  const { type, default: given, ...rest } = options;
  const what = `property ${quote(name)}`;
  if (!PROPERTY_COMPONENTS[type]) {
    checkArgument(
      false,
      `${what} has the type ${quote(type)}. ${suggest(String(type), Object.keys(PROPERTY_COMPONENTS))}`,
    );
  }
  const agrees = !declared || declared.type === type || (type === "color" && declared.type === "vector");
  checkArgument(agrees, `${what} is a ${type}, but the source declares it as a ${declared?.type}`);
  const property: Property = { components: PROPERTY_COMPONENTS[type], ...declared, required: false, ...rest, type };
  const isArray = type.endsWith("Array") && type !== "textureArray";
  checkArgument(!isArray || declared || property.length, `${what} is an array, so it needs a length`);

  if (given === undefined) {
    const natural = type === "matrix" && property.components === 16 ? identity() : type === "color" ? WHITE : undefined;
    return { ...property, default: property.default ?? natural?.slice(0, property.components) };
  }
  if (isTextureProperty(property)) return { ...property, default: colorFor(kind, given as Color) };
  if (type === "color") return { ...property, default: colorFor(kind, given as Color).slice(0, property.components) };
  const values = typeof given === "number" ? [given] : given as readonly number[];
  if (type === "vector" && !declared && values.length >= 2 && values.length <= 4) property.components = values.length;
  return {
    ...property,
    default: finiteNumbers(`the default of ${what}`, values, isArray ? undefined : property.components),
  };
}

/** Joins what the source declares with what the author lists, and fills in every default. */
export function resolveProperties(
  kind: ShaderData["kind"],
  declared: Record<string, Property>,
  listed: Record<string, PropertyOptions>,
): Record<string, Property> {
  const properties: Record<string, Property> = { ...declared };
  const add = (name: string, options: PropertyOptions): void => {
    properties[name] = resolve(kind, name, options, declared[name]);
  };
  Object.entries(kind === "surface" ? { ...listed, ...SURFACE_PROPERTIES, ...listed } : listed).forEach((entry) =>
    add(...entry)
  );

  for (const [name, property] of Object.entries(properties)) {
    property.default ??= conventionalDefault(name, property);
    if ((BUILT_IN_UNIFORMS as readonly string[]).includes(name)) property.required = false;
    if (!isTextureProperty(property)) continue;
    property.srgb = kind === "surface" && property.srgb !== false;
    if (kind !== "surface") continue;
    const { tilingOffset, rotation, uvSet } = PLACEMENT_SUFFIXES;
    const keyword = `${name}_PLACED`;
    add(name + tilingOffset, { type: "vector", default: UNTILED, ...listed[name + tilingOffset] as object, keyword });
    add(name + rotation, { type: "float", default: 0, keyword });
    add(name + uvSet, { type: "int", default: 0, keyword });
  }
  return properties;
}
