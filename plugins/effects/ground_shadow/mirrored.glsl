// Fades a surface by its height over the floor that mirrors it.
#include <ground/fade>

// The floor's height relative to the camera, and the height at which its reflection has faded.
uniform vec2 uMirror;

void finishSurface(inout Surface s) {
  float height = s.fromCamera.y - uMirror.x;
  if (height < 0.0) discard;
  s.clearness = 1.0 - (1.0 - s.clearness) * mirrorFade(height, uMirror.y);
}
