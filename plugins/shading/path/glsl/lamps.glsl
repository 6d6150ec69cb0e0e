// The scene's own lights: drawing a direction to one, and finding those that a ray meets.

// The probabilities of sampling the environment, an emissive triangle and a lamp.
uniform vec3 uLightChances;

struct Light {
  vec3 direction;
  float distance;
  // The radiance divided by the PDF.
  vec3 radiance;
  // Per steradian. It is 0 for a lamp with no size, which no bounce can find.
  float pdf;
};

// The power heuristic of Veach and Guibas 1995, "Optimally Combining Sampling Techniques for Monte Carlo Rendering".
float misWeight(float pdf, float other) {
  float ratio = other / pdf;
  return pdf > 0.0 ? 1.0 / (1.0 + ratio * ratio) : 1.0;
}

#ifdef LIGHTS
// As <lights> has them: a place from the camera, radiance with the inverse of the range, a cone, and a shape.
layout(std430) readonly buffer Lights { mat4 lights[]; };
uniform int uLightCount;

// The least that a lamp spans, as the tangent of half its angle: in a caustic, and where the camera sees it in glass.
const float CAUSTIC_SPREAD = 0.2, GLINT_SPREAD = 0.04;
// Of more lamps than this, each sample looks at a share.
const int MOST_CANDIDATES = 16;

// A lamp as it is seen from a point.
struct Lamp {
  vec3 direction;
  float distance;
  // On a surface that faces it. For an area light that is a guess.
  vec3 irradiance;
  // The tangent of half the angle that it spans.
  float spread;
};

bool isArea(mat4 light) {
#ifdef AREA_LIGHTS
  return light[3].w < 0.0;
#else
  return false;
#endif
}

// Of an area light: the way that it shines, times its area.
vec3 faceOf(mat4 light) { return 4.0 * cross(light[2].xyz, light[3].xyz); }

Lamp lampFrom(mat4 light, vec3 from) {
  vec3 way = light[0].xyz + light[0].w * (uEye - from);
  float square = max(dot(way, way), 1e-20), distance = sqrt(square), reach = square * light[1].w * light[1].w;
  float ramp = saturate(dot(light[2], vec4(way / distance, 1.0))), strength = ramp * ramp / square;
  if (isArea(light)) strength = max(-dot(faceOf(light), way), 0.0) / distance / (square + length(faceOf(light)) / PI);
  vec3 irradiance = light[1].rgb * strength * saturate(1.0 - reach * reach);
  return Lamp(way / distance, light[0].w > 0.0 ? distance : FAR, irradiance, light[3].w / distance);
}

// One less the cosine of a spread, with no loss of precision where that is small.
float capOf(float spread) {
  float secant = sqrt(1.0 + spread * spread);
  return spread * spread / (secant * (secant + 1.0));
}

// A density over a lamp as it is weighed against a bounce's. Both sides take all lamps as equally likely.
float lampPdf(float own) { return own * uLightChances.z / float(uLightCount); }

// A direction towards one lamp, as if it were the only one.
Light sampleLamp(mat4 light, vec3 from, vec2 random) {
  Lamp lamp = lampFrom(light, from);
  if (isArea(light)) {
    vec3 way = lamp.distance * lamp.direction + mat2x3(light[2].xyz, light[3].xyz) * (2.0 * random - 1.0);
    float distance = max(length(way), 1e-10), seen = max(-dot(faceOf(light), way), 1e-20) / (distance * distance * distance);
    return Light(way / distance, distance, light[1].rgb * seen, lampPdf(1.0 / seen));
  }
  float cap = capOf(lamp.spread), drop = random.x * cap;
  vec3 direction = frameAbout(lamp.direction) * vec3(sqrt(drop * (2.0 - drop)) * onCircle(random.y), 1.0 - drop);
  return Light(direction, lamp.distance, lamp.irradiance, cap > 0.0 ? lampPdf(0.5 / (PI * cap)) : 0.0);
}

// Reservoir sampling, by how much light each candidate sends here.
Light sampleLamps(vec3 from, vec2 random) {
  int stride = (uLightCount + MOST_CANDIDATES - 1) / MOST_CANDIDATES, index = int(random.y * float(stride)), kept = 0;
  float total = 0.0, keptWorth = 0.0;
  do {
    float worth = index < uLightCount ? mean(lampFrom(lights[min(index, uLightCount - 1)], from).irradiance) : 0.0;
    total += worth;
    float chance = worth / max(total, 1e-30);
    if (random.x < chance) {
      kept = index;
      keptWorth = worth;
    }
    random.x = min(random.x < chance ? random.x / chance : (random.x - chance) / (1.0 - chance), 0.999999);
    index += stride;
    turns++;
  } while (index < uLightCount);
  Light light = sampleLamp(lights[kept], from, vec2(random.x, fract(random.y * float(stride))));
  light.radiance *= keptWorth > 0.0 ? total * float(stride) / (keptWorth * uLightChances.z) : 0.0;
  return light;
}

// The radiance of the lamps that a bounce of some density meets within a span of distances. They hide nothing.
vec3 meetLamps(vec3 from, vec3 direction, vec2 span, float pdf, float leastSpread, float random) {
  int stride = (uLightCount + MOST_CANDIDATES - 1) / MOST_CANDIDATES, index = int(random * float(stride));
  vec3 sum = vec3(0.0);
  do {
    mat4 light = lights[min(index, uLightCount - 1)];
    Lamp lamp = lampFrom(light, from);
    float cap = capOf(max(lamp.spread, leastSpread)), density = 0.5 / (PI * max(cap, 1e-20)), distance = lamp.distance;
    vec3 aside = direction - lamp.direction, radiance = lamp.irradiance * density;
    bool meets = 0.5 * dot(aside, aside) < cap;
    if (isArea(light)) {
      float facing = -dot(faceOf(light), direction);
      distance = -dot(faceOf(light), lamp.distance * lamp.direction) / max(facing, 1e-20);
      aside = distance * direction - lamp.distance * lamp.direction;
      meets = facing > 0.0 && abs(dot(aside, light[2].xyz)) < dot(light[2].xyz, light[2].xyz) &&
        abs(dot(aside, light[3].xyz)) < dot(light[3].xyz, light[3].xyz);
      density = distance * distance / facing;
      radiance = light[1].rgb;
    }
    if (meets && index < uLightCount && distance > span.x && distance <= span.y) sum += radiance * misWeight(pdf, lampPdf(density));
    index += stride;
    turns++;
  } while (index < uLightCount);
  return sum * float(stride);
}
#endif
