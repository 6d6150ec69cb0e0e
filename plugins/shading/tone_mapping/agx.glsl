// Troy Sobotka's AgX, with Benjamin Wrensch's polynomial for its curve. Bright colours fade to white and keep their hue.
vec3 toneMap(vec3 light) {
  const mat3 INSET = mat3(0.84247906, 0.04232824, 0.04237565, 0.07843360, 0.87846864, 0.07843360, 0.07922375, 0.07916613, 0.87914297);
  const float DARKEST_STOP = -12.47393, BRIGHTEST_STOP = 4.026069;
  vec3 x = clamp((log2(max(INSET * light, 1e-10)) - DARKEST_STOP) / (BRIGHTEST_STOP - DARKEST_STOP), 0.0, 1.0);
  vec3 encoded = (((((15.5 * x - 40.14) * x + 31.96) * x - 6.868) * x + 0.4298) * x + 0.1191) * x - 0.00232;
  return pow(max(inverse(INSET) * encoded, 0.0), vec3(2.2));
}
