// Gives a picture the form that users receive: one sample per pixel, top row first, and straight alpha.
#include <srgb>

#ifdef MULTISAMPLED
uniform sampler2DMS uSource;
#else
uniform sampler2D uSource;
#endif
uniform int uLastRow;
uniform vec4 uBackground;
uniform sampler2D uBackdrop;
out vec4 outColor;

void main() {
  ivec2 pixel = ivec2(gl_FragCoord.x, uLastRow - int(gl_FragCoord.y));
  vec4 color = texelFetch(uSource, pixel, 0);
#ifdef MULTISAMPLED
  color += texelFetch(uSource, pixel, 1) + texelFetch(uSource, pixel, 2) + texelFetch(uSource, pixel, 3);
  color /= 4.0;
#endif
#ifdef BACKDROP
  color += (1.0 - min(color.a, 1.0)) * texelFetch(uBackdrop, pixel, 0);
#endif
  color += (1.0 - min(color.a, 1.0)) * uBackground;
  outColor = color.a > 0.0 ? vec4(color.rgb / color.a, color.a) : vec4(0.0);
#ifdef FOR_DISPLAY
  outColor.rgb = encodeSrgb(clamp(outColor.rgb, 0.0, 1.0));
#endif
}
