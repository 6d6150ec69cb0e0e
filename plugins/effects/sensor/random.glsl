uniform int uSeed;

// From 0 up to 1, by a pixel, the seed and a purpose alone.
float lotAt(ivec2 pixel, int purpose) {
  uint bits = uint(pixel.x) * 0x9e3779b1u + uint(pixel.y) * 0x85ebca77u + uint(uSeed * 16 + purpose) * 0xc2b2ae3du;
  for (int round = 0; round < 3; round++) bits = (bits ^ bits >> 15) * 0x2c1b3c6du;
  return float(bits >> 8) / 16777216.0;
}

// With a deviation of 1. It uses this purpose and the next.
float normalAt(ivec2 pixel, int purpose) {
  return sqrt(-2.0 * log(1.0 - lotAt(pixel, purpose))) * cos(radians(360.0) * lotAt(pixel, purpose + 1));
}
