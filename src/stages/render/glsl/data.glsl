// What the outputs of the data pass are worked out from. Directions are unit vectors in world space.
struct SurfacePoint {
  // Along the camera's axis.
  float depth;
  uint id;
  vec3 position;
  vec3 fromCamera;
  vec3 localPosition;
  // On the side that is seen: as shaded, as the mesh gave it, and of the flat triangle.
  vec3 normal;
  vec3 meshNormal;
  vec3 faceNormal;
  vec2 uv;
  vec3 albedo;
  float metallic;
  float roughness;
  vec3 emission;
};

// Turns a direction into the axes that `normalSpace` names.
uniform mat3 uWorldToNormalSpace;

#include <data/targets>
