// The scene's lights. Under LIGHTS, `incidentLight` takes an index below uLightCount.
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
  // W is its radius, or -1 for an area light. That has half of its width here, and half of its height as its cone.
  vec4 shape;
};

layout(std430) readonly buffer Lights { LightRecord lights[]; };
uniform int uLightCount;

#if defined(BEAM_SHADOWS) || defined(POINT_SHADOWS) || defined(SOFT_SHADOWS)
#include <shadows>
#else
float lightVisibility(int light, Surface s, vec3 toLight) { return 1.0; }
#endif

vec3 wayToLight(int index, Surface s) { return lights[index].place.xyz - lights[index].place.w * s.fromCamera; }

// The tangent of half the angle that a light spans.
float lightSpread(int index, Surface s) { return lights[index].shape.w / max(length(wayToLight(index, s)), 1e-10); }

#ifdef AREA_LIGHTS
bool isAreaLight(int index) { return lights[index].shape.w < 0.0; }

// The way to its middle, and its two half sides.
mat3 lightRectangle(int index, Surface s) { return mat3(wayToLight(index, s), lights[index].shape.xyz, lights[index].cone.xyz); }

// After its shadow. It is dark from behind.
vec3 areaRadiance(int index, Surface s) {
  mat3 rectangle = lightRectangle(index, s);
  vec4 light = lights[index].radianceAndInverseRange;
  return light.rgb * lightVisibility(index, s, normalize(rectangle[0])) * float(determinant(rectangle) > 0.0);
}
#endif

IncidentLight incidentLight(int index, Surface s) {
  LightRecord light = lights[index];
  vec3 toLight = wayToLight(index, s);
  float distanceSquared = max(dot(toLight, toLight), 1e-20);
  vec3 direction = toLight * inversesqrt(distanceSquared);
#ifdef AREA_LIGHTS
  if (isAreaLight(index)) {
    // As if it were a disc that faces the surface.
    vec3 face = 4.0 * cross(light.shape.xyz, light.cone.xyz);
    return IncidentLight(direction, areaRadiance(index, s) * dot(face, direction) / (distanceSquared + length(face) / PI));
  }
#endif
  float reach = distanceSquared * light.radianceAndInverseRange.w * light.radianceAndInverseRange.w;
  float ramp = clamp(dot(light.cone, vec4(direction, 1.0)), 0.0, 1.0);
  float strength = ramp * ramp * clamp(1.0 - reach * reach, 0.0, 1.0) / distanceSquared;
  return IncidentLight(direction, light.radianceAndInverseRange.rgb * strength * lightVisibility(index, s, direction));
}
#endif
