// What was drawn forward, to be blended over what was deferred.
uniform sampler2DMS uForward;
out vec4 outColor;

void main() {
  outColor = vec4(0.0);
  for (int index = 0; index < 4; index++) outColor += 0.25 * texelFetch(uForward, ivec2(gl_FragCoord.xy), index);
}
