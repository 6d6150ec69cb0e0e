// Finds the next layer: the nearest piece that no earlier layer holds.
#include <standard/glass_layers>

void finishSurface(inout Surface s) {
  float name = pieceName();
  bool skipped = s.color.a <= 0.0;
  for (int layer = 0; layer < uGlassLayer; layer++) skipped = skipped || glassAt(ivec2(gl_FragCoord.xy), layer).x == name;
  if (skipped) discard;
  s.color = vec4(name, gl_FragCoord.z, 0.0, 1.0);
}
