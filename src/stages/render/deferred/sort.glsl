// Sorts each pixel's four samples into groups that look alike, and lists the pixels that have more than one.
#include <deferred/record>

uniform usampler2DMS uRecords;
uniform sampler2DMS uDepths;
// As edges.ts reads them.
layout(std430) buffer Edges { uint edgeCount; uvec2 edges[]; };

// The square of the distance between two normals, and the distance in pixels between two places in a map.
const float MOST_TURN = 0.04, MOST_SHIFT = 1.0;

Record recordAt(ivec2 pixel, int index) {
  Record r = unpackRecord(texelFetch(uRecords, pixel, index));
  // The records are never cleared, which would take longer than reading the depths does.
  if (texelFetch(uDepths, pixel, index).r == 0.0) r.material = 0u;
  return r;
}

bool alike(Record a, Record b) {
  vec3 turn = a.normal - b.normal;
  vec2 shift = abs(a.uv - b.uv);
  // Roughly 2 to the power of the level.
  float pixel = intBitsToFloat(int((min(a.level, b.level) + 127.0) * float(1 << 23)));
  bool near = dot(turn, turn) < MOST_TURN && max(shift.x, shift.y) <= MOST_SHIFT * pixel;
  return a.material == b.material && (near || a.material == 0u);
}

uint kindOf(Record r) {
  ivec2 levels = wholeLevels(r);
  return r.material << 5 | uint(levels.x + 16) << 1 | uint(levels.x - levels.y);
}

void main() {
  ivec2 pixel = ivec2(gl_FragCoord.xy);
  Record a = recordAt(pixel, 0), b = recordAt(pixel, 1), c = recordAt(pixel, 2), d = recordAt(pixel, 3);
  // Each sample's group is known by its first sample.
  uint second = alike(a, b) ? 0u : 1u;
  uint third = alike(a, c) ? 0u : alike(b, c) ? second : 2u;
  uint fourth = alike(a, d) ? 0u : alike(b, d) ? second : alike(c, d) ? third : 3u;
  uint groups = fourth << 4 | third << 2 | second;
  if (groups != 0u) {
    edges[atomicAdd(edgeCount, 1u)] = uvec2(uint(pixel.y << 19 | pixel.x << 6) | groups, kindOf(d) << 20 | kindOf(c) << 10 | kindOf(b));
  }
  // A depth test then gives each material its own pixels.
  gl_FragDepth = float(int(a.material)) / 32.0;
}
