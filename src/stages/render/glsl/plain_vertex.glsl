// Follows a user's vertex shader, which works in OpenGL's usual depth range, and turns that into reversed depth.
#ifdef TILED
uniform vec4 uTileZoom;
#endif

void main() {
  gl_PointSize = 1.0;
  userMain();
  gl_Position.z = 0.5 * (gl_Position.w - gl_Position.z);
#ifdef TILED
  gl_Position.xy = gl_Position.xy * uTileZoom.xy + gl_Position.w * uTileZoom.zw;
#endif
}
