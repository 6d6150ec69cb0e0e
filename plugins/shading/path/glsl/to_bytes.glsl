// Turns a map of floats into the bytes that the atlas holds.
#include <srgb>
uniform sampler2D uSource;
out vec4 outColor;

void main() {
  outColor = clamp(texelFetch(uSource, ivec2(gl_FragCoord.xy), 0), 0.0, 1.0);
#ifdef SRGB
  outColor.rgb = encodeSrgb(outColor.rgb);
#endif
}
