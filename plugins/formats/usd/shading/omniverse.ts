// Omniverse's OmniPBR and OmniGlass, by their inputs. No MDL is read or run.
import { quote } from "../../../../plugin.ts";
import { specularOfLevel, WHITE_NITS } from "./models.ts";
import type { Node } from "./network.ts";
import { add, apply, decodeNormal, dot, luminance, mix, multiply, rotate, type Vector } from "./signals.ts";
import type { Inputs, Model, Shading } from "./surface.ts";
import { numberedCoordinates, sample } from "./textures.ts";

const WHITE = [1, 1, 1];
/** How a colour becomes an opacity, in the order of MDL's `mono_mode`. */
const MONO_MODES: ((color: Vector) => Vector)[] = [
  (color) => [color[3]],
  (color) => dot(color.slice(0, 3), [1 / 3]),
  luminance,
  ([red, green, blue]) => apply("max", [red], [green], [blue]),
];

/** The red, green, blue and alpha of the picture that an input names. All of a shader's pictures are placed alike. */
function mapOf({ node }: Inputs, name: string): Vector | undefined {
  const given = node.file(name);
  if (!given) return undefined;
  if (node.number("project_uvw", 0)) node.network.warn("places its pictures by the mesh's coordinates, not projected");
  const turned = rotate(numberedCoordinates(node.number("uv_space_index", 0)), [-node.number("texture_rotate", 0)]);
  const scaled = multiply(turned, node.numbers("texture_scale") ?? [1]);
  return sample(node, { ...given, wraps: ["", ""] }, add(scaled, node.numbers("texture_translate") ?? [0]));
}

const colorMapOf = (shader: Inputs, name: string): Vector | undefined => mapOf(shader, name)?.slice(0, 3);

const greyMapOf = (shader: Inputs, name: string): Vector | undefined => mapOf(shader, name)?.slice(0, 1);

const influenced = (constant: Vector, map: Vector | undefined, influence: Vector): Vector =>
  map ? mix(constant, map, influence) : constant;

/** By default green points down, as in DirectX. */
function normalOf(shader: Inputs, name: string, strength: string): Vector | undefined {
  const map = mapOf(shader, name);
  const signs = [shader.number("flip_tangent_u", 0) ? -1 : 1, shader.number("flip_tangent_v", 1) ? -1 : 1];
  return map && decodeNormal(map, multiply(signs, shader.get(strength, 1)));
}

function opacityOf(shader: Inputs, constant: string, map: Vector | undefined, mode: string): Vector {
  if (!map) return shader.get(constant, 1);
  return (MONO_MODES[shader.number(mode, 1)] ?? MONO_MODES[1])(map);
}

function albedoOf(shader: Inputs): Vector {
  const map = colorMapOf(shader, "diffuse_texture");
  if (!map) return shader.tinted("diffuse_color_constant", 0.2, 0.2, 0.2);
  const adjusted = add(multiply(map, shader.get("albedo_brightness", 1)), shader.get("albedo_add", 0));
  return mix(adjusted, luminance(adjusted), shader.get("albedo_desaturation", 0));
}

function emissionOf(shader: Inputs): Vector {
  if (!shader.number("enable_emission", 0)) return [0];
  const color = colorMapOf(shader, "emissive_color_texture") ?? shader.get("emissive_color", 1, 0.1, 0.1);
  const masked = multiply(color, colorMapOf(shader, "emissive_mask_texture") ?? [1]);
  return multiply(masked, [shader.number("emissive_intensity", 40) / WHITE_NITS]);
}

function omniPbr(shader: Inputs): Shading {
  const { node } = shader;
  const packed = shader.number("enable_ORM_texture", 0) ? mapOf(shader, "ORM_texture") : undefined;
  const occlusion = packed?.slice(0, 1) ?? greyMapOf(shader, "ao_texture");
  const roughness = packed?.slice(1, 2) ?? greyMapOf(shader, "reflectionroughness_texture");
  const metallic = packed?.slice(2, 3) ?? greyMapOf(shader, "metallic_texture");
  // The older OmniPBR_Opacity has no switch for it.
  const hasOpacity = shader.number("enable_opacity", Number(node.id.endsWith("_Opacity")));
  const mask = shader.number("enable_opacity_texture", 0) ? mapOf(shader, "opacity_texture") : undefined;
  const hasCoat = shader.number("enable_clearcoat", 0);
  if (node.file("detail_normalmap_texture")) node.network.warn("goes without its detail_normalmap_texture");
  return {
    inputs: {
      diffuseColor: multiply(albedoOf(shader), shader.get("diffuse_tint", ...WHITE)),
      roughness: influenced(
        shader.get("reflection_roughness_constant", 0.5),
        roughness,
        shader.get("reflection_roughness_texture_influence", 0),
      ),
      metallic: influenced(shader.get("metallic_constant", 0), metallic, shader.get("metallic_texture_influence", 0)),
      occlusion: influenced([1], occlusion, shader.get("ao_to_diffuse", 0)),
      ...specularOfLevel(shader.get("specular_level", 0.5)),
      emissiveColor: emissionOf(shader),
      opacity: hasOpacity ? opacityOf(shader, "opacity_constant", mask, "opacity_mode") : [1],
      normal: normalOf(shader, "normalmap_texture", "bump_factor"),
      clearcoat: hasCoat ? shader.get("clearcoat_weight", 1) : [0],
      clearcoatRoughness: shader.get("clearcoat_reflection_roughness", 0),
      clearcoatNormal: normalOf(shader, "clearcoat_normalmap_texture", "clearcoat_bump_factor"),
    },
    fallbacks: { diffuseColor: node.numbers("diffuse_color_constant") },
    opacityThreshold: shader.number("opacity_threshold", 0),
    opacityMode: "presence",
  };
}

function omniGlass(shader: Inputs): Shading {
  const mask = mapOf(shader, "cutout_opacity_texture");
  const hasOpacity = shader.number("enable_opacity", Number(shader.node.id.endsWith("_Opacity")));
  return {
    inputs: {
      diffuseColor: colorMapOf(shader, "glass_color_texture") ?? shader.tinted("glass_color", ...WHITE),
      transmission: [1],
      roughness: influenced(
        shader.get("frosting_roughness", 0),
        greyMapOf(shader, "roughness_texture"),
        shader.get("roughness_texture_influence", 1),
      ),
      specularTint: colorMapOf(shader, "reflection_color_texture") ?? shader.get("reflection_color", ...WHITE),
      opacity: hasOpacity ? opacityOf(shader, "cutout_opacity", mask, "cutout_opacity_mono_source") : [1],
      normal: normalOf(shader, "normal_map_texture", "normal_map_strength"),
    },
    fallbacks: { diffuseColor: shader.node.numbers("glass_color") ?? WHITE },
    values: { _Ior: Math.max(1, shader.number("glass_ior", 1.491)) },
    opacityThreshold: shader.number("opacity_threshold", 0),
    opacityMode: "presence",
  };
}

/** Many an MDL material is one of the two with other defaults, which shows in the names of its inputs. */
const FAMILIES = [
  { model: omniPbr, id: /^OmniPBR(_|$)/, signs: ["diffuse_color_constant", "diffuse_texture"] },
  { model: omniGlass, id: /^OmniGlass(_|$)/, signs: ["glass_color", "glass_ior"] },
];

export function omniverseModelOf(node: Node): Model | undefined {
  const own = FAMILIES.find(({ id }) => id.test(node.id));
  if (own) return own.model;
  const module = node.prim.text("info:mdl:sourceAsset");
  const like = FAMILIES.find(({ signs }) => signs.some((name) => node.numbers(name) || node.file(name)));
  if (!module || !like) return undefined;
  node.network.warn(`goes without whatever ${quote(module)} sets, since MDL is not read`);
  return like.model;
}
