// One step of a camera: its lens blurs, its sensor adds noise, and its encoder drops the finer waves of each block.
#include <sensor/random>

uniform sampler2D uSource;
uniform float uNoise, uBlur, uCompression;
uniform vec3 uGains;
// Where the first texel lies in the picture, from its top left, and which way the rows go.
uniform ivec2 uCorner;
uniform int uDown;
out vec4 result;

const float GAMMA = 2.2;
// JPEG's luma and chroma.
const mat3 TO_LUMA = mat3(0.299, -0.168736, 0.5, 0.587, -0.331264, -0.418688, 0.114, 0.5, -0.081312);
const mat3 FROM_LUMA = mat3(1.0, 1.0, 1.0, 0.0, -0.344136, 1.772, 1.402, -0.714136, 0.0);

vec4 sourceAt(ivec2 texel) { return texelFetch(uSource, clamp(texel, ivec2(0), textureSize(uSource, 0) - 1), 0); }

// In linear light, premultiplied.
vec4 lightAt(ivec2 texel) {
  vec4 value = sourceAt(texel);
#ifdef BLUR_ACROSS
  value.rgb = pow(max(value.rgb, 0.0), vec3(GAMMA)) * value.a;
#endif
  return value;
}

vec4 blurred(ivec2 texel, ivec2 way) {
  vec4 sum = lightAt(texel);
  float total = 1.0;
  for (int step = 1; step <= int(ceil(2.5 * uBlur)); step++) {
    float weight = exp(-0.5 * float(step * step) / (uBlur * uBlur));
    sum += weight * (lightAt(texel + step * way) + lightAt(texel - step * way));
    total += 2.0 * weight;
  }
  return sum / total;
}

// A block that the picture's edge cuts is shorter, and has as many waves as pixels.
int lengthOfBlock(ivec2 texel, int axis) { return min(8, textureSize(uSource, 0)[axis] - (texel[axis] & ~7)); }

// The cosine transform along one axis of a block, or its inverse.
vec3 transformed(ivec2 texel, int axis, bool isInverse) {
  int own = texel[axis] & 7, count = lengthOfBlock(texel, axis);
  vec3 sum = vec3(0.0);
  for (int other = 0; other < count; other++) {
    ivec2 place = texel;
    place[axis] += other - own;
    float wave = float(isInverse ? other : own), pixel = float(isInverse ? own : other);
    float weight = sqrt((wave == 0.0 ? 1.0 : 2.0) / float(count));
    sum += sourceAt(place).rgb * weight * cos(radians(180.0) * (pixel + 0.5) * wave / float(count));
  }
  return sum;
}

void main() {
  ivec2 texel = ivec2(gl_FragCoord.xy);
  result.a = sourceAt(texel).a;
#if defined(BLUR_ACROSS)
  result = blurred(texel, ivec2(1, 0));
#elif defined(EXPOSE)
  result = blurred(texel, ivec2(0, 1));
  vec3 light = uGains * result.rgb / max(result.a, 1e-6);
  ivec2 pixel = uCorner + ivec2(texel.x, uDown * texel.y);
  // Neighbouring colours of a mosaic share much of their noise.
  vec3 grain = 0.8 * normalAt(pixel, 0) + 0.6 * vec3(normalAt(pixel, 2), normalAt(pixel, 4), normalAt(pixel, 6));
  light += uNoise * sqrt(light + 0.01) * grain;
  result.rgb = pow(clamp(light, 0.0, 1.0), vec3(1.0 / GAMMA));
#elif defined(TO_WAVES)
  result.rgb = TO_LUMA * transformed(texel, 0, false);
#elif defined(QUANTISE)
  // Steps grow with a wave's fineness, and faster for chroma, as in JPEG's usual tables.
  float fineness = length(vec2(texel & 7));
  vec3 steps = uCompression / 255.0 * min(vec3(11.0, 17.0, 17.0) + vec3(1.5, 6.0, 6.0) * fineness * fineness, 100.0);
  result.rgb = steps * round(transformed(texel, 1, false) / steps);
#elif defined(FROM_WAVES)
  result.rgb = transformed(texel, 1, true);
#else
  result.rgb = clamp(FROM_LUMA * transformed(texel, 0, true), 0.0, 1.0);
#endif
}
