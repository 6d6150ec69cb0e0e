// What every part of the tracer uses. Positions are relative to the middle of the scene, to keep their precision.
const float PI = 3.14159265358979;
const float FAR = 1e30;

uniform vec3 uEye;

vec3 safeNormalize(vec3 v, vec3 otherwise) {
  float square = dot(v, v);
  return square > 1e-36 ? v * inversesqrt(square) : otherwise;
}

#include <standard/brdf>

float mean(vec3 v) { return dot(v, vec3(1.0 / 3.0)); }

// llvmpipe reads an image several times as fast as a sampler, but a GPU may allow only eight images.
#ifdef SOFTWARE
#define FLOAT_TABLE layout(rgba32f) readonly uniform image2D
#define WORD_TABLE layout(rgba32ui) readonly uniform uimage2D
#define BYTE_LAYERS layout(rgba8) readonly uniform image2DArray
#define fetch(table, at) imageLoad(table, at)
#else
#define FLOAT_TABLE uniform sampler2D
#define WORD_TABLE uniform usampler2D
#define BYTE_LAYERS uniform sampler2DArray
#define fetch(table, at) texelFetch(table, at, 0)
#endif

// Where table.ts puts an entry.
ivec2 cell(uint index) { return ivec2(index & 4095u, index >> 12); }

// An orthonormal basis whose Z is the given unit vector.
mat3 frameAbout(vec3 z) {
  vec3 x = normalize(abs(z.y) < 0.9 ? vec3(z.z, 0.0, -z.x) : vec3(0.0, -z.z, z.y));
  return mat3(x, cross(z, x), z);
}

vec2 onCircle(float turn) { return vec2(cos(2.0 * PI * turn), sin(2.0 * PI * turn)); }

uint hash(uint x) {
  x = (x ^ x >> 16) * 0x7feb352du;
  x = (x ^ x >> 15) * 0x846ca68bu;
  return x ^ x >> 16;
}

// Each bit is flipped by a function of those below it, which is Owen scrambling of the bit-reversed number.
uint scramble(uint x, uint seed) {
  x ^= x * 0x3d20adeau;
  x = (x + seed) * (seed >> 16 | 1u);
  x ^= x * 0x05526c56u;
  return x ^ x * 0x53a22864u;
}

// A point of the Sobol sequence in the unit square, shuffled and scrambled by the seed as in Burley 2020, "Practical
// Hash-based Owen Scrambling".
vec2 sobol(uint index, uint seed) {
  seed = hash(seed);
  uint x = bitfieldReverse(scramble(bitfieldReverse(index), seed)), y = x;
  // The second dimension's matrix is Pascal's triangle modulo 2.
  y ^= y >> 1 & 0x55555555u;
  y ^= y >> 2 & 0x33333333u;
  y ^= y >> 4 & 0x0f0f0f0fu;
  y ^= y >> 8 & 0x00ff00ffu;
  y ^= y >> 16;
  uvec2 bits = uvec2(scramble(x, hash(seed + 1u)), scramble(y, hash(seed + 2u)));
  return vec2(ivec2(bitfieldReverse(bits) >> 9)) / 8388608.0 + 0.5 / 8388608.0;
}
