// The scene's directional, point and spot lights. Under LIGHTS, `incidentLight` takes an index below uLightCount.
struct IncidentLight {
  // Towards the light.
  vec3 direction;
  // What arrives on a surface that faces it, after distance, cone and shadow.
  vec3 radiance;
};

#ifdef LIGHTS
struct LightRecord {
  // Relative to the camera, with w = 1. For a directional light, the way to it, with w = 0.
  vec4 place;
  vec4 radianceAndInverseRange;
  // Its dot product with the direction to the light and 1 gives the ramp of a spot's edge.
  vec4 cone;
};

layout(std430) readonly buffer Lights { LightRecord lights[]; };
uniform int uLightCount;

#if defined(BEAM_SHADOWS) || defined(POINT_SHADOWS)
#include <shadows>
#else
float lightVisibility(int light, Surface s, vec3 toLight) { return 1.0; }
#endif

IncidentLight incidentLight(int index, Surface s) {
  LightRecord light = lights[index];
  vec3 toLight = light.place.xyz - light.place.w * s.fromCamera;
  float distanceSquared = max(dot(toLight, toLight), 1e-20);
  vec3 direction = toLight * inversesqrt(distanceSquared);
  float reach = distanceSquared * light.radianceAndInverseRange.w * light.radianceAndInverseRange.w;
  float ramp = clamp(dot(light.cone, vec4(direction, 1.0)), 0.0, 1.0);
  float strength = ramp * ramp * clamp(1.0 - reach * reach, 0.0, 1.0) / distanceSquared;
  return IncidentLight(direction, light.radianceAndInverseRange.rgb * strength * lightVisibility(index, s, direction));
}
#endif
