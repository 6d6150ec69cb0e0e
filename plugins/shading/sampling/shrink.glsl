// The mean of each square of a larger picture.
uniform sampler2D uLarge;
uniform int uFactor;
out vec4 outColor;

void main() {
  outColor = vec4(0.0);
  for (int at = 0; at < uFactor * uFactor; at++) {
    outColor += texelFetch(uLarge, uFactor * ivec2(gl_FragCoord.xy) + ivec2(at % uFactor, at / uFactor), 0);
  }
  outColor /= float(uFactor * uFactor);
}
