#ifdef OCCLUSION
#include <occlusion>
#endif

#include <ground/fade>

uniform sampler2D uGroundShadow;
uniform vec2 uShadowedSize;
// The corner with the least x and z, relative to the camera, and the side.
uniform vec3 uGroundArea;

void surface(inout Surface s) {
#if defined(OUTPUT_DATA) || defined(OUTPUT_RAW)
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
  vec4 inPicture = uCameraRelativeToPicture * vec4(s.fromCamera, 1.0);
  float fade = frameFade((0.5 + 0.5 * inPicture.xy / inPicture.w) * uShadowedSize, uShadowedSize, _FrameFade);
  s.color = vec4(0.0, 0.0, 0.0, _Opacity * hidden * inside.x * inside.y * fade);
#endif
}
