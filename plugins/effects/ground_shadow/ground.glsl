#ifdef OCCLUSION
#include <occlusion>
#endif

uniform sampler2D uGroundShadow;
// The corner with the least x and z, relative to the camera, and the side.
uniform vec3 uGroundArea;

void surface(inout Surface s) {
#ifdef OUTPUT_DATA
  discard;
#else
  vec2 place = (s.fromCamera.xz - uGroundArea.xy) / uGroundArea.z;
  float hidden = textureLod(uGroundShadow, vec2(place.x, 1.0 - place.y), 0.0).r;
#ifdef OCCLUSION
  // A low sun's shadow is longer than the ground, so it fades on the way out.
  const vec3 UP = vec3(0.0, 1.0, 0.0);
  vec2 within = 1.0 - smoothstep(0.3, 0.5, abs(place - 0.5));
  float sunHidden = within.x * within.y * (1.0 - sunReaching(s.fromCamera, UP));
  // The sky keeps a part under any sun, or things would float on their sunny side.
  hidden = mix(hidden, max(sunHidden, 0.5 * hidden), sunShare(UP).g);
#endif
  vec2 inside = 1.0 - smoothstep(0.47, 0.5, abs(place - 0.5));
  s.color = vec4(0.0, 0.0, 0.0, _Opacity * hidden * inside.x * inside.y);
#endif
}
