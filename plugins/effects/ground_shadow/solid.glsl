// Keeps what lets next to no light through. sheer.glsl takes the rest.
#include <ground_shadow/opacity>

void finish(inout Surface s) {
  if (opacityOf(s) < SOLID) discard;
}
