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
bool isSpecularSetup;
// What `surface` last handed over.
Pbr shaded;

void shade(inout Surface s, Pbr m) { shaded = m; }

// A map's `uv` function gives its place in the row here, since there are no slopes across the screen to go by.
mat3 tangentFrame(Surface s, int map) { return tangentFrame(s.point, map); }

vec3 mappedNormal(mat3 frame, vec4 texel, float strength) {
  return safeNormalize(frame * ((2.0 * texel.xyz - 1.0) * vec3(strength, strength, 1.0)), frame[2]);
}
