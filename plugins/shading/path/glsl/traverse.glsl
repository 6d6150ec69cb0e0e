// Finds where a ray meets the triangles, in the tree that tree.ts lays out. Nodes and triangles are records of one
// size, and each step tests its record as both: on a CPU, lanes that took different branches would pay for both anyway.
WORD_TABLE uTree;

// A triangle's flags. A ray names those that it ignores.
const uint HIDDEN_BACK = 1u, HIDDEN_FRONT = 2u, CASTS_NO_SHADOW = 4u, SHEER = 8u;

struct Hit {
  // 0 for none, since the root is no triangle.
  uint record;
  float distance;
  vec2 weights;
};

// This invocation's loop iterations, which llvmpipe limits.
int turns = 0;

ivec2 recordCell(uint record) { return ivec2((record & 2047u) * 3u, record >> 11); }

// How far along the ray it crosses one side of each of four boxes, as a float's bits.
ivec4 crossings(uint sides, float step, float start) {
  return floatBitsToInt(vec4(ivec4(uvec4(sides, sides >> 8, sides >> 16, sides >> 24) & 255u)) * step + start);
}

// The children whose boxes the ray crosses, two bits each with the nearest lowest, under a leading 1.
uint crossedChildren(uvec4 a, uvec4 b, uvec4 c, vec3 origin, vec3 inverseDirection, float reach) {
  vec3 step = uintBitsToFloat((uvec3(a.w << 23, a.w << 15, a.w << 7)) & 0x7f800000u) * inverseDirection;
  vec3 start = (uintBitsToFloat(a.xyz) - origin) * inverseDirection;
  bvec3 backwards = lessThan(inverseDirection, vec3(0.0));
  uvec3 first = mix(b.xyz, c.xyz, backwards), last = mix(c.xyz, b.xyz, backwards);
  // Distances from 0 up are in the order of their bits, and llvmpipe compares integers much faster.
  ivec4 enters = max(
    max(crossings(first.x, step.x, start.x), crossings(first.y, step.y, start.y)),
    max(crossings(first.z, step.z, start.z), 0)
  );
  ivec4 leaves = min(
    min(crossings(last.x, step.x, start.x), crossings(last.y, step.y, start.y)),
    min(crossings(last.z, step.z, start.z), floatBitsToInt(reach))
  );
  const int MISSED = 0x7fffffff, ROUNDING = 8;
  ivec4 keys = mix(ivec4(MISSED), enters & ~3 | ivec4(0, 1, 2, 3), lessThanEqual(enters, leaves + ROUNDING));
  keys.yzw = mix(ivec3(MISSED), keys.yzw, lessThan(ivec3(1, 2, 3), ivec3(c.w)));
  keys = ivec4(min(keys.xz, keys.yw), max(keys.xz, keys.yw));
  keys = ivec4(min(keys.xz, keys.yw), max(keys.xz, keys.yw));
  keys.yz = ivec2(min(keys.y, keys.z), max(keys.y, keys.z));
  int list = keys.w != MISSED ? 4 | keys.w & 3 : 1;
  list = keys.z != MISSED ? list << 2 | keys.z & 3 : list;
  list = keys.y != MISSED ? list << 2 | keys.y & 3 : list;
  return uint(keys.x != MISSED ? list << 2 | keys.x & 3 : list);
}

// The nearest hit within reach or, for a shadow, any that stops all light.
Hit trace(vec3 origin, vec3 direction, float reach, uint ignored, bool shadow) {
  Hit hit = Hit(0u, reach, vec2(0.0));
  vec3 inverseDirection = 1.0 / mix(direction, vec3(1e-15), lessThan(abs(direction), vec3(1e-15)));
  uint stack[32], record = 0u, siblings = 0u, waiting = 1u;
  int depth = 0;
  do {
    ivec2 at = recordCell(record);
    uvec4 a = fetch(uTree, at), b = fetch(uTree, at + ivec2(1, 0)), c = fetch(uTree, at + ivec2(2, 0));
    bool isTriangle = int(a.w) < 0;

    vec3 fromCorner = origin - uintBitsToFloat(a.xyz), edge1 = uintBitsToFloat(b.xyz), edge2 = uintBitsToFloat(c.xyz);
    vec3 p = cross(direction, edge2), q = cross(fromCorner, edge1);
    float facing = dot(edge1, p);
    vec3 found = vec3(dot(fromCorner, p), dot(direction, q), dot(edge2, q)) * (1.0 / facing);
    // Triangles overlap a little, so that rounding opens no crack between them.
    bool met = isTriangle && found.x >= -1e-5 && found.y >= -1e-5 && found.x + found.y <= 1.00001 && found.z > 0.0 &&
      found.z < hit.distance && (a.w & ignored & (facing > 0.0 ? ~HIDDEN_BACK : ~HIDDEN_FRONT)) == 0u;
    hit.record = met ? record : hit.record;
    hit.distance = met ? found.z : hit.distance;
    hit.weights = met ? found.xy : hit.weights;

    uint crossed = crossedChildren(a, b, c, origin, inverseDirection, hit.distance);
    bool descends = !isTriangle && crossed > 1u, returns = !descends && waiting == 1u;
    stack[depth & 31] = siblings << 7 | waiting;
    depth += descends && waiting > 1u ? 1 : returns ? -1 : 0;
    uint saved = stack[depth & 31];
    siblings = descends ? b.w : returns ? saved >> 7 : siblings;
    waiting = descends ? crossed : returns ? saved & 127u : waiting;
    record = siblings + (waiting & 3u);
    waiting >>= 2;
    depth = shadow && met && (a.w & SHEER) == 0u ? -1 : depth;
    turns++;
  } while (depth >= 0);
  return hit;
}
