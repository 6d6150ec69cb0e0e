// The mean and the standard deviation of the lightness within a parallelogram of the picture, which is given by one
// corner and its two sides in clip space.
uniform vec2 uCorner;
uniform vec4 uSides;
uniform sampler2D uBehind;
out vec4 outColor;

const int ACROSS = 48, DOWN = 12;

void main() {
  ivec2 size = textureSize(uBehind, 0);
  vec2 sums = vec2(0.0);
  for (int at = 0; at < ACROSS * DOWN; at++) {
    vec2 share = (vec2(at % ACROSS, at / ACROSS) + 0.5) / vec2(ACROSS, DOWN);
    vec2 place = (uCorner + share.x * uSides.xy + share.y * uSides.zw) * 0.5 + 0.5;
    float lightness = lightnessOf(texelFetch(uBehind, clamp(ivec2(place * vec2(size)), ivec2(0), size - 1), 0));
    sums += vec2(lightness, lightness * lightness);
  }
  vec2 means = sums / float(ACROSS * DOWN);
  outColor = vec4(means.x, sqrt(max(0.0, means.y - means.x * means.x)), 0.0, 0.0);
}
