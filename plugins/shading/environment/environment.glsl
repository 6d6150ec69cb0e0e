// The light that reaches a surface from all around, under the keyword ENVIRONMENT. filter.ts lays out the atlas.
uniform sampler2D uEnvironment;
// The cosine and sine of its rotation, its intensity, and its blur as a background.
uniform vec4 uEnvironmentSettings;

vec3 toEnvironment(vec3 direction) {
  vec2 turn = uEnvironmentSettings.xy;
  return vec3(turn.x * direction.x - turn.y * direction.z, direction.y, turn.y * direction.x + turn.x * direction.z);
}

#ifdef GROUNDED_SKY
// Where the panorama was taken from, relative to the camera; then its height over the ground, and the dome's radius.
uniform vec4 uEnvironmentGround[2];

// The way from there to where a ray meets the ground or the dome.
vec3 groundedDirection(vec3 fromCamera, vec3 direction) {
  vec3 from = fromCamera - uEnvironmentGround[0].xyz;
  float above = from.y + uEnvironmentGround[1].x, radius = uEnvironmentGround[1].y, nearest = -dot(from, direction);
  float reach = nearest + sqrt(max(nearest * nearest + radius * radius - dot(from, from), 0.0));
  if (direction.y < 0.0 && above > 0.0) reach = min(reach, -above / direction.y);
  return normalize(from + reach * direction);
}
#endif

vec2 environmentPlace(vec3 direction) {
  vec3 d = toEnvironment(direction);
  vec2 place = d.xz / (abs(d.x) + abs(d.y) + abs(d.z));
  if (d.y < 0.0) place = (1.0 - abs(place.yx)) * (2.0 * step(0.0, place) - 1.0);
  return 0.5 + 0.5 * place;
}

vec3 readEnvironment(vec2 corner, float side, vec2 place) {
  return textureLod(uEnvironment, (corner + 1.0 + side * place) / vec2(772.0, 520.0), 0.0).rgb;
}

vec3 glossyStep(float level, vec2 place) {
  float side = ldexp(512.0, -int(level));
  return readEnvironment(level > 0.0 ? vec2(514.0, 510.0 - 2.0 * side + 2.0 * level) : vec2(0.0), max(side, 64.0), place);
}

// The average light in a GGX lobe about a direction.
vec3 environmentGlossy(vec3 direction, float roughness) {
  vec2 place = environmentPlace(direction);
  float lod = 4.0 * clamp(roughness, 0.0, 1.0), level = min(floor(lod), 3.0);
  return uEnvironmentSettings.z * mix(glossyStep(level, place), glossyStep(level + 1.0, place), lod - level);
}

// What a white matte surface with this normal gives back.
vec3 environmentDiffuse(vec3 normal) {
  return uEnvironmentSettings.z * readEnvironment(vec2(582.0, 454.0), 64.0, environmentPlace(normal));
}

vec3 environmentSheen(vec3 direction, float roughness) {
  vec2 place = environmentPlace(direction);
  float lod = 4.0 * clamp(roughness, 0.0, 1.0), level = min(floor(lod), 3.0);
  vec2 corner = vec2(582.0 + 34.0 * level, 388.0);
  vec3 smoother = readEnvironment(corner, 32.0, place), rougher = readEnvironment(corner + vec2(34.0, 0.0), 32.0, place);
  return uEnvironmentSettings.z * mix(smoother, rougher, lod - level);
}
