// Follows the surface helpers in place of a material. It runs several times over for each pixel, so it does little.
#include <deferred/record>

// The material's number, and the shape of its maps, whose longer side is 1.
uniform vec3 uGathered;
out uvec4 outRecord;

void main() {
  TEST_DEPTH_LATE;
  Record r = Record(vec2(0.0), vec3(0.0), vec3(0.0), 1.0, 0.0, 0.0, 0.0, uint(uGathered.x));
  float side = gl_FrontFacing ? 1.0 : -1.0;
  vec3 across = dFdx(vFromCamera), up = dFdy(vFromCamera);
#ifdef HAS_NORMALS
  r.normal = side * clamp(interpolateAtCentroid(vNormal), -1.0, 1.0);
  vec3 toEye = uOrthographic ? uCameraBack : quickNormalize(-vFromCamera, uCameraBack);
  r.bend = sqrt(sqrt(normalVarianceOf(vNormal, across, up, toEye) / MOST_NORMAL_VARIANCE));
#else
  r.normal = safeNormalize(cross(safeNormalize(across, vec3(0.0)), safeNormalize(up, vec3(0.0))), uCameraBack);
#endif
#ifdef HAS_UVS
  r.uv = vUv;
  vec2 uvAcross = uGathered.yz * dFdx(vUv), uvUp = uGathered.yz * dFdy(vUv);
  float square = max(max(dot(uvAcross, uvAcross), dot(uvUp, uvUp)), 1e-20);
  float area = uvAcross.x * uvUp.y - uvAcross.y * uvUp.x;
  r.level = 0.5 * quickLog2(square);
  r.slant = clamp(quickLog2(square / max(abs(area), 1e-30)), 0.0, 1.0);
#if !defined(HAS_TANGENTS) && defined(NEEDS_TANGENTS)
  r.tangent = side * safeNormalize(sign(area) * (across * uvUp.y - up * uvAcross.y), vec3(0.0));
  r.handedness = -area;
#endif
#endif
#if defined(HAS_TANGENTS) && defined(NEEDS_TANGENTS)
  r.tangent = side * clamp(vTangent, -1.0, 1.0);
  r.handedness = side * vHandedness;
#endif
  outRecord = packRecord(r);
}
