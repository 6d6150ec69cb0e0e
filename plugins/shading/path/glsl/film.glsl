// Reads what paths.glsl has summed.
uniform sampler2D uSums;
uniform sampler2D uHalves;
uniform sampler2D uCounts;
uniform sampler2D uAlbedos;

ivec2 onFilm(ivec2 pixel) { return clamp(pixel, ivec2(0), textureSize(uSums, 0) - 1); }
float countAt(ivec2 pixel) { return max(texelFetch(uCounts, pixel, 0).x, 1.0); }
vec4 meanAt(ivec2 pixel) { return texelFetch(uSums, pixel, 0) / countAt(pixel); }

// The share of a pixel's samples that came to a rough surface, and did not end in mirrors and clear glass.
float roughShareAt(ivec2 pixel) { return texelFetch(uAlbedos, pixel, 0).a / countAt(pixel); }

// Half the difference between the means of its two halves, which is about as large as the error of its own.
vec4 errorAt(ivec2 pixel) {
  int count = int(countAt(pixel)), late = max(count - 16, 0), early = min(count, 8);
  float first = float((early + 1) / 2 + clamp(count - 8, 0, 4) + late / 16 * 8 + min(late % 16, 8));
  vec4 one = texelFetch(uHalves, pixel, 0), other = texelFetch(uSums, pixel, 0) - one;
  return 0.5 * (one / first - other / max(float(count) - first, 1.0));
}

#ifdef GROUND
#include <ground/fade>
uniform sampler2D uCaught;
uniform float uOpacity;
uniform float uFrameFade;
uniform vec2 uPictureSize;
uniform vec4 uTile;

// The alpha of the ground's shadow, and its error.
vec2 shadowAt(ivec2 pixel) {
  vec4 caught = texelFetch(uCaught, pixel, 0);
  float fade = frameFade(uTile.xy + vec2(pixel) + 0.5, uPictureSize, uFrameFade);
  return uOpacity * fade * caught.yz / max(caught.x, 1e-30);
}
#else
vec2 shadowAt(ivec2 pixel) { return vec2(0.0); }
#endif

// The traced light over the ground's shadow, and the error of that.
vec4 pictureAt(ivec2 pixel) {
  vec4 light = meanAt(pixel);
  return vec4(light.rgb, light.a + (1.0 - light.a) * shadowAt(pixel).x);
}

vec4 pictureErrorAt(ivec2 pixel) {
  vec4 error = errorAt(pixel);
  return vec4(error.rgb, length(vec2(error.a, (1.0 - meanAt(pixel).a) * shadowAt(pixel).y)));
}

// Roughly what a screen shows of light.
vec3 shown(vec3 light) { return sqrt(max(light, 0.0) / (1.0 + 0.5 * max(light, 0.0)) + 0.002); }
