// Covers the tiles that touching.glsl has marked. Each has six vertices.
uniform sampler2D uTouching;
out vec2 vUv;

void main() {
  int across = textureSize(uTouching, 0).x, nth = gl_VertexID / 6, corner = gl_VertexID % 6;
  ivec2 tile = ivec2(nth % across, nth / across);
  vUv = vec2(tile + ivec2(0x16 >> corner & 1, 0x34 >> corner & 1)) / float(across);
  gl_Position = texelFetch(uTouching, tile, 0).r > 0.0 ? vec4(2.0 * vUv - 1.0, 0.5, 1.0) : vec4(2.0, 2.0, 2.0, 1.0);
}
