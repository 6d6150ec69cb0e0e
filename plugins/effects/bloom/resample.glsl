// Scales a picture by two, up or down, through a 3 by 3 tent of bilinear taps.
uniform sampler2D uSource;
uniform float uThreshold;
in vec2 vUv;
out vec4 outColor;

vec3 tap(vec2 offset) {
  vec3 light = textureLod(uSource, vUv + offset / vec2(textureSize(uSource, 0)), 0.0).rgb;
#ifdef THRESHOLD
  // A single glint of the sun would otherwise flood the picture, and flicker from frame to frame.
  const float BRIGHTEST = 64.0;
  float peak = max(max(light.r, light.g), max(light.b, 1e-6));
  light *= clamp(peak - uThreshold, 0.0, BRIGHTEST) / peak;
#endif
  return light;
}

void main() {
  vec3 sum = vec3(0.0);
  for (int y = -1; y <= 1; y++) {
    for (int x = -1; x <= 1; x++) sum += float((2 - abs(x)) * (2 - abs(y))) * tap(vec2(x, y));
  }
  outColor = vec4(sum / 16.0, 0.0);
}
