// Lays the traced picture over the background.
uniform sampler2D uDenoised;
uniform sampler2D uEvidence;
uniform sampler2D uBehind;
out vec4 outLight;

// Where the denoiser has changed more than noise can explain, it has blurred something, and only part of its change is
// taken. That is the shrinkage of James and Stein 1961, "Estimation with Quadratic Loss".
vec4 denoisedAt(ivec2 pixel) {
  vec4 evidence = vec4(0.0);
  for (int tap = 0; tap < 25; tap++) evidence += texelFetch(uEvidence, onFilm(pixel + ivec2(tap % 5, tap / 5) - 2), 0);
  vec2 trust = min(evidence.xy / max(evidence.zw, 1e-20), 1.0);
  return mix(pictureAt(pixel), texelFetch(uDenoised, pixel, 0), trust.xxxy);
}

void main() {
  ivec2 pixel = ivec2(gl_FragCoord.xy);
#ifdef DENOISED
  vec4 light = denoisedAt(pixel);
  // Light that has spread past an outline would be a halo.
  if (meanAt(pixel).a == 0.0 && texelFetch(uSums, pixel, 0).rgb == vec3(0.0)) light.rgb *= min(1.0, 20.0 * light.a);
#else
  vec4 light = pictureAt(pixel);
#endif
  // A mean of ones may fall just short of 1, and light needs some alpha to carry it.
  light.a = light.a > 0.9999 ? 1.0 : max(light.a, min(max(light.r, max(light.g, light.b)), 0.004));
  outLight = light + (1.0 - light.a) * texelFetch(uBehind, pixel, 0);
}
