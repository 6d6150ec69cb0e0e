// Blends each bin's splats from front to back, until nothing more shows. An invocation has a quarter of a bin, 4 by 4
// pixels, since llvmpipe takes longer to fetch a splat than to work out a pixel of it. Each matrix has a value for
// each of those pixels, and a column for each row of them.
#include "records.glsl"
layout(local_size_x = 32) in;

uniform sampler2D uPlaces;
uniform sampler2D uShapes;
uniform sampler2D uColors;
// The first bin, and how many there are across and up.
uniform ivec4 uBins;
// Where each bin's records start.
layout(std430) readonly buffer Starts { uint starts[]; };
layout(std430) readonly buffer Records { uint records[]; };

// Premultiplied colour; and the record that took the opacity past a half, or else the last that added to it.
layout(rgba32f) uniform image2D uLayer;
layout(r32ui) uniform uimage2D uSurfaces;
#ifdef LIMITED
uniform sampler2D uLimits;
#endif
#ifdef BEHIND
uniform sampler2D uFrontLayer;
#endif

const float MOST_ALPHA = 0.99, SPENT = 1.0 / 512.0;

// Loops are written out, since llvmpipe would index the matrices in memory, and count each turn against its limit.
#define EACH_ROW(DO) DO(0) DO(1) DO(2) DO(3)
#define EACH_PIXEL(DO) \
  DO(0, 0) DO(0, 1) DO(0, 2) DO(0, 3) DO(1, 0) DO(1, 1) DO(1, 2) DO(1, 3) \
  DO(2, 0) DO(2, 1) DO(2, 2) DO(2, 3) DO(3, 0) DO(3, 1) DO(3, 2) DO(3, 3)

ivec2 corner;
mat4 red, green, blue, passing, halfway, from, to;
uvec4 surfaces[4];

void begin(int y, int x) {
  ivec2 pixel = corner + ivec2(x, y);
  vec4 color = vec4(0.0);
  surfaces[y][x] = NO_RECORD;
#ifdef RESUMED
  color = imageLoad(uLayer, pixel);
  surfaces[y][x] = imageLoad(uSurfaces, pixel).r;
#endif
  red[y][x] = color.r, green[y][x] = color.g, blue[y][x] = color.b, passing[y][x] = 1.0 - color.a;
  halfway[y][x] = 0.5, from[y][x] = -1e30, to[y][x] = 1e30;
#ifdef LIMITED
  pixel = min(pixel, textureSize(uLimits, 0) - 1);
  vec2 limits = texelFetch(uLimits, pixel, 0).xy;
  to[y][x] = limits.x;
#endif
#ifdef BEHIND
  from[y][x] = limits.x, to[y][x] = limits.y > limits.x ? limits.y : -1e30;
  halfway[y][x] = min(0.5 / max(1.0 - texelFetch(uFrontLayer, pixel, 0).a, SPENT), 0.999);
#endif
}

void finish(int y, int x) {
  imageStore(uLayer, corner + ivec2(x, y), vec4(red[y][x], green[y][x], blue[y][x], 1.0 - passing[y][x]));
  imageStore(uSurfaces, corner + ivec2(x, y), uvec4(surfaces[y][x]));
}

void blendRow(int y, uint record, vec4 place, vec3 shape, vec3 color) {
  vec2 offset = vec2(corner) + 0.5 - place.xy;
  vec4 across = dot(shape.xy, offset) + shape.x * vec4(0.0, 1.0, 2.0, 3.0) + shape.y * float(y);
  float up = shape.z * (offset.y + float(y));
  vec4 strength = place.w - up * up - across * across;
#ifdef LIMITED
  strength = mix(strength, vec4(-99.0), greaterThanEqual(vec4(place.z), to[y]));
#endif
#ifdef BEHIND
  strength = mix(strength, vec4(-99.0), lessThan(vec4(place.z), from[y]));
#endif
  bvec4 touched = greaterThanEqual(strength, vec4(FAINTEST));
  vec4 share = passing[y] * mix(vec4(0.0), min(exp2(strength), MOST_ALPHA), touched);
  surfaces[y] = mix(surfaces[y], uvec4(record), bvec4(uvec4(touched) & uvec4(greaterThan(passing[y], halfway[y]))));
  red[y] += share * color.r, green[y] += share * color.g, blue[y] += share * color.b;
  passing[y] -= share;
}

float greatest(mat4 values) {
  vec4 most = max(max(values[0], values[1]), max(values[2], values[3]));
  return max(max(most.x, most.y), max(most.z, most.w));
}

void main() {
  ivec2 id = ivec2(gl_GlobalInvocationID.xy), bin = ivec2(id.x >> 2, id.y);
  if (bin.x >= uBins.z) return;
  corner = 8 * (uBins.xy + bin) + 4 * ivec2(id.x & 1, id.x >> 1 & 1);
  uint next = starts[bin.y * uBins.z + bin.x], end = starts[bin.y * uBins.z + bin.x + 1];
#ifdef RESUMED
  if (next == end) return;
#endif
#define BEGIN(y, x) begin(y, x);
  EACH_PIXEL(BEGIN)
  if (greatest(to) == -1e30) end = next;

  for (; next < end && greatest(passing) > SPENT; next++) {
    uint record = records[next];
    ivec2 at = texelOfRecord(record);
    vec4 place = texelFetch(uPlaces, at, 0);
    vec3 shape = texelFetch(uShapes, at, 0).xyz, color = texelFetch(uColors, at, 0).rgb;
#define BLEND(y) blendRow(y, record, place, shape, color);
    EACH_ROW(BLEND)
  }
#define FINISH(y, x) finish(y, x);
  EACH_PIXEL(FINISH)
}
