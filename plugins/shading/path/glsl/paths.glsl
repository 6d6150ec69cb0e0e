// Follows paths from the camera, and adds them to the film. An invocation starts its next path as soon as one ends, so
// that it is not idle while its neighbours finish theirs.

// Sums over a pixel's samples: light and alpha; the same over half of them; albedo and cover; normal and depth; their count,
// and that of those which met only mirrors and clear glass.
layout(rgba32f) uniform image2D uSums;
layout(rgba32f) uniform image2D uHalves;
layout(rgba32f) uniform image2D uAlbedos;
layout(rgba32f) uniform image2D uNormals;
layout(rg32f) uniform image2D uCounts;

uniform float uExposure;
// Whether the environment is seen by rays from the camera, and by those that have only passed through glass.
uniform ivec2 uSkyShown;
// What tinted glass is painted over where it shows the background.
uniform vec3 uBackdrop;
// The most that one path may bring through a mirror or glass onto a matte surface.
uniform float uCausticLimit;

// How often light may bounce before it reaches the surface that is seen.
uniform int uBounces;

// Bounces and cut-outs together.
const int MOST_STEPS = 512;

struct Path {
  Ray ray;
  vec3 weight;
  vec4 light;
  // Of the last bounce, and how far the ray has come since.
  float pdf, travelled;
  int steps, bounces;
  ivec4 media;
  // Whether it has only been transmitted, has met a diffuse lobe, has met any rough one, and has one wavelength.
  bool seesThrough, scattered, spread, split;
};

Path startPath(Ray ray) { return Path(ray, vec3(1.0), vec4(0.0, 0.0, 0.0, 1.0), 0.0, 0.0, 0, 0, ivec4(0), true, false, false, false); }

void gather(inout Path path, vec3 radiance) {
  vec3 light = uExposure * path.weight * radiance;
  bool caustic = path.scattered && path.pdf == 0.0;
  path.light.rgb += caustic ? light * min(1.0, uCausticLimit / max(largest(light), 1e-20)) : light;
}

void escape(inout Path path) {
  vec4 sky = vec4(0.0);
#ifdef SKY
  sky = skyAt(path.ray.direction);
#endif
  if (path.seesThrough && (path.bounces == 0 ? uSkyShown.x : uSkyShown.y) == 0) {
    // Alpha lets the background through as far as every channel passes.
    float neutral = min(path.weight.r, min(path.weight.g, path.weight.b));
    path.light += vec4(uBackdrop * (path.weight - neutral), -neutral);
  } else gather(path, sky.rgb * misWeight(path.pdf, sky.w));
}

void lightDirectly(inout Path path, Point p, Bsdf bsdf, vec3 aside, vec2 random) {
  Light light = sampleLight(p.position + aside, random);
  vec4 reflected = evaluateBsdf(bsdf, light.direction, light.pdf == 0.0);
  vec3 radiance = reflected.rgb * light.radiance * misWeight(light.pdf, reflected.w);
  if (largest(radiance) > 0.0) {
    radiance *= visibility(p.position + (dot(light.direction, bsdf.frame[2]) > 0.0 ? aside : -aside), light);
    path.light.rgb += uExposure * path.weight * radiance;
  }
}

// Takes a path to its next surface and turns it there. Gives whether it goes on.
bool advance(inout Path path, uint index, uint seed, inout vec4 albedos, inout vec4 normals) {
  uint ignored = path.bounces == 0 ? HIDDEN_BACK | HIDDEN_FRONT : path.pdf > 0.0 ? CASTS_NO_SHADOW : 0u;
  Hit hit = trace(path.ray.origin, path.ray.direction, path.ray.reach, ignored, false);
  if (hit.record == 0u) {
    escape(path);
    if (path.bounces == 0) albedos += path.light.a;
    return false;
  }
  // Shading takes as long as several traversal steps, and they also bound how long a dispatch lasts.
  turns += 8;
  Point p = pointAt(hit.record, hit.weights);
  Material m = materialAt(p);
  uint stepSeed = seed + 4u * uint(++path.steps);
  vec2 choices = sobol(index, stepSeed);
  float side = dot(p.faceNormal, path.ray.direction) < 0.0 ? 1.0 : -1.0, eta = 1.0;
  vec3 aside = side * p.clearance * p.faceNormal;
  path.travelled += hit.distance;
  bool absent = false;
#ifdef SHEER_SURFACES
  absent = sobol(index, stepSeed + 3u).x >= m.cover;
#endif

#ifdef SOLIDS
  int medium = p.material + 1;
  bool leaving = m.solid && side < 0.0, overlapped = leaving && path.media.x != medium && any(equal(path.media.yz, ivec2(medium)));
  int here = leaving && !overlapped ? medium : path.media.x;
  ivec4 beyond = m.solid ? mediaBeyond(path.media, medium, !leaving) : path.media;
  if (here > 0) path.weight *= exp(-field(here - 1, ABSORPTION).rgb * hit.distance);
  float hue = 0.5;
#ifdef DISPERSION
  hue = sobol(index, seed + 2u).x;
  if (m.solid && m.pbr.dispersion > 0.0 && !path.split) {
    path.weight *= hueColor(hue);
    path.split = true;
    // The background is not dispersed, since a single wavelength would hide it.
    path.seesThrough = path.seesThrough && uSkyShown.y != 0;
  }
#endif
  eta = indexOf(beyond.x, hue) / indexOf(here, hue);
  absent = absent || overlapped;
#endif

  BsdfSample b = BsdfSample(path.ray.direction, vec3(1.0), 0.0, true, true, false);
  if (!absent) {
    Bsdf bsdf = bsdfOf(m, -path.ray.direction, side, eta);
    float share = 1.0;
#ifdef EMITTERS
    share = misWeight(path.pdf, emitterPdf(p, path.ray.direction, path.travelled));
#endif
    gather(path, (1.0 - bsdf.coat) * share * m.pbr.emission);
    if (path.bounces == 0) {
      albedos += vec4((m.unlit ? vec3(0.0) : albedoOf(bsdf)) + uExposure * m.pbr.emission, 1.0);
      normals += vec4(bsdf.frame[2], dot(uEye - p.position, uCameraAxes[2]));
    }
    if (m.unlit || path.bounces > uBounces) return false;
    lightDirectly(path, p, bsdf, aside, sobol(index, stepSeed + 1u));
    b = sampleBsdf(bsdf, choices.x, sobol(index, stepSeed + 2u));
    path.spread = path.spread || b.pdf > 0.0 || bsdf.alpha.x > 0.0;
    path.bounces++;
  }

#ifdef SOLIDS
  if (b.crosses) path.media = beyond;
#endif
  path.ray = Ray(p.position + (b.crosses ? -aside : aside), b.direction, absent ? path.ray.reach - hit.distance : FAR);
  path.weight *= b.weight;
  path.seesThrough = path.seesThrough && b.crosses && !b.matte;
  path.scattered = path.scattered || b.matte;
  if (!b.straight) {
    path.pdf = b.pdf;
    path.travelled = 0.0;
  }
  // Russian roulette ends dim paths, and costly ones, and makes up for them in those that are left.
  float survival = min(largest(path.weight) * (path.bounces < 2 ? 16.0 : path.bounces < 3 ? 2.0 : 1.0), 1.0);
  survival *= turns > 3 * MOST_TURNS ? 0.5 : 1.0;
  path.weight /= max(survival, 1e-20);
  return choices.y < survival && path.steps < MOST_STEPS;
}

void main() {
  ivec2 pixel;
  uint seed;
  if (!findPixel(pixel, seed)) return;
  vec4 sums = imageLoad(uSums, pixel), halves = imageLoad(uHalves, pixel);
  vec4 albedos = imageLoad(uAlbedos, pixel), normals = imageLoad(uNormals, pixel);
  vec2 counts = imageLoad(uCounts, pixel).xy;
  int count = int(counts.x), before = count;
  if (count >= uGoal) return;
  Path path = startPath(Ray(vec3(0.0), vec3(0.0), 0.0));
  bool ended = true;
  do {
    if (ended) path = startPath(cameraRay(pixel, uint(count), seed));
    ended = !advance(path, uint(count), seed, albedos, normals);
    if (ended) {
      vec4 light = all(lessThan(abs(path.light), vec4(FAR))) ? path.light : vec4(0.0, 0.0, 0.0, 1.0);
      sums += light;
      halves += inFirstHalf(count) ? light : vec4(0.0);
      counts.y += float(path.bounces > 0 && !path.spread && !path.split && uLens.w == 0.0);
      count++;
    }
  } while (!ended || count < uGoal && turns < MOST_TURNS);
  // A path that outlasts the driver's limit on its own must not be tried for ever.
  if (count == before) {
    sums += path.light;
    count++;
  }
  imageStore(uSums, pixel, sums);
  imageStore(uHalves, pixel, halves);
  imageStore(uAlbedos, pixel, albedos);
  imageStore(uCounts, pixel, vec4(count, counts.y, 0.0, 0.0));
  imageStore(uNormals, pixel, normals);
  if (count < uGoal) unfinished = 1u;
}
