// A picture that covers the frame and is never stretched, or a gradient.
#include <output>

uniform sampler2D uPicture;
uniform int uRadial;
// Where a gradient starts, and the way to its end or its two radii. In pixels, from the top left corner.
uniform vec2 uOrigin;
uniform vec2 uReach;
uniform vec4 uColors[8];
uniform float uPlaces[8];
uniform int uStops;
// The picture's size, which is not that of every target that this is drawn into.
uniform vec2 uFrameShape;
in vec2 vUv;
out vec4 outColor;

// In sRGB, with straight alpha.
vec4 shownAt(vec2 frame) {
#ifdef PICTURE
  vec2 span = frame / vec2(textureSize(uPicture, 0));
  return texture(uPicture, 0.5 + (vUv - 0.5) * span / max(span.x, span.y));
#else
  vec2 away = vec2(vUv.x, 1.0 - vUv.y) * frame - uOrigin;
  float place = uRadial == 1 ? length(away / uReach) : dot(away, uReach) / dot(uReach, uReach);
  vec4 color = uColors[0];
  for (int stop = 1; stop < uStops; stop++) {
    color = mix(color, uColors[stop], clamp((place - uPlaces[stop - 1]) / max(uPlaces[stop] - uPlaces[stop - 1], 1e-6), 0.0, 1.0));
  }
  return vec4(color.rgb / max(color.a, 1e-6), color.a);
#endif
}

void main() {
  vec4 shown = shownAt(uFrameShape);
  vec3 light = mix(shown.rgb / 12.92, pow((shown.rgb + 0.055) / 1.055, vec3(2.4)), step(0.04045, shown.rgb));
  outColor = outputColor(vec4(light, shown.a));
}
