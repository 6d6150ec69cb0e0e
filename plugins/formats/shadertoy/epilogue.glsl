out vec4 shadertoyColor;

void main() {
  shadertoyColor = vec4(0.0);
  mainImage(shadertoyColor, gl_FragCoord.xy);
}
