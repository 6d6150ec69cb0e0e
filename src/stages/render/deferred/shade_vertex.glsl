// Covers the picture at the depth that marks one material's pixels. Among the extras, all are marked 0.
uniform float uMaterialDepth;
uniform bool uInExtras;

void main() {
  gl_Position = vec4(4.0 * vec2(gl_VertexID & 1, gl_VertexID >> 1) - 1.0, uInExtras ? 0.0 : uMaterialDepth, 1.0);
}
