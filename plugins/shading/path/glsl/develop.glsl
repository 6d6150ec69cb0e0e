// Lays the traced light over the ground's shadow, and both over the background.
uniform sampler2D uDenoised;
uniform sampler2D uBehind;
uniform sampler2D uCaught;
uniform float uOpacity;
out vec4 outLight;

float shadowAt(ivec2 pixel) {
  vec2 sums = texelFetch(uCaught, pixel, 0).xy;
#ifdef DENOISED
  // As with the light, neighbours count as far as noise could explain their difference.
  float own = sums.y / max(sums.x, 1e-30), count = max(texelFetch(uCaught, pixel, 0).w, 1.0);
  sums = vec2(0.0);
  for (int tap = 0; tap < 25; tap++) {
    ivec2 offset = ivec2(tap % 5, tap / 5) - 2;
    vec2 other = texelFetch(uCaught, onFilm(pixel + offset), 0).xy;
    float gap = other.y / max(other.x, 1e-30) - own;
    sums += exp(-0.15 * float(offset.x * offset.x + offset.y * offset.y) - 2.0 * count * gap * gap) * other;
  }
#endif
  return uOpacity * sums.y / max(sums.x, 1e-30);
}

void main() {
  ivec2 pixel = ivec2(gl_FragCoord.xy);
#ifdef DENOISED
  vec4 light = texelFetch(uDenoised, pixel, 0);
#else
  vec4 light = meanAt(pixel);
#endif
  // A mean of ones may fall just short of 1, and light needs some alpha to carry it.
  light.a = light.a > 0.9999 ? 1.0 : max(light.a, min(max(light.r, max(light.g, light.b)), 0.004));
#ifdef GROUND
  light.a += (1.0 - light.a) * shadowAt(pixel);
#endif
  outLight = light + (1.0 - light.a) * texelFetch(uBehind, pixel, 0);
}
