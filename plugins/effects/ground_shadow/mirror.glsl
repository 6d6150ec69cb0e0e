// The floor that shows the picture of mirror_pass.ts.
#include <ground/fade>

uniform sampler2D uReflection;
uniform mat4 uToReflection;
uniform vec2 uReflectedSize;

void surface(inout Surface s) {
#if defined(OUTPUT_COLOR) || defined(OUTPUT_LIGHT)
  vec4 place = uToReflection * vec4(s.fromCamera, 1.0), inPicture = uCameraRelativeToPicture * vec4(s.fromCamera, 1.0);
  vec4 light = textureLod(uReflection, 0.5 + 0.5 * place.xy / place.w, 0.0);
  float fade = frameFade((0.5 + 0.5 * inPicture.xy / inPicture.w) * uReflectedSize, uReflectedSize, _FrameFade);
  // Below 1, so that it is never taken for a solid surface.
  s.color = vec4(light.rgb / max(light.a, 1e-4), min(_Opacity * fade * light.a, 0.99));
#else
  discard;
#endif
}
