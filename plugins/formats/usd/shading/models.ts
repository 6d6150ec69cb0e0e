// UsdPreviewSurface, and the surface shaders of MaterialX and RealityKit, with the defaults that each defines.
import { luminance, mix, multiply, subtract, type Vector } from "./signals.ts";
import type { InputName, Inputs, Model, Shading } from "./surface.ts";

const WHITE = [1, 1, 1];
const BLACK = [0, 0, 0];
const GREY = [0.18, 0.18, 0.18];
const LIGHT_GREY = [0.8, 0.8, 0.8];
const NANOMETRES_IN_MICROMETRE = 1000;
/** So many nits of emission are drawn as white. */
export const WHITE_NITS = 1000;
const GLTF_ALPHA = { opaque: 0, mask: 1 };

const isZero = (vector: Vector): boolean => vector.every((signal) => signal === 0);

/** The inputs of a layer that is off are not read, so that they give no warnings. */
const layered = (under: Vector, weight: Vector, over: () => Vector): Vector =>
  isZero(weight) ? under : mix(under, over(), weight);

/** A level of 0.5 reflects 4%, as Standard's `_Specular` of 1 does. Only its tint can reflect more. */
export function specularOfLevel(level: Vector): Shading["inputs"] {
  const doubled = multiply(level, [2]);
  return typeof doubled[0] === "number" && doubled[0] <= 1 ? { specular: doubled } : { specularTint: doubled };
}

function film(weight: Vector, nanometres: number, ior: number): Shading["values"] {
  return isZero(weight) ? {} : { _IridescenceThicknessMax: nanometres, _IridescenceIor: Math.max(ior, 1) };
}

function previewSurface(shader: Inputs): Shading {
  const { node } = shader;
  if (node.upstream("displacement")) node.network.warn("goes without its displacement");
  const isSpecular = Boolean(shader.number("useSpecularWorkflow", 0));
  const normal = shader.normal("normal");
  const inputs: Shading["inputs"] = {
    diffuseColor: shader.tinted("diffuseColor", ...GREY),
    emissiveColor: shader.get("emissiveColor", ...BLACK),
    specularColor: shader.get("specularColor", ...BLACK),
    metallic: shader.get("metallic", 0),
    roughness: shader.get("roughness", 0.5),
    clearcoat: shader.get("clearcoat", 0),
    clearcoatRoughness: shader.get("clearcoatRoughness", 0.01),
    opacity: shader.tinted("opacity", 1),
    occlusion: shader.get("occlusion", 1),
    normal,
    clearcoatNormal: normal,
  };
  // MaterialX's form gives the mode as a number.
  const mode = node.numbers("opacityMode")?.[0];
  return {
    inputs,
    fallbacks: Object.fromEntries((Object.keys(inputs) as InputName[]).map((name) => [name, node.numbers(name)])),
    values: node.given("ior") && !isSpecular ? { _Ior: Math.max(1, shader.number("ior", 1.5)) } : {},
    isSpecular,
    opacityThreshold: shader.number("opacityThreshold", 0),
    opacityMode: node.text("opacityMode") ?? (mode === undefined ? undefined : ["transparent", "presence"][mode]),
  };
}

/** The weights of the layers that Standard Surface and OpenPBR share. */
interface Weights {
  metallic: Vector;
  subsurface: Vector;
  transmission: Vector;
  coat: Vector;
}

/** Standard has one colour, which stands for what scatters inside, what passes through and what the coat tints. */
function colorOfLayers(shader: Inputs, base: Vector, weights: Weights, usualSubsurface: number[]): Vector {
  const dielectric = subtract([1], weights.metallic);
  const subsurface = multiply(weights.subsurface, dielectric);
  const transmission = multiply(weights.transmission, dielectric);
  let color = layered(base, subsurface, () => shader.get("subsurface_color", ...usualSubsurface));
  color = layered(color, transmission, () => shader.get("transmission_color", ...WHITE));
  return multiply(color, layered([1], weights.coat, () => shader.get("coat_color", ...WHITE)));
}

const weighted = (weight: Vector, color: () => Vector): Vector => layered([0], weight, color);

function standardSurface(shader: Inputs): Shading {
  const weights = {
    metallic: shader.get("metalness", 0),
    subsurface: shader.get("subsurface", 0),
    transmission: shader.get("transmission", 0),
    coat: shader.get("coat", 0),
  };
  const base = multiply(shader.tinted("base_color", ...LIGHT_GREY), shader.get("base", 1));
  const opacity = shader.tinted("opacity", ...WHITE);
  const isGrey = opacity.every((signal) => signal === opacity[0]);
  const thickness = shader.number("thin_film_thickness", 0);
  const iridescence = [Number(thickness > 0)];
  return {
    inputs: {
      diffuseColor: colorOfLayers(shader, base, weights, WHITE),
      metallic: weights.metallic,
      roughness: shader.get("specular_roughness", 0.2),
      specular: shader.get("specular", 1),
      specularTint: shader.get("specular_color", ...WHITE),
      transmission: weights.transmission,
      clearcoat: weights.coat,
      clearcoatRoughness: shader.get("coat_roughness", 0.1),
      clearcoatNormal: shader.normal("coat_normal"),
      sheenColor: weighted(shader.get("sheen", 0), () => shader.get("sheen_color", ...WHITE)),
      sheenRoughness: shader.get("sheen_roughness", 0.3),
      emissiveColor: weighted(shader.get("emission", 0), () => shader.get("emission_color", ...WHITE)),
      opacity: isGrey ? [opacity[0]] : luminance(opacity),
      normal: shader.normal("normal"),
      iridescence,
    },
    values: {
      _Ior: Math.max(1, shader.number("specular_IOR", 1.5)),
      ...film(iridescence, thickness, shader.number("thin_film_IOR", 1.5)),
    },
    opacityMode: "presence",
  };
}

/** OpenPBR's emission is in nits, but its reference shader and some exporters take 1 as white. Both keep their colour. */
function strengthOfNits([nits]: Vector): Vector {
  return [typeof nits === "number" ? Math.max(Math.min(nits, 1), nits / WHITE_NITS) : nits];
}

function openPbr(shader: Inputs): Shading {
  const weights = {
    metallic: shader.get("base_metalness", 0),
    subsurface: shader.get("subsurface_weight", 0),
    transmission: shader.get("transmission_weight", 0),
    coat: shader.get("coat_weight", 0),
  };
  const base = multiply(shader.tinted("base_color", ...LIGHT_GREY), shader.get("base_weight", 1));
  const iridescence = shader.get("thin_film_weight", 0);
  const thickness = NANOMETRES_IN_MICROMETRE * shader.number("thin_film_thickness", 0.5);
  return {
    inputs: {
      diffuseColor: colorOfLayers(shader, base, weights, LIGHT_GREY),
      metallic: weights.metallic,
      roughness: shader.get("specular_roughness", 0.3),
      specular: shader.get("specular_weight", 1),
      specularTint: shader.get("specular_color", ...WHITE),
      transmission: weights.transmission,
      clearcoat: weights.coat,
      clearcoatRoughness: shader.get("coat_roughness", 0),
      clearcoatNormal: shader.normal("geometry_coat_normal"),
      sheenColor: weighted(shader.get("fuzz_weight", 0), () => shader.get("fuzz_color", ...WHITE)),
      sheenRoughness: shader.get("fuzz_roughness", 0.5),
      emissiveColor: weighted(
        strengthOfNits(shader.get("emission_luminance", 0)),
        () => shader.get("emission_color", ...WHITE),
      ),
      opacity: shader.tinted("geometry_opacity", 1),
      normal: shader.normal("geometry_normal"),
      iridescence,
    },
    values: {
      _Ior: Math.max(1, shader.number("specular_ior", 1.5)),
      ...film(iridescence, thickness, shader.number("thin_film_ior", 1.4)),
    },
    opacityMode: "presence",
  };
}

function gltfPbr(shader: Inputs): Shading {
  const mode = shader.number("alpha_mode", GLTF_ALPHA.opaque);
  const iridescence = shader.get("iridescence", 0);
  return {
    inputs: {
      diffuseColor: shader.tinted("base_color", ...WHITE),
      metallic: shader.get("metallic", 1),
      roughness: shader.get("roughness", 1),
      occlusion: shader.get("occlusion", 1),
      specular: shader.get("specular", 1),
      specularTint: shader.get("specular_color", ...WHITE),
      transmission: shader.get("transmission", 0),
      clearcoat: shader.get("clearcoat", 0),
      clearcoatRoughness: shader.get("clearcoat_roughness", 0),
      clearcoatNormal: shader.normal("clearcoat_normal"),
      sheenColor: shader.get("sheen_color", ...BLACK),
      sheenRoughness: shader.get("sheen_roughness", 0),
      emissiveColor: multiply(shader.get("emissive", ...BLACK), shader.get("emissive_strength", 1)),
      opacity: mode === GLTF_ALPHA.opaque ? [1] : shader.tinted("alpha", 1),
      normal: shader.normal("normal"),
      iridescence,
    },
    values: {
      _Ior: Math.max(1, shader.number("ior", 1.5)),
      _Thickness: Math.max(0, shader.number("thickness", 0)),
      _AttenuationDistance: Math.max(0, shader.number("attenuation_distance", 0)),
      _AttenuationColor: [0, 1, 2].map((i) => shader.node.numbers("attenuation_color")?.[i] ?? 1),
      ...film(iridescence, shader.number("iridescence_thickness", 100), shader.number("iridescence_ior", 1.3)),
    },
    opacityThreshold: mode === GLTF_ALPHA.mask ? shader.number("alpha_cutoff", 0.5) : 0,
    opacityMode: "presence",
  };
}

function disneyPrincipled(shader: Inputs): Shading {
  return {
    inputs: {
      diffuseColor: shader.tinted("baseColor", 0.16, 0.16, 0.16),
      metallic: shader.get("metallic", 0),
      roughness: shader.get("roughness", 0.5),
      ...specularOfLevel(shader.get("specular", 0.5)),
      transmission: shader.get("specTrans", 0),
      clearcoat: shader.get("clearcoat", 0),
      clearcoatRoughness: subtract([1], shader.get("clearcoatGloss", 1)),
      sheenColor: shader.get("sheen", 0),
    },
    values: { _Ior: Math.max(1, shader.number("ior", 1.5)) },
  };
}

/** Where it cannot be followed it is grey, since unlit white would vanish against the usual background. */
const unlitColor = (shader: Inputs, name: string): Vector =>
  shader.tinted(name, ...shader.node.upstream(name) ? GREY : WHITE);

function unlitSurface(shader: Inputs): Shading {
  const diffuseColor = multiply(unlitColor(shader, "emission_color"), shader.get("emission", 1));
  const opacity = multiply(shader.tinted("opacity", 1), subtract([1], shader.get("transmission", 0)));
  return { inputs: { diffuseColor, opacity }, isUnlit: true, opacityMode: "presence" };
}

function realityKitPbr(shader: Inputs): Shading {
  return {
    inputs: {
      diffuseColor: shader.tinted("baseColor", ...GREY),
      emissiveColor: shader.get("emissiveColor", ...BLACK),
      metallic: shader.get("metallic", 0),
      roughness: shader.get("roughness", 0.5),
      occlusion: shader.get("ambientOcclusion", 1),
      ...specularOfLevel(shader.get("specular", 0.5)),
      clearcoat: shader.get("clearcoat", 0),
      clearcoatRoughness: shader.get("clearcoatRoughness", 0.01),
      clearcoatNormal: shader.normal("clearcoatNormal"),
      sheenColor: shader.get("sheenColor", ...BLACK),
      opacity: shader.tinted("opacity", 1),
      normal: shader.normal("normal"),
    },
    opacityThreshold: shader.number("opacityThreshold", 0),
  };
}

function realityKitUnlit(shader: Inputs): Shading {
  return {
    inputs: { diffuseColor: unlitColor(shader, "color"), opacity: shader.tinted("opacity", 1) },
    isUnlit: true,
    opacityThreshold: shader.number("opacityThreshold", 0),
    opacityMode: "presence",
  };
}

/** By the kind of node. */
export const MODELS: ReadonlyMap<string, Model> = new Map([
  ["UsdPreviewSurface", previewSurface],
  ["standard_surface", standardSurface],
  ["open_pbr_surface", openPbr],
  ["gltf_pbr", gltfPbr],
  ["disney_principled", disneyPrincipled],
  ["surface_unlit", unlitSurface],
  ["realitykit_pbr", realityKitPbr],
  ["realitykit_unlit", realityKitUnlit],
]);
