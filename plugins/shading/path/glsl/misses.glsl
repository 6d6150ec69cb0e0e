// Counts a pixel's samples for as long as they meet nothing. They add nothing to its sums, and on a CPU they would
// cost paths.glsl as much shading as any other.
layout(r32f) uniform image2D uCounts;

void main() {
  ivec2 pixel;
  uint seed;
  if (!findPixel(pixel, seed)) return;
  vec4 counts = imageLoad(uCounts, pixel);
  int count = int(counts.x);
  bool missed;
  do {
    Ray ray = cameraRay(pixel, uint(count), seed);
    missed = count < uGoal && trace(ray.origin, ray.direction, ray.reach, HIDDEN_BACK | HIDDEN_FRONT, true).record == 0u;
    count += int(missed);
  } while (missed && count < uGoal && turns < MOST_TURNS);
  imageStore(uCounts, pixel, vec4(count, counts.yzw));
}
