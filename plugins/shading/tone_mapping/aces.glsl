// Stephen Hill's fit of the ACES reference and sRGB output transforms. Matrices are written row by row.
vec3 toneMap(vec3 light) {
  const mat3 TO_RENDERING = mat3(0.59719, 0.35458, 0.04823, 0.07600, 0.90834, 0.01566, 0.02840, 0.13383, 0.83777);
  const mat3 TO_DISPLAY = mat3(1.60475, -0.53108, -0.07367, -0.10208, 1.10813, -0.00605, -0.00327, -0.07276, 1.07602);
  // The curve is darker than the others; this gain keeps middle grey near where they have it.
  const float GAIN = 1.0 / 0.6;
  vec3 x = min(GAIN * light, 1e6) * TO_RENDERING;
  return (x * x + 0.0245786 * x - 0.000090537) / (0.983729 * x * x + 0.432951 * x + 0.238081) * TO_DISPLAY;
}
