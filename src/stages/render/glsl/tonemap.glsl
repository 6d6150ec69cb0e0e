// Turns a frame drawn in linear light into display colour, over a background that is not tone-mapped.
#include <output>

uniform sampler2D uSource;
uniform vec4 uBackground;
uniform sampler2D uBackdrop;
// Where a material keeps its colours from exposure and tone mapping.
uniform sampler2D uKept;
out vec4 outColor;

void main() {
  ivec2 pixel = ivec2(gl_FragCoord.xy);
  vec4 light = texelFetch(uSource, pixel, 0), behind = uBackground;
  float alpha = clamp(light.a, 0.0, 1.0);
  vec3 straight = alpha > 0.0 ? max(light.rgb, 0.0) / alpha : vec3(0.0), color = toDisplay(straight);
#ifdef KEPT_COLORS
  color = mix(color, encodeSrgb(min(straight / max(uExposure, 1e-30), 1.0)), texelFetch(uKept, pixel, 0).r);
#endif
#ifdef BACKDROP
  behind = texelFetch(uBackdrop, pixel, 0);
#endif
  outColor = vec4(color, 1.0) * alpha + (1.0 - alpha) * behind;
}
