// Light sampling: of the environment, an emissive triangle or a lamp.
#include <environment>

#ifdef SKY
uniform sampler2D uSky;
// From sky.ts: each texel's CDF and probability within its row, then the same for the row.
FLOAT_TABLE uSkyShares;
const ivec2 SKY_SIZE = ivec2(1024, 512);

float skyPdf(vec4 shares, float sine) {
  return uLightChances.x * shares.y * shares.w * float(SKY_SIZE.x * SKY_SIZE.y) / (2.0 * PI * PI * max(sine, 1e-6));
}

// The light from a direction, and in W the pdf that `sampleSky` has for it.
vec4 skyAt(vec3 direction) {
  vec3 d = toEnvironment(direction);
  float sine = length(d.xz);
  vec2 uv = vec2(atan(d.z, sine > 0.0 ? d.x : 1.0) / (2.0 * PI) + 0.5, atan(sine, d.y) / PI);
  vec4 shares = fetch(uSkyShares, clamp(ivec2(uv * vec2(SKY_SIZE)), ivec2(0), SKY_SIZE - 1));
  return vec4(uEnvironmentSettings.z * clamp(textureLod(uSky, uv, 0.0).rgb, 0.0, 1e9), skyPdf(shares, sine));
}

Light sampleSky(vec2 random) {
  ivec2 at = ivec2(0);
  for (int bit = 8; bit >= 0; bit--) at.y += fetch(uSkyShares, ivec2(0, at.y + (1 << bit))).z <= random.y ? 1 << bit : 0;
  for (int bit = 9; bit >= 0; bit--) at.x += fetch(uSkyShares, at + ivec2(1 << bit, 0)).x <= random.x ? 1 << bit : 0;
  vec4 shares = fetch(uSkyShares, at);
  vec2 uv = (vec2(at) + clamp((random - shares.xz) / max(shares.yw, 1e-30), 0.0, 1.0)) / vec2(SKY_SIZE);
  vec2 down = onCircle(0.5 * uv.y), around = down.y * onCircle(uv.x - 0.5), turn = uEnvironmentSettings.xy;
  vec3 direction = vec3(dot(turn, around), down.x, turn.x * around.y - turn.y * around.x);
  float pdf = max(skyPdf(shares, down.y), 1e-20);
  return Light(direction, FAR, uEnvironmentSettings.z * clamp(textureLod(uSky, uv, 0.0).rgb, 0.0, 1e9) / pdf, pdf);
}
#endif

// Spreads the unit square evenly over a triangle.
vec2 triangleWeights(vec2 random) { return sqrt(random.x) * vec2(1.0 - random.y, random.y); }

// For each emissive triangle: its CDF and probability, and its record in two halves.
FLOAT_TABLE uEmitters;
uniform int uEmitterCount;

uint recordOf(vec4 emitter) { return uint(emitter.z) << 12 | uint(emitter.w); }

float emitterPdf(Point p, vec3 direction, float distance) {
  return uLightChances.y * p.density * distance * distance / max(abs(dot(p.faceNormal, direction)), 1e-9);
}

Light sampleEmitters(vec3 from, vec2 random) {
  int at = 0, stride = 1 << findMSB(uEmitterCount);
  do {
    int next = min(at + stride, uEmitterCount - 1);
    at = fetch(uEmitters, cell(uint(next))).x <= random.x ? next : at;
    stride >>= 1;
    turns++;
  } while (stride > 0);
  vec4 emitter = fetch(uEmitters, cell(uint(at)));
  Point p = pointAt(recordOf(emitter), triangleWeights(vec2(saturate((random.x - emitter.x) / emitter.y), random.y)));
  Material m = materialAt(p);
  // The ray ends just short of the triangle, on the side that it comes from.
  vec3 way = p.position - from;
  way -= sign(dot(way, p.faceNormal)) * p.clearance * p.faceNormal;
  float distance = max(length(way), 1e-18), pdf = max(emitterPdf(p, way / distance, distance), 1e-20);
  // A bounce passes through what casts no shadow, and so leaves all of its light to be found here.
  bool bouncesMeetIt = (p.flags & CASTS_NO_SHADOW) == 0u;
  return Light(way / distance, 0.9999 * distance, m.cover * m.pbr.emission / pdf, bouncesMeetIt ? pdf : FAR);
}

Light sampleLight(vec3 from, vec2 random) {
  Light light = Light(vec3(0.0, 1.0, 0.0), 0.0, vec3(0.0), 0.0);
  vec3 within = (random.x - vec3(0.0, uLightChances.x, uLightChances.x + uLightChances.y)) / max(uLightChances, 1e-9);
#ifdef SKY
  light = sampleSky(vec2(min(within.x, 0.9999999), random.y));
#endif
#ifdef EMITTERS
  if (within.y >= 0.0) light = sampleEmitters(from, vec2(min(within.y, 0.9999999), random.y));
#endif
#ifdef LIGHTS
  if (within.z >= 0.0) light = sampleLamps(from, vec2(min(within.z, 0.9999999), random.y));
#endif
  return light;
}

// How much of a light gets past cut-outs, blended surfaces and clear sheets. A bounce finds what comes through other
// glass. The ground that catches shadows has no bounces, so for that it goes straight through all glass.
vec3 visibility(vec3 from, Light light) {
#ifdef SHEER_SURFACES
  vec3 passed = vec3(1.0);
  bool goesOn;
  int crossings = 0;
  do {
    Hit hit = trace(from, light.direction, light.distance, CASTS_NO_SHADOW, true);
    Point p = pointAt(hit.record, hit.weights);
    Material m = materialAt(p);
    float side = dot(p.faceNormal, light.direction) < 0.0 ? 1.0 : -1.0;
    Bsdf bsdf = bsdfOf(m, -light.direction, side, m.pbr.ior);
#ifdef CATCHER
    vec3 through = bsdf.sheet;
#else
    vec3 through = bsdf.sheetAlpha == 0.0 ? bsdf.sheet : vec3(0.0);
#endif
#if defined(SOLIDS) && defined(CATCHER)
    if (m.solid) {
      through = bsdf.glass * bsdf.tint * (1.0 - glassReflectance(bsdf, dot(bsdf.frame[2], bsdf.toEye)));
      if (side < 0.0) through *= exp(-field(p.material, ABSORPTION).rgb * hit.distance);
    }
#endif
    if (hit.record != 0u) passed *= (p.flags & SHEER) != 0u ? mix(vec3(1.0), m.unlit ? vec3(0.0) : through, m.cover) : vec3(0.0);
    from = p.position - side * p.clearance * p.faceNormal;
    light.distance -= hit.distance;
    goesOn = hit.record != 0u && largest(passed) > 1e-4;
  } while (goesOn && ++crossings < 64);
  return goesOn ? vec3(0.0) : passed;
#else
  return vec3(trace(from, light.direction, light.distance, CASTS_NO_SHADOW, true).record == 0u);
#endif
}
