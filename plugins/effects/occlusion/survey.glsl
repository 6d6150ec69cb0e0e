// Lists every fragment of the scene, hidden or not, as survey.ts reads them.
layout(std430) buffer Surfels {
  uint surfelCount;
  uvec4 surfels[];
};
// The grid's corner relative to the camera, and the steps in a unit of length.
uniform vec4 uSurveyPlace;
// The grid's size in steps, and whether what is drawn casts shadows.
uniform vec4 uSurveyLimits;
// A double-sided face is drawn from one side, and listed for both.
uniform float uSurveySides;

// Three cells on each side stay empty, so that nothing which follows need check for the grid's end.
const float BORDER = 3.0 * 64.0;

void finishSurface(inout Surface s) {
#ifdef IS_TRIANGLES
  vec3 place = (s.fromCamera - uSurveyPlace.xyz) * uSurveyPlace.w;
  vec3 normal = safeNormalize(cross(s.across * uSurveyPlace.w, s.up * uSurveyPlace.w), s.toEye);
  bool blocks = uSurveyLimits.w > 0.0 && s.color.a * (1.0 - s.clearness) >= 0.5;
  if (s.color.a > 0.01 && all(greaterThanEqual(place, vec3(BORDER))) && all(lessThan(place, uSurveyLimits.xyz - BORDER))) {
    uvec3 steps = uvec3(place);
    uint albedo = packUnorm4x8(vec4(s.described ? s.albedo : s.color.rgb, 0.0));
    uint index = atomicAdd(surfelCount, uint(uSurveySides));
    for (float side = 1.0; side > 1.0 - 2.0 * uSurveySides && index < uint(surfels.length()); side -= 2.0) {
      uint flags = uint(blocks) | uint(side * s.side > 0.0) << 1;
      surfels[index++] = uvec4(steps.x | steps.y << 16, steps.z | flags << 16, packSnorm4x8(vec4(side * normal, 0.0)), albedo);
    }
  }
#endif
  discard;
}
