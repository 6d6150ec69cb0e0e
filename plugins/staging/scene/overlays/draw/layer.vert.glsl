// A parallelogram, from one corner and its two sides in clip space.
uniform vec2 uCorner;
uniform vec4 uSides;

void main() {
  int corner = gl_VertexID < 3 ? gl_VertexID : gl_VertexID - 2;
  gl_Position = vec4(uCorner + float(corner & 1) * uSides.xy + float(corner >> 1) * uSides.zw, 0.0, 1.0);
}
