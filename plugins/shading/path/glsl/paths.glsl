// Follows paths from the camera, and adds them to the film. An invocation starts its next path as soon as one ends, so
// that it is not idle while its neighbours finish theirs.

// Sums over a pixel's samples: light and alpha; the same over half of them; albedo, and whether it is a rough
// surface's; the normal, and the square of light that has bounced; and their count.
layout(rgba32f) uniform image2D uSums;
layout(rgba32f) uniform image2D uHalves;
layout(rgba32f) uniform image2D uAlbedos;
layout(rgba32f) uniform image2D uNormals;
layout(r32f) uniform image2D uCounts;

uniform float uExposure;
// Whether the environment is seen by rays from the camera, and by those that have only passed through glass.
uniform ivec2 uSkyShown;
// What tinted glass is painted over where it shows the background.
uniform vec3 uBackdrop;
// The most that one path may bring through a gloss or glass onto a matte surface.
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
  // Whether it has only been transmitted, has met a diffuse lobe, did so last, was last bent by a solid, and has one wavelength.
  bool seesThrough, scattered, matte, refracted, split;
  // The denoiser's guides. They follow mirrors and clear glass to the first surface that is neither.
  bool guiding;
  vec4 albedo;
  vec3 normal;
  // Below 0 until the floor mirrors it, and then how much of it the floor shows.
  float mirrored;
};

Path startPath(Ray ray) {
  return Path(ray, vec3(1.0), vec4(0.0, 0.0, 0.0, 1.0), 0.0, 0.0, 0, 0, ivec4(0), true, false, false, false, false, true, vec4(0.0), vec3(0.0), -1.0);
}

void gather(inout Path path, vec3 radiance, bool mayBeCaustic) {
  vec3 light = uExposure * path.weight * radiance;
  path.light.rgb += path.scattered && mayBeCaustic ? light * min(1.0, uCausticLimit / max(largest(light), 1e-20)) : light;
}

// Of light that a bounce has found.
void gather(inout Path path, vec3 radiance) { gather(path, radiance, !path.matte); }

void escape(inout Path path) {
  vec4 sky = vec4(0.0);
#ifdef SKY
  vec3 direction = path.ray.direction;
#ifdef GROUNDED_SKY
  if (path.seesThrough) direction = groundedDirection(path.ray.origin - uEye, direction);
#endif
  sky = skyAt(direction);
#endif
  if (path.seesThrough && ((path.bounces == 0 ? uSkyShown.x : uSkyShown.y) == 0 || path.mirrored >= 0.0 && path.bounces == 0)) {
    // Alpha lets the background through as far as every channel passes.
    float neutral = min(path.weight.r, min(path.weight.g, path.weight.b));
    path.light += vec4(uBackdrop * (path.weight - neutral), -neutral);
  } else gather(path, sky.rgb * misWeight(path.pdf, sky.w));
  // No surface will tell of the detail in what a mirror shows of the sky, so that stands for an albedo.
  if (path.guiding) path.albedo.rgb = path.light.rgb / (0.5 + largest(path.light.rgb));
}

#ifdef MIRROR_FLOOR
#include <ground/fade>
// Its height, how much it shows, the height at which that has faded, and whether it fades within the frame.
uniform vec4 uMirror;
uniform vec2 uPictureSize;

// Turns a ray from the camera that has met nothing at the floor. Gives whether it meets that.
bool mirror(inout Path path) {
  Ray ray = path.ray;
  if (path.steps > 0 || path.mirrored >= 0.0 || ray.direction.y >= 0.0 || uEye.y <= uMirror.x) return false;
  path.ray = Ray(ray.origin + ray.direction * (uMirror.x - ray.origin.y) / ray.direction.y, ray.direction * vec3(1.0, -1.0, 1.0), FAR);
  path.mirrored = 0.0;
  return true;
}
#endif

void lightDirectly(inout Path path, Point p, Bsdf bsdf, vec3 aside, vec2 random) {
  Light light = sampleLight(p.position + aside, random);
  vec4 reflected = evaluateBsdf(bsdf, light.direction, light.pdf == 0.0 && !path.scattered);
  vec3 radiance = reflected.rgb * light.radiance * misWeight(light.pdf, reflected.w);
  if (largest(radiance) > 0.0) {
    radiance *= visibility(p.position + (dot(light.direction, bsdf.frame[2]) > 0.0 ? aside : -aside), light);
    gather(path, radiance, true);
  }
}

// Takes a path to its next surface and turns it there. Gives whether it goes on.
bool advance(inout Path path, uint index, uint seed) {
  uint ignored = path.bounces == 0 ? HIDDEN_BACK | HIDDEN_FRONT : path.pdf > 0.0 ? CASTS_NO_SHADOW : 0u;
  Hit hit = trace(path.ray.origin, path.ray.direction, path.ray.reach, ignored, false);
#ifdef LIGHTS
  if (path.bounces > 0) {
    // Light sampling cannot see a lamp through glass or in a mirror, so here it is wide enough to be met.
    float widened = path.pdf > 0.0 ? 0.0 : path.scattered ? CAUSTIC_SPREAD : path.refracted ? GLINT_SPREAD : 0.0;
    vec2 span = path.travelled + vec2(0.0, hit.record == 0u ? FAR : hit.distance);
    vec3 from = path.ray.origin - path.travelled * path.ray.direction;
    gather(path, meetLamps(from, path.ray.direction, span, path.pdf, widened, sobol(index, seed + 3u).x));
  }
#endif
  if (hit.record == 0u) {
#ifdef MIRROR_FLOOR
    if (mirror(path)) return true;
#endif
    escape(path);
    return false;
  }
  // Shading takes as long as several traversal steps, and they also bound how long a dispatch lasts.
  turns += 8;
  Point p = pointAt(hit.record, hit.weights);
#ifdef MIRROR_FLOOR
  if (path.mirrored == 0.0) {
    path.mirrored = uMirror.y * mirrorFade(p.position.y - uMirror.x, uMirror.z);
    if (path.mirrored == 0.0) return false;
  }
#endif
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
    if (path.guiding) {
      path.guiding = !m.unlit && isClear(bsdf);
      vec3 albedo = (m.unlit ? vec3(0.0) : albedoOf(bsdf)) + uExposure * m.pbr.emission;
      path.albedo = vec4(path.weight * min(albedo, 1.0), path.guiding ? 0.0 : 1.0);
      path.normal = bsdf.frame[2];
    }
    if (m.unlit || path.bounces > uBounces) return false;
    lightDirectly(path, p, bsdf, aside, sobol(index, stepSeed + 1u));
    b = sampleBsdf(bsdf, choices.x, sobol(index, stepSeed + 2u));
    path.refracted = b.straight ? path.refracted : b.crosses && m.solid;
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
    path.matte = b.matte;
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
  int count = int(imageLoad(uCounts, pixel).x), before = count;
  if (count >= uGoal) return;
  Path path = startPath(Ray(vec3(0.0), vec3(0.0), 0.0));
  bool ended = true;
  do {
    if (ended) path = startPath(cameraRay(pixel, uint(count), seed));
    ended = !advance(path, uint(count), seed);
    if (ended) {
      vec4 light = all(lessThan(abs(path.light), vec4(FAR))) ? path.light : vec4(0.0, 0.0, 0.0, 1.0);
      float share = 1.0;
#ifdef MIRROR_FLOOR
      if (path.mirrored >= 0.0) {
        share = path.mirrored * frameFade(vec2(pixel + uCorner) + 0.5, uPictureSize, uMirror.w);
        light *= share;
        Path behind = startPath(cameraRay(pixel, uint(count), seed));
        escape(behind);
        light += (1.0 - light.a) * behind.light;
      }
#endif
      sums += light;
      halves += inFirstHalf(count) ? light : vec4(0.0);
      albedos += share * path.albedo;
      float bounced = path.bounces > 1 ? path.albedo.a * mean(light.rgb) : 0.0;
      normals += vec4(share * path.normal, bounced * bounced);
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
  imageStore(uCounts, pixel, vec4(count));
  imageStore(uNormals, pixel, normals);
  if (count < uGoal) unfinished = 1u;
}
