// Sums the optical depth of what light passes through, alone and times its height to the powers 1, 2 and -4.
#include <ground_shadow/opacity>

// The ground's height relative to the camera, and its side.
uniform vec2 uGroundLevel;

void finishSurface(inout Surface s) {
  float opacity = lightStoppedBy(s), height = (s.fromCamera.y - uGroundLevel.x) / uGroundLevel.y;
  // A face is counted from the side that it looks to, so that it counts once even if it is double-sided.
  if (opacity >= LEAST_SOLID_OPACITY || s.side < 0.0) discard;
  s.color = -log(1.0 - opacity) * vec4(1.0, height, height * height, pow(max(height, 1e-4), -4.0));
}
