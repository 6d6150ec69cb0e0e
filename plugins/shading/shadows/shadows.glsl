// How much of a light reaches a surface. A light's record is its first layer or -1, the radius of its blur in the
// map, and the size of the map in the world per unit of clip w.

// How the depth of a surface's own plane changes across the map, at a place on it.
vec2 depthSlope(mat4 toMap, vec3 place, vec3 normal) {
  vec3 tangent = cross(normal, abs(normal.y) < 0.9 ? vec3(0.0, 1.0, 0.0) : vec3(1.0, 0.0, 0.0));
  vec4 a = toMap * vec4(tangent, 0.0), b = toMap * vec4(cross(normal, tangent), 0.0);
  vec3 plane = cross(a.xyz - a.w * place, b.xyz - b.w * place);
  return plane.z == 0.0 ? vec2(0.0) : -plane.xy / plane.z;
}

float filteredShadow(sampler2DArrayShadow maps, float layer, mat4 toMap, vec4 record, Surface s, vec3 toLight) {
  const int TAPS = 24;
  const float GOLDEN_ANGLE = 2.39996323, NEAR_TAPS = 4.0;
  // The lift covers the size of a texel. One that covered the blur too would part shadows from their casters.
  float cosine = dot(s.meshNormal, toLight), texel = 1.0 / float(textureSize(maps, 0).x);
  float mapSize = record.z * (toMap * vec4(s.fromCamera, 1.0)).w;
  float lift = mapSize * texel * (1.0 + sqrt(max(1.0 - cosine * cosine, 0.0)));
  vec4 place = toMap * vec4(s.fromCamera + (cosine < 0.0 ? -lift : lift) * s.meshNormal, 1.0);
  place.xyz /= place.w;
  vec2 slope = depthSlope(toMap, place.xyz, s.meshNormal);
  // A wide blur sees a hollow surface curve up around the point. So far taps look as much nearer the light.
  vec4 towards = toMap * vec4(toLight, 0.0);
  float rise = mapSize * (towards.z - towards.w * place.z) / place.w / max(abs(cosine), 0.3);

  // Turning the spiral from pixel to pixel trades bands for fine grain.
  float turn = 2.0 * PI * fract(dot(s.pixel, vec2(0.7548777, 0.5698403)));
  mat2 spin = record.y * mat2(cos(turn), sin(turn), -sin(turn), cos(turn));
  float lit = 0.0;
  for (int tap = 0; tap < TAPS; tap++) {
    float angle = GOLDEN_ANGLE * float(tap);
    float reach = sqrt((float(tap) + 0.5) / float(TAPS));
    vec2 offset = spin * (reach * vec2(cos(angle), sin(angle)));
    // Taps follow the surface where it rises towards the light, so that a slope does not shadow itself.
    float depth = place.z + max(dot(slope, offset), 0.0) + rise * max(reach * record.y - NEAR_TAPS * texel, 0.0);
    lit += texture(maps, vec4(place.xy + offset, layer, max(depth, 0.0)));
  }
  bool inside = place.w > 0.0 && all(lessThan(abs(place.xy - 0.5), vec2(0.5 - record.y)));
  return inside ? lit / float(TAPS) : 1.0;
}

#ifdef BEAM_SHADOWS
uniform sampler2DArrayShadow uBeamShadowMaps;
layout(std430) readonly buffer BeamShadowLights { vec4 beamShadowLights[]; };
layout(std430) readonly buffer BeamShadowMatrices { mat4 beamShadowMatrices[]; };
#endif

#ifdef POINT_SHADOWS
uniform sampler2DArrayShadow uPointShadowMaps;
layout(std430) readonly buffer PointShadowLights { vec4 pointShadowLights[]; };
layout(std430) readonly buffer PointShadowMatrices { mat4 pointShadowMatrices[]; };
#endif

float cubeFace(vec3 toLight) {
  vec3 size = abs(toLight), faces = vec3(0.0, 2.0, 4.0) + step(0.0, toLight);
  return size.x >= max(size.y, size.z) ? faces.x : size.y >= size.z ? faces.y : faces.z;
}

#ifdef SOFT_SHADOWS
#include <shadows/penumbra>
#endif

float lightVisibility(int light, Surface s, vec3 toLight) {
#ifdef SOFT_SHADOWS
  vec2 faces = softShadowLights[light];
  if (faces.x >= 0.0) return penumbra(faces, s, toLight);
#endif
#ifdef BEAM_SHADOWS
  vec4 beam = beamShadowLights[light];
  if (beam.x >= 0.0) return filteredShadow(uBeamShadowMaps, beam.x, beamShadowMatrices[int(beam.x)], beam, s, toLight);
#endif
#ifdef POINT_SHADOWS
  vec4 point = pointShadowLights[light];
  if (point.x >= 0.0) {
    float layer = point.x + cubeFace(toLight);
    return filteredShadow(uPointShadowMaps, layer, pointShadowMatrices[int(layer)], point, s, toLight);
  }
#endif
  return 1.0;
}
