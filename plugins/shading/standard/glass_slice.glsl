// Keeps the glass of one layer, and the blended surfaces just in front of it. One past the last layer is all the rest.
#include <standard/glass_layers>
#include <output>

void finishSurface(inout Surface s) {
  ivec2 texel = ivec2(gl_FragCoord.xy);
#if defined(TRANSMISSION)
  if (glassAt(texel, uGlassLayer).x != pieceName()) discard;
  // Cutting each channel at the limit would turn a drink's shining surface white.
  s.color.rgb /= max(1.0, max(s.color.r, max(s.color.g, s.color.b)) / uLightLimit);
#elif defined(MODE_FADE) || defined(MODE_TRANSPARENT)
  int next = uGlassLayerCount;
  for (int layer = uGlassLayerCount - 1; layer >= 0; layer--) {
    vec2 glass = glassAt(texel, layer);
    // The first layer is never drawn here, so what is in front of it goes with the second.
    if (glass.x != 0.0 && glass.y <= gl_FragCoord.z) next = max(layer, 1);
  }
  if (next != uGlassLayer) discard;
#endif
}
