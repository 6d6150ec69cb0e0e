// The ground that catches shadows. It sums the light that would reach it, what the scene takes of that, the difference
// of that between the halves of its samples, and their count.
layout(rgba32f) uniform image2D uCaught;
// Its middle and its side.
uniform vec4 uGround;
// How much more the sky's light slants than it does.
uniform float uSoftness;

// The irradiance from one light sample or one diffuse bounce.
float findLight(vec3 place, vec2 random, bool bounces, out Light light) {
  light = sampleLight(place, random);
  float cosine = max(light.direction.y, 0.0), share = 1.0;
#ifdef SKY
  bool isSky = bounces || random.x < uLightChances.x;
  share = isSky ? misWeight(light.pdf, cosine / PI) : 1.0;
  if (bounces) {
    cosine = sqrt(1.0 - random.y);
    vec3 direction = vec3(sqrt(random.y) * onCircle(random.x), cosine).xzy;
    vec4 sky = skyAt(direction);
    light = Light(direction, FAR, sky.rgb * PI / cosine, 0.0);
    share = misWeight(cosine / PI, sky.w);
  }
  if (isSky) light.direction = normalize(light.direction * vec3(uSoftness, 1.0, uSoftness));
#endif
  return bounces && uLightChances.x == 0.0 ? 0.0 : mean(light.radiance) * cosine * share;
}

void main() {
  ivec2 pixel;
  uint seed;
  if (!findPixel(pixel, seed)) return;
  vec4 sums = imageLoad(uCaught, pixel);
  // Each sample takes two iterations: the light sample and the bounce.
  int turn = int(sums.w);
  if (turn >= 2 * uGoal) return;
  do {
    uint index = uint(turn >> 1);
    Ray ray = cameraRay(pixel, index, seed);
    vec3 place = ray.origin + ray.direction * (uGround.y - ray.origin.y) / min(ray.direction.y, -1e-9);
    vec2 inside = 1.0 - smoothstep(0.25, 0.5, abs(place.xz - uGround.xz) / uGround.w);
    float fade = ray.direction.y < 0.0 && uEye.y > uGround.y ? inside.x * inside.y : 0.0;
    Light light;
    float arriving = findLight(place, sobol(index, seed + 4u + uint(turn & 1)), (turn & 1) == 1, light), taken = 0.0;
    if (fade * arriving > 0.0) taken = fade * arriving * (1.0 - mean(visibility(place, light)));
    sums.xyz += vec3(arriving, taken, inFirstHalf(int(index)) ? taken : -taken);
    // Most of a picture has no ground in it.
    turn = (turn & 1) == 1 && fade + sums.y == 0.0 ? 2 * uGoal : turn + 1;
  } while (turn < 2 * uGoal && turns < MOST_TURNS);
  imageStore(uCaught, pixel, vec4(sums.xyz, turn));
  if (turn < 2 * uGoal) unfinished = 1u;
}
