// Absorbs light along a ray, and lights the boundaries that it meets.

// A ray ends once no more than this could still show through.
const float SPENT = 0.002;

// Around the volume and in its holes the level counts as 0, so that a cut through tissue has a surface too.
float boundedLevelAt(int layer, vec3 place) {
  return insideBy(layer, place) >= 0.0 ? max(levelAt(layer, place), 0.0) : 0.0;
}

// Labels cannot be filtered, so whether each of the 27 voxels around a place has its label is filtered in their stead.
// These three functions spell out what loops would say, to spare llvmpipe's turns.
float isLabel(int layer, vec3 place, float label) {
  return float(insideBy(layer, place) >= 0.0 && labelAt(layer, place) == label);
}

vec3 labelRow(int layer, vec3 place, float label) {
  const vec3 X = vec3(1.0, 0.0, 0.0);
  return vec3(isLabel(layer, place - X, label), isLabel(layer, place, label), isLabel(layer, place + X, label));
}

mat3 labelSheet(int layer, vec3 place, float label) {
  const vec3 Y = vec3(0.0, 1.0, 0.0);
  return mat3(labelRow(layer, place - Y, label), labelRow(layer, place, label), labelRow(layer, place + Y, label));
}

vec3 labelFallAt(int layer, vec3 place) {
  const vec3 Z = vec3(0.0, 0.0, 1.0);
  vec3 middle = floor(place + NUDGE) + 0.5, low = 0.5 - (place - middle), high = 1.0 - low;
  // A quadratic B-spline's three weights, and their slopes, with a column for each axis.
  mat3 weights = transpose(mat3(0.5 * low * low, 0.5 + low * high, 0.5 * high * high));
  mat3 slopes = transpose(mat3(low, high - low, -high));
  float label = labelAt(layer, middle);
  mat3 below = labelSheet(layer, middle - Z, label), level = labelSheet(layer, middle, label);
  mat3 above = labelSheet(layer, middle + Z, label);
  mat3 mean = weights[2].x * below + weights[2].y * level + weights[2].z * above;
  mat3 fall = slopes[2].x * below + slopes[2].y * level + slopes[2].z * above;
  return vec3(dot(slopes[0], mean * weights[1]), dot(weights[0], mean * slopes[1]), dot(weights[0], fall * weights[1]));
}

// How much the level falls over two voxels, along each of the volume's axes.
vec3 fallAt(int layer, vec3 place) {
  if (isLabelled(layer)) return labelFallAt(layer, place);
  const vec2 STEP = vec2(1.0, 0.0);
  return vec3(
    boundedLevelAt(layer, place - STEP.xyy) - boundedLevelAt(layer, place + STEP.xyy),
    boundedLevelAt(layer, place - STEP.yxy) - boundedLevelAt(layer, place + STEP.yxy),
    boundedLevelAt(layer, place - STEP.yyx) - boundedLevelAt(layer, place + STEP.yyx)
  );
}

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

Sight look(int layer, Surface s, Ray ray) {
  float layersPerSample = ray.stretch * length(inverse(s.axes) * s.toEye) / OF_LAYER(thickness);
  vec3 light = toLight(s.toEye), halfway = normalize(light + s.toEye), sum = vec3(0.0), sampled = ray.start;
  float passing = 1.0, reach = 0.0;
  for (float index = 0.0; index < ray.count && passing > SPENT; index++) {
    float level = seek(layer, ray, index, OF_LAYER(clearUpTo));
    if (index >= ray.count) break;
    vec3 place = placeOf(ray, index);
    vec4 tissue = colorAt(layer, place, level);
    // Beer's law: over n layers, the light that one layer passes is raised to the nth power.
    float halvings = -log2(max(1.0 - tissue.a, 1e-30)) * layersPerSample;
    // However little of it a sample stands for, a solid label shows alone.
    if (reads(layer, LABELS) && tissue.a == 1.0) halvings = 1e4;
    float passed = passing * exp2(-halvings);
#ifdef SHADED
    vec3 fall = fallAt(layer, place);
    tissue.rgb = lit(tissue.rgb, fall, safeNormalize(fall * ray.worldToVoxels, s.toEye), light, halfway);
#endif
    sum += (passing - passed) * tissue.rgb;
    if (passing == 1.0) reach = index * ray.stretch;
    if (passing > 0.5) sampled = place;
    if (passing > 0.5 && passed <= 0.5) reach = (index + log2(2.0 * passing) / halvings) * ray.stretch;
    passing = passed;
#if defined(OUTPUT_DATA) || defined(OUTPUT_SHADOW)
    if (passing <= 0.5) break;
#endif
  }
  vec4 color = vec4(sum / max(1.0 - passing, 1e-9), passing > SPENT ? 1.0 - passing : 1.0);
  // Normals point towards lower values, unless it is the low ones that the transfer function shows.
  float outwards = !isLabelled(layer) && OF_LAYER(opacities[0]) > OF_LAYER(opacities[POINTS - 1]) ? -1.0 : 1.0;
  vec3 fall = outwards * fallAt(layer, isLabelled(layer) ? sampled : ray.start + reach * ray.direction);
  return Sight(color, ray.lead + reach, safeNormalize(fall * ray.worldToVoxels, s.toEye));
}
