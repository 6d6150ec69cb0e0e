// What standard.glsl needs of a surface shader's surroundings, at a point that a ray has met.
#define PATH_TRACED
#define IS_TRIANGLES

struct Surface {
  Point point;
  vec4 color;
  // On the triangle's front.
  vec3 normal, meshNormal;
};

#include <standard/pbr>

// One program serves all materials, so this is no constant.
bool isSpecularSetup = false;
// What `surface` last handed over.
Pbr shaded;

void shade(inout Surface s, Pbr m) { shaded = m; }

#ifdef PROJECTED
// What <standard/projection> asks of each engine.
mat3 axesOf(Surface s) { return s.point.axes; }
vec3 localPositionOf(Surface s) { return s.point.localPosition; }

Surface withProjectedUv(Surface s, vec2 uv) {
  s.point.uvs.zw = uv;
  return s;
}

vec2 sizeOfMap(Surface s, int map) { return map < 0 ? vec2(0.0) : field(s.point.material, map + 2).zw; }
#define PROJECTED_SIZE(s) (isProjected(s, uv_MainTex(s)) ? sizeOfMap(s, uv_MainTex(s)) : sizeOfMap(s, uv_BumpMap(s)))
bool isProjected(Surface s, int map) { return map >= 0 && field(s.point.material, map + 1).z > 3.0; }
#define BUMPS_ARE_PROJECTED(s) isProjected(s, uv_BumpMap(s))
#define BUMP_UV(s) placedUv(s.point, max(uv_BumpMap(s), 0), s.point.uvs)
#endif

// A map's `uv` function gives its place in the row here, since there are no slopes across the screen to go by.
mat3 tangentFrame(Surface s, int map) { return tangentFrame(s.point, map); }

vec3 mappedNormal(mat3 frame, vec4 texel, float strength) {
  return safeNormalize(frame * ((2.0 * texel.xyz - 1.0) * vec3(strength, strength, 1.0)), frame[2]);
}
