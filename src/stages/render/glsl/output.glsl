// The one function that every surface ends in.
#define HAS_OUTPUT_FUNCTION

uniform float uExposure;
// Keeps a glint from overflowing a half-float target.
uniform float uLightLimit;

#include <srgb>
#include <tonemap>

vec3 toDisplay(vec3 exposedLight) {
  return encodeSrgb(clamp(toneMap(exposedLight), 0.0, 1.0));
}

// Takes linear light with straight alpha, and gives what the current target holds, premultiplied.
vec4 outputColor(vec4 color) {
  vec3 light = clamp(color.rgb * uExposure, 0.0, uLightLimit);
#if defined(OUTPUT_COLOR) && defined(DISPLAY_COLORS)
  // The shader's colours stand for data, and must reach the picture as they are.
  light = encodeSrgb(clamp(color.rgb, 0.0, 1.0));
#elif defined(OUTPUT_COLOR)
  light = toDisplay(light);
#endif
  return vec4(light, 1.0) * clamp(color.a, 0.0, 1.0);
}
