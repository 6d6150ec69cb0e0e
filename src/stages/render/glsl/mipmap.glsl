// Draws a mipmap level from the one before it.
uniform sampler2D uSource;
in vec2 vUv;
out vec4 outColor;

void main() {
  outColor = texture(uSource, vUv);
}
