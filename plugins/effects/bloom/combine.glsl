uniform sampler2D uSource;
uniform sampler2D uGlow;
uniform float uIntensity;
// Linear, with straight alpha.
uniform vec4 uBackground;
uniform vec4 uTile;
uniform vec2 uPictureSize;
out vec4 outColor;

void main() {
  vec4 light = texelFetch(uSource, ivec2(gl_FragCoord.xy), 0);
  vec3 glow = uIntensity * textureLod(uGlow, (gl_FragCoord.xy + uTile.xy) / uPictureSize, 0.0).rgb;
  // Over the background the glow needs alpha of its own, or straight alpha would lose it. Blending acts on encoded
  // values, so the alpha follows their curve, but stays so low that the glow is brighter than what it covers. What is
  // transparent may end up on white.
  float peak = max(glow.r, max(glow.g, glow.b));
  float behind = mix(1.0, max(uBackground.r, max(uBackground.g, uBackground.b)), uBackground.a);
  float cover = peak > 0.0 ? (1.0 - light.a) * min(sqrt(peak), peak / (peak + behind)) : 0.0;
  outColor = light + vec4(glow + cover * uBackground.a * uBackground.rgb, cover);
}
