// How the ground's shadow and its reflection end. Every technique that draws them takes this in.

// What is left of them at a place in the picture, where `isOn`. Nothing is in the outermost pixels, so a white page
// shows no box.
float frameFade(vec2 pixel, vec2 size, float isOn) {
  float side = min(size.x, size.y), clear = max(0.008 * side, min(3.0, 0.1 * side));
  vec2 inside = clamp((min(pixel, size - pixel) - clear) / (0.16 * side), 0.0, 1.0);
  // It sets in gently, since the eye finds the line where a slope begins.
  inside = inside * inside * (3.0 - 2.0 * inside);
  return isOn > 0.0 ? inside.x * inside.y : 1.0;
}

// What the floor shows of something at a height.
float mirrorFade(float height, float faded) {
  float left = clamp(1.0 - height / faded, 0.0, 1.0);
  return left * left;
}
