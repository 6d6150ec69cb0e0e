// Two boxes of four texels in a row, which cancel the 4 by 4 pattern of occlusion.glsl exactly.
uniform sampler2D uSource;
uniform vec2 uStep;
in vec2 vUv;
out float outHidden;

void main() {
  outHidden = 0.0;
  for (int i = -3; i <= 3; i++) outHidden += float(4 - abs(i)) / 16.0 * textureLod(uSource, vUv + float(i) * uStep, 0.0).r;
}
