// Draws a volume on the far faces of its box. Colours here are sRGB values. They stand for data, and so skip tone mapping.
#define DISPLAY_COLORS
#include "ray.glsl"

const int POINTS = 64;
uniform float _Levels[POINTS];
uniform float _Colors[192];
uniform float _Opacities[POINTS];
uniform float _ClearUpTo;
uniform float _Thickness;
// The volume's bounds in the mesh's space, and the part of the way across them that each slice lies at, or -1.
uniform vec3 _Center;
uniform vec3 _Size;
uniform vec3 _Slices;

// What a ray shows, and the place that stands for it in the depth and normal passes.
struct Sight {
  vec4 color;
  float reach;
  vec3 normal;
};

vec4 pointAt(int index) {
  return vec4(_Colors[3 * index], _Colors[3 * index + 1], _Colors[3 * index + 2], _Opacities[index]);
}

vec4 transfer(float level) {
  int below = 0;
  for (int bit = 5; bit >= 0; bit--) below += _Levels[below + (1 << bit)] <= level ? 1 << bit : 0;
  int above = min(below + 1, POINTS - 1);
  float part = (level - _Levels[below]) / max(_Levels[above] - _Levels[below], 1e-12);
  return mix(pointAt(below), pointAt(above), clamp(part, 0.0, 1.0));
}

#if defined(SLICE)
Sight look(Surface s, Ray ray, mat3 worldToVoxels) {
  mat3 worldToLocal = inverse(s.axes);
  vec3 direction = offAxis(worldToLocal * -s.toEye);
  // The subject's right is -X.
  vec3 planes = _Center + vec3(-1.0, 1.0, 1.0) * (_Slices - 0.5) * _Size;
  vec3 reaches = (planes - s.localPosition) / direction - ray.lead;
  // Keeps a slice that lies on a face of the box.
  float slack = 0.01 / length(ray.direction);
  Sight sight = Sight(vec4(0.0), ray.span + slack, s.toEye);
  for (int axis = 0; axis < 3; axis++) {
    float reach = reaches[axis], level = levelAt(ray.start + reach * ray.direction);
    if (_Slices[axis] < 0.0 || reach < -slack || reach > sight.reach || level == EMPTY) continue;
    vec3 normal = -sign(direction[axis]) * normalize(transpose(worldToLocal)[axis]);
    sight = Sight(vec4(transfer(level).rgb, 1.0), reach, normal);
  }
  return sight;
}

#elif defined(MIP)
Sight look(Surface s, Ray ray, mat3 worldToVoxels) {
  float peak = EMPTY, peakIndex = 0.0;
  for (float index = 0.0; index < ray.count; index++) {
    float level = seek(ray, index, peak);
    if (index >= ray.count) break;
    peak = level;
    peakIndex = index;
  }
  return Sight(vec4(transfer(peak).rgb, peak == EMPTY ? 0.0 : 1.0), (peakIndex + ray.jitter) * ray.stretch, s.toEye);
}

#else
// A ray ends once no more than this could still show through.
const float SPENT = 0.002;

// The light is above the camera's left shoulder, so that every view is lit alike.
vec3 toLight(vec3 toEye) {
  mat4 rows = transpose(uCameraRelativeToClip);
  vec3 up = normalize(rows[1].xyz - dot(rows[1].xyz, uCameraBack) * uCameraBack);
  return normalize(toEye + 0.6 * up - 0.45 * cross(up, uCameraBack));
}

vec3 lit(vec3 color, vec3 fall, vec3 normal, vec3 light, vec3 halfway) {
  const float AMBIENT = 0.3, GLOSS = 0.15, SHININESS = 40.0, CLEAR_FALL = 0.03;
  // Both sides are lit alike, or a boundary seen edge-on would be speckled.
  vec3 shaded = color * mix(AMBIENT, 1.0, abs(dot(normal, light)));
  shaded += GLOSS * pow(max(abs(dot(normal, halfway)), 1e-3), SHININESS);
  // Within even tissue the normal is only noise.
  return mix(color, shaded, smoothstep(0.0, CLEAR_FALL, length(fall)));
}

Sight look(Surface s, Ray ray, mat3 worldToVoxels) {
  float layersPerSample = ray.stretch * length(inverse(s.axes) * s.toEye) / _Thickness;
  vec3 light = toLight(s.toEye), halfway = normalize(light + s.toEye), sum = vec3(0.0);
  float passing = 1.0, reach = 0.0;
  for (float index = 0.0; index < ray.count && passing > SPENT; index++) {
    float level = seek(ray, index, _ClearUpTo);
    if (index >= ray.count) break;
    vec4 tissue = transfer(level);
    // Beer's law: over n layers, the light that one layer passes is raised to the nth power.
    float halvings = -log2(max(1.0 - tissue.a, 1e-30)) * layersPerSample;
    float passed = passing * exp2(-halvings);
#ifdef SHADED
    vec3 fall = fallAt(placeOf(ray, index));
    tissue.rgb = lit(tissue.rgb, fall, safeNormalize(fall * worldToVoxels, s.toEye), light, halfway);
#endif
    sum += (passing - passed) * tissue.rgb;
    if (passing == 1.0) reach = index * ray.stretch;
    if (passing > 0.5 && passed <= 0.5) reach = (index + log2(2.0 * passing) / halvings) * ray.stretch;
    passing = passed;
#if defined(OUTPUT_DATA) || defined(OUTPUT_SHADOW)
    if (passing <= 0.5) break;
#endif
  }
  vec4 color = vec4(sum / max(1.0 - passing, 1e-9), passing > SPENT ? 1.0 - passing : 1.0);
  // Normals point towards lower values, unless it is the low ones that the transfer function shows.
  float outwards = _Opacities[0] > _Opacities[POINTS - 1] ? -1.0 : 1.0;
  vec3 fall = outwards * fallAt(ray.start + reach * ray.direction);
  return Sight(color, reach, safeNormalize(fall * worldToVoxels, s.toEye));
}
#endif

vec3 decodeColor(vec3 color) {
  return mix(pow((max(color, 0.0) + 0.055) / 1.055, vec3(2.4)), color / 12.92, lessThan(color, vec3(0.04045)));
}

void surface(inout Surface s) {
#ifdef OUTPUT_SOLID
  discard;
#else
  mat3 worldToVoxels = mat3(_ToVoxels) * inverse(s.axes);
  Ray ray = castRay(s, worldToVoxels);
  Sight sight = look(s, ray, worldToVoxels);
  if (!(ray.span > 0.0 && sight.color.a > 0.0)) discard;
  s.color *= vec4(decodeColor(sight.color.rgb), sight.color.a);
  s.normal = sight.normal;
  s.fromCamera -= (ray.lead + sight.reach) * s.toEye;
  // Otherwise anything within the box would hide all of the volume before it.
  vec4 clip = uCameraRelativeToClip * vec4(s.fromCamera, 1.0);
  gl_FragDepth = clip.z / clip.w;
#endif
}
