// The ground that catches shadows: sums the light that would reach it, what the scene takes of that, and the samples.
layout(rgba32f) uniform image2D uCaught;
// Its middle and its side.
uniform vec4 uGround;

void main() {
  ivec2 pixel;
  uint seed;
  if (!findPixel(pixel, seed)) return;
  vec4 sums = imageLoad(uCaught, pixel);
  if (int(sums.w) >= uGoal) return;
  do {
    uint index = uint(sums.w);
    Ray ray = cameraRay(pixel, index, seed);
    vec3 place = ray.origin + ray.direction * (uGround.y - ray.origin.y) / min(ray.direction.y, -1e-9);
    vec2 inside = 1.0 - smoothstep(0.3, 0.5, abs(place.xz - uGround.xz) / uGround.w);
    float fade = ray.direction.y < 0.0 && uEye.y > uGround.y ? inside.x * inside.y : 0.0;
    vec2 random = sobol(index, seed + 4u);
    Light light = sampleLight(place, random);
    float arriving = mean(light.radiance) * max(light.direction.y, 0.0);
    // Counted as a punctual light, it goes straight through glass, which would otherwise cast a solid shadow.
    light.likelihood = 0.0;
    float taken = 0.0;
    if (fade * arriving > 0.0) taken = fade * arriving * (1.0 - mean(visibility(place, light)));
    sums += vec4(arriving, taken, 0.0, 1.0);
  } while (int(sums.w) < uGoal && turns < MOST_TURNS);
  imageStore(uCaught, pixel, sums);
  if (int(sums.w) < uGoal) unfinished = 1u;
}
