// The environment as a background.
#include <environment>
#include <output>

uniform sampler2D uPanorama;
in vec3 vDirection;
out vec4 outColor;

const float PI = 3.14159265358979;

// The level comes from an angle, since u jumps at the seam.
vec3 panorama(vec3 d, float spanned) {
  if (d.xz == vec2(0.0)) d.x = 1e-9; // A pole has no angle about the axis.
  vec2 uv = vec2(atan(d.z, d.x) / (2.0 * PI) + 0.5, atan(length(d.xz), d.y) / PI);
  return textureLod(uPanorama, uv, log2(spanned * float(textureSize(uPanorama, 0).y) / PI)).rgb;
}

// A bell of taps on a spiral, as a lens out of focus would give.
vec3 defocused(vec3 d, float radius, float pixel) {
  const int TAPS = 24;
  vec3 across = normalize(cross(abs(d.y) < 0.999 ? vec3(0.0, 1.0, 0.0) : vec3(1.0, 0.0, 0.0), d)), up = cross(d, across);
  vec4 sum = vec4(0.0);
  for (int tap = 0; tap < TAPS; tap++) {
    float share = (float(tap) + 0.5) / float(TAPS), angle = 2.39996323 * float(tap);
    vec3 aside = radius * sqrt(share) * (cos(angle) * across + sin(angle) * up);
    sum += (1.0 - share) * vec4(panorama(d + aside, max(pixel, 0.4 * radius)), 1.0);
  }
  return sum.rgb / sum.a;
}

void main() {
  vec3 direction = normalize(vDirection);
#ifdef GROUNDED_SKY
  direction = groundedDirection(vec3(0.0), direction);
#endif
  vec3 d = toEnvironment(direction);
  float pixel = length(dFdy(direction)), blur = uEnvironmentSettings.w;
#ifdef BLURRED_SKY
  // A little blur comes from the panorama. From about the width of the first filtered map on, those take over.
  vec3 near = uEnvironmentSettings.z * defocused(d, 0.4 * min(blur, 0.4), pixel);
  vec3 light = mix(near, environmentGlossy(direction, max(blur, 0.25)), smoothstep(0.2, 0.4, blur));
#else
  vec3 light = uEnvironmentSettings.z * panorama(d, pixel);
#endif
  outColor = outputColor(vec4(light, 1.0));
}
