uniform sampler2D uGroundShadow;
// The corner with the least x and z, relative to the camera, and the side.
uniform vec3 uGroundArea;

void surface(inout Surface s) {
#ifdef OUTPUT_DATA
  discard;
#else
  vec2 place = (s.fromCamera.xz - uGroundArea.xy) / uGroundArea.z;
  float hidden = textureLod(uGroundShadow, vec2(place.x, 1.0 - place.y), 0.0).r;
  vec2 inside = 1.0 - smoothstep(0.47, 0.5, abs(place - 0.5));
  s.color = vec4(0.0, 0.0, 0.0, _Opacity * hidden * inside.x * inside.y);
#endif
}
