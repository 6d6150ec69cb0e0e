// Reads what paths.glsl has summed.
uniform sampler2D uSums;
uniform sampler2D uHalves;
uniform sampler2D uCounts;

ivec2 onFilm(ivec2 pixel) { return clamp(pixel, ivec2(0), textureSize(uSums, 0) - 1); }
float countAt(ivec2 pixel) { return max(texelFetch(uCounts, pixel, 0).x, 1.0); }
vec4 meanAt(ivec2 pixel) { return texelFetch(uSums, pixel, 0) / countAt(pixel); }

// Half the difference between the means of its two halves, which is about as large as the error of its own.
vec4 errorAt(ivec2 pixel) {
  int count = int(countAt(pixel)), late = max(count - 16, 0), early = min(count, 8);
  float first = float((early + 1) / 2 + clamp(count - 8, 0, 4) + late / 16 * 8 + min(late % 16, 8));
  vec4 one = texelFetch(uHalves, pixel, 0), other = texelFetch(uSums, pixel, 0) - one;
  return 0.5 * (one / first - other / max(float(count) - first, 1.0));
}

// Roughly what a screen shows of light.
vec3 shown(vec3 light) { return sqrt(max(light, 0.0) / (1.0 + 0.5 * max(light, 0.0)) + 0.002); }
