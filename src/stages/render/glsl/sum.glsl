// Puts one sample of one tile in its place in the picture.
uniform sampler2D uPiece;
uniform ivec2 uCorner;
uniform float uWeight;
out vec4 outColor;

void main() {
  outColor = uWeight * texelFetch(uPiece, ivec2(gl_FragCoord.xy) - uCorner, 0);
}
