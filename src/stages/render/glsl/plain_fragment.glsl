// Follows a user's fragment shader, whose output RESULT is a display colour, and fits it to the mode and the pass.
#ifdef OUTPUT_DATA
#include <data>
uniform mat4 uClipToCameraRelative;
uniform vec3 uDataCameraBack;
uniform vec2 uDataResolution;
uniform vec3 uDataCameraPosition;
uniform mat4 uDataToLocal;
uniform uint uObjectId;
#endif

void main() {
#ifdef OUTPUT_DATA
  // First, since slopes are undefined once a neighbour has been discarded.
  vec4 point = uClipToCameraRelative * vec4(2.0 * gl_FragCoord.xy / uDataResolution - 1.0, gl_FragCoord.z, 1.0);
  vec3 fromCamera = point.xyz / point.w;
  // In perspective, w holds the distance with more precision than the depth buffer does.
  if (uClipToCameraRelative[2].w != 0.0) fromCamera /= -dot(fromCamera, uDataCameraBack) * gl_FragCoord.w;
  vec3 normal = cross(normalize(dFdx(fromCamera)), normalize(dFdy(fromCamera)));
  normal = length(normal) > 0.0 ? normalize(normal) : uDataCameraBack;
#endif

  userMain();
  // A shader that finds its own surface, and sets gl_FragDepth to match, names where it is and which way it faces.
#if defined(OUTPUT_DATA) && defined(SURFACE_FROM_CAMERA)
  fromCamera = SURFACE_FROM_CAMERA;
  normal = SURFACE_NORMAL;
#endif
#ifdef RESULT_HAS_ALPHA
#ifdef MODE_CUTOUT
  if (RESULT.a < CUTOFF) discard;
#endif
#if defined(MODE_OPAQUE) || defined(MODE_CUTOUT)
  RESULT.a = 1.0;
#elif defined(OUTPUT_DATA) || defined(OUTPUT_SHADOW)
  if (RESULT.a < 0.5) discard;
#endif
#endif

#if defined(OUTPUT_DATA) || defined(OUTPUT_LIGHT) && !defined(HAS_OUTPUT_FUNCTION)
  vec3 encoded = clamp(RESULT.rgb, 0.0, 1.0);
  RESULT.rgb = mix(pow((encoded + 0.055) / 1.055, vec3(2.4)), encoded / 12.92, lessThan(encoded, vec3(0.04045)));
#endif
#ifdef OUTPUT_DATA
  vec4 local = vec4(vec3(uDataToLocal * vec4(fromCamera, 1.0)), 1.0);
  vec3 motions[2] = vec3[2](vec3(0.0), vec3(0.0));
#ifdef HAS_MOTION
  for (int to = 0; to < 2; to++) motions[to] = local * changeAt(placeOfId(int(uObjectId)), to);
#endif
  writeData(SurfacePoint(
    depthOf(fromCamera), uObjectId, fromCamera + uDataCameraPosition, fromCamera, local.xyz,
    normal, normal, normal, vec2(0.0), RESULT.rgb, 0.0, 1.0, vec3(0.0), motions
  ));
#endif
}
