// Gives the mesh's normal, and the depth along the camera's axis.
void finishSurface(inout Surface s) {
#ifdef IS_TRIANGLES
  if (s.color.a < 0.05) discard;
  s.color = vec4(s.meshNormal, max(-dot(s.fromCamera, uCameraBack), 1e-30));
#else
  discard;
#endif
}
