// What the outputs of the data pass are worked out from. Directions are unit vectors in world space.
struct SurfacePoint {
  // Along the camera's axis; for a lens that has none, the distance.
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
  // How far it moves by the next frame, and by the previous one, for an output with `motion`.
  vec3 motions[2];
};

// Turns a direction into the axes that `normalSpace` names.
uniform mat3 uWorldToNormalSpace;

// The direction that depth is measured along, and how much of the plain distance to add.
uniform vec4 uDepthAxis;

float depthOf(vec3 fromCamera) {
  return dot(fromCamera, uDepthAxis.xyz) + uDepthAxis.w * length(fromCamera);
}

#ifdef HAS_MOTION
#include <motion/flow>
#endif

#include <data/targets>
