// One triangle that covers the picture, at the far plane.
out vec2 vUv;
// The world-space direction that the pixel looks in; not of unit length.
out vec3 vDirection;

uniform mat3 uScreenToDirection;
#ifdef TILED
uniform vec4 uTileZoom;
#endif

void main() {
  vUv = 2.0 * vec2(gl_VertexID & 1, gl_VertexID >> 1);
  gl_Position = vec4(2.0 * vUv - 1.0, 0.0, 1.0);
  vDirection = uScreenToDirection * vec3(gl_Position.xy, 1.0);
#ifdef TILED
  gl_Position.xy = gl_Position.xy * uTileZoom.xy + gl_Position.w * uTileZoom.zw;
#endif
}
