// Lays the traced light over the ground's shadow, and both over the background.
uniform sampler2D uDenoised;
uniform sampler2D uBehind;
uniform sampler2D uCaught;
uniform float uOpacity;
out vec4 outLight;

float shadowAt(ivec2 pixel) {
  vec4 caught = texelFetch(uCaught, pixel, 0);
#ifdef DENOISED
  return uOpacity * caught.a;
#else
  return uOpacity * caught.y / max(caught.x, 1e-30);
#endif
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
