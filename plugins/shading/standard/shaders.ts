/**
 * The built-in shaders, for plugins. A new property of Standard is a line here and its use in standard.glsl: the
 * rasteriser, the path tracer, presets and `set` all take it from these two.
 *
 * @module
 */
import { type PropertyOptions, Shader } from "../../../plugin.ts";
import standard from "./standard.glsl" with { type: "text" };
import unlit from "./unlit.glsl" with { type: "text" };

const float = (value: number, keyword?: string): PropertyOptions => ({ type: "float", default: value, keyword });
const color = (red: number, keyword?: string): PropertyOptions => ({
  type: "color",
  default: [red, red, red],
  keyword,
});
const COLOR_MAP: PropertyOptions = { type: "texture" };
const DATA_MAP: PropertyOptions = { type: "texture", srgb: false };
const NORMAL_MAP: PropertyOptions = { ...DATA_MAP, default: [0.5, 0.5, 1] };

/** The set of coordinates, as in `_MainTex_UV`, of a map that is projected. Its material needs the keyword `PROJECTED`. */
export const PROJECTED_UV = 4;

const BASE_COLOR = { _Color: color(1), _MainTex: COLOR_MAP, _MainTexArray: { type: "textureArray" } } as const;

/** Shows a colour and a texture whatever the light. */
export const Unlit: Shader = new Shader({
  name: "Unlit",
  surface: unlit,
  keywords: ["PROJECTED", "DISPLAY_COLORS"],
  deferrable: { except: ["_MainTexArray_SET", "PROJECTED"], tangents: [] },
  properties: BASE_COLOR,
});

/** glTF's physically based material, under Unity's names. A material pays only for the layers that it switches on. */
export const Standard: Shader = new Shader({
  name: "Standard",
  surface: standard,
  keywords: ["SPECULAR_SETUP", "PROJECTED", "FITTED", "DISPLAY_COLORS"],
  deferrable: {
    except: ["_MainTexArray_SET", "PROJECTED", "FITTED", "TRANSMISSION", "DIFFUSE_TRANSMISSION"],
    tangents: ["_BumpMap_SET", "_ClearcoatBumpMap_SET", "ANISOTROPY"],
  },
  properties: {
    ...BASE_COLOR,
    _Metallic: float(0),
    _Smoothness: float(0.5),
    _MetallicGlossMap: DATA_MAP,
    _MetallicMap: DATA_MAP,
    _RoughnessMap: DATA_MAP,
    _GlossMap: { ...DATA_MAP, default: [0, 0, 0] },
    _OpacityMap: DATA_MAP,
    _BumpMap: NORMAL_MAP,
    _BumpFlip: float(0, "BUMP_FLIP"),
    _BumpScale: float(1),
    _OcclusionMap: DATA_MAP,
    _OcclusionStrength: float(1),
    _EmissionColor: color(0),
    _EmissionMap: COLOR_MAP,
    _EmissionStrength: float(1),

    _Ior: float(1.5),
    _Specular: float(1),
    _SpecularMap: DATA_MAP,
    _SpecularTint: color(1),
    _SpecularTintMap: COLOR_MAP,
    _SpecColor: color(1),
    _SpecGlossMap: COLOR_MAP,

    _Clearcoat: float(0, "CLEARCOAT"),
    _ClearcoatMap: DATA_MAP,
    _ClearcoatRoughness: float(0),
    _ClearcoatRoughnessMap: DATA_MAP,
    _ClearcoatBumpMap: NORMAL_MAP,
    _ClearcoatBumpScale: float(1),

    _SheenColor: color(0, "SHEEN"),
    _SheenColorMap: COLOR_MAP,
    _SheenRoughness: float(0),
    _SheenRoughnessMap: DATA_MAP,

    _Anisotropy: float(0, "ANISOTROPY"),
    _AnisotropyRotation: float(0),
    _AnisotropyMap: { ...DATA_MAP, default: [1, 0.5, 1] },

    _Iridescence: float(0, "IRIDESCENCE"),
    _IridescenceMap: DATA_MAP,
    _IridescenceIor: float(1.3),
    _IridescenceThicknessMin: float(100),
    _IridescenceThicknessMax: float(400),
    _IridescenceThicknessMap: DATA_MAP,

    _Transmission: float(0, "TRANSMISSION"),
    _TransmissionMap: DATA_MAP,
    _Thickness: float(0),
    _ThicknessMap: DATA_MAP,
    _AttenuationColor: color(1),
    _AttenuationDistance: float(0),
    _Dispersion: float(0, "DISPERSION"),

    _DiffuseTransmission: float(0, "DIFFUSE_TRANSMISSION"),
    _DiffuseTransmissionMap: DATA_MAP,
    _DiffuseTransmissionColor: color(1),
    _DiffuseTransmissionColorMap: COLOR_MAP,
  },
});
