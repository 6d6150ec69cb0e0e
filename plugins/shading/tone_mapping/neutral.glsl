// Khronos PBR Neutral: base colours come through unchanged up to a knee, above which highlights roll off to white.
vec3 toneMap(vec3 light) {
  const float FRESNEL = 0.04, KNEE = 0.8 - FRESNEL, HEADROOM = 1.0 - KNEE, DESATURATION = 0.15;
  // Takes off the reflection that every dielectric adds, easing in so that black stays black.
  float darkest = min(min(light.r, light.g), min(light.b, 2.0 * FRESNEL));
  light -= darkest - darkest * darkest / (4.0 * FRESNEL);

  float peak = max(max(light.r, light.g), max(light.b, KNEE));
  float rolledOff = 1.0 - HEADROOM * HEADROOM / (peak - KNEE + HEADROOM);
  return mix(vec3(rolledOff), light * (rolledOff / peak), 1.0 / (1.0 + DESATURATION * (peak - rolledOff)));
}
