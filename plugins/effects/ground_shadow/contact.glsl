// The broad shadow and, with DETAIL, what its blur took out, which lies where things touch the ground.
uniform sampler2D uBroad;
uniform sampler2D uFine;
// The mipmap of the fine shadow that is as blurred as the broad one.
uniform float uLevel;
in vec2 vUv;
out float outHidden;

void main() {
  float broad = outHidden = textureLod(uBroad, vUv, 0.0).r;
#ifdef DETAIL
  vec2 texel = 0.5 * exp2(uLevel) / vec2(textureSize(uFine, 0));
  float blurred = 0.0;
  for (int i = 0; i < 4; i++) blurred += textureLod(uFine, vUv + texel * vec2(2 * (i & 1) - 1, (i & 2) - 1), uLevel).r / 4.0;
  outHidden = broad + (1.0 - broad) * max(textureLod(uFine, vUv, 0.0).r - blurred, 0.0) / max(1.0 - blurred, 1e-3);
#endif
}
