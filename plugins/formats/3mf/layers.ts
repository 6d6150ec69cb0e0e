// The shader of a surface with several layers. Each has its own coordinates, so they cannot be merged beforehand.
import { type PropertyOptions, Shader, type ShaderData } from "../../../plugin.ts";
import type { Look } from "./properties.ts";

/** The first has the usual name, so that presets find it. */
export const textureProperty = (place: number): string => place === 0 ? "_MainTex" : `_Layer${place}Tex`;

const HELPERS = `
#include <standard>

vec4 mixLayer(vec4 under, vec4 over) {
  return vec4(mix(under.rgb, over.rgb, over.a), mix(under.a, 1.0, over.a));
}

// Outside 0 to 1, along each axis that does not tile, a texture is clear.
vec4 within(vec4 color, vec2 uv, vec2 bounded) {
  return vec4(color.rgb, dot(bounded, abs(uv - clamp(uv, 0.0, 1.0))) > 0.0 ? 0.0 : color.a);
}
`;

export function layersShader({ base, layers, finish }: Look): ShaderData {
  const properties: Record<string, PropertyOptions> = {
    _Color: { type: "color", default: [1, 1, 1, 1] },
    _Metallic: { type: "float", default: 0 },
    _Smoothness: { type: "float", default: 0.5 },
  };
  let textures = 0;
  const steps = layers.map(({ texture, multiplies }, place) => {
    let layer = "s.color";
    if (texture) {
      const name = textureProperty(textures++);
      const { tilestyleu, tilestylev } = texture.attributes;
      properties[name] = { type: "texture" };
      layer = `within(sample${name}(s), uv${name}(s), vec2(${tilestyleu === "none"}, ${tilestylev === "none"}))`;
    }
    // The lowest layer is opaque unless it lies on a base material.
    if (place === 0) return `vec4 paint = ${base ? layer : `vec4(${layer}.rgb, 1.0)`};`;
    return multiplies ? `paint *= ${layer};` : `paint = mixLayer(paint, ${layer});`;
  });
  const surface = `${HELPERS}
void surface(inout Surface s) {
  ${steps.join("\n  ")}
  s.color = mixLayer(_Color, paint);
  Pbr m = defaultPbr(s);
  m.metallic = _Metallic${base && finish ? " * (1.0 - paint.a)" : ""};
  m.roughness = 1.0 - _Smoothness;
  shade(s, m);
}`;
  return new Shader({ name: "3MF layers", surface, properties }).data;
}
