// Keeps what lets next to no light through. sheer.glsl takes the rest.
#include <ground_shadow/opacity>

void finishSurface(inout Surface s) {
  if (lightStoppedBy(s) < LEAST_SOLID_OPACITY) discard;
}
