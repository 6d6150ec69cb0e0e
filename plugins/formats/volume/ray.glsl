// A pixel's ray through the voxels. Places are in voxels from the volume's corner, distances along the ray in world
// units, and a level is a value's place in the window, from 0 at its low end to 1 at its high end.
uniform sampler3D _Volume;
uniform sampler3D _Known;
uniform sampler3D _Peaks;
uniform mat4 _ToVoxels;
uniform vec2 _Window;
uniform float _Step;

const float BRICK = 8.0;
const float EMPTY = -2e30;
// llvmpipe silently ends loops after 65,535 turns in all, and pixels that run side by side share them. This many
// samples leave room for that, and still meet every voxel on the diagonal of its largest volume.
const float MOST_SAMPLES = 3600.0;

struct Ray {
  vec3 start;
  vec3 direction;
  float span;
  // From the place on the box that is being drawn to the start.
  float lead;
  // A sample stands for one of `count` equal stretches of the ray, and lies at the same part of each.
  float count;
  float stretch;
  float jitter;
};

vec3 volumeSize() {
  return vec3(textureSize(_Volume, 0));
}

float levelOf(float value) {
  return clamp((value - _Window.x) / (_Window.y - _Window.x), -1e20, 1e20);
}

float levelAt(vec3 place) {
  float value = textureLod(_Volume, place / volumeSize(), 0.0).r;
#ifdef HAS_HOLES
  float known = textureLod(_Known, place / volumeSize(), 0.0).r;
  return known < 0.5 ? EMPTY : levelOf(value / known);
#else
  return levelOf(value);
#endif
}

// Keeps a direction fit to divide by.
vec3 offAxis(vec3 direction) {
  return mix(direction, vec3(1e-20), lessThan(abs(direction), vec3(1e-20)));
}

float least(vec3 v) {
  return min(v.x, min(v.y, v.z));
}

// The part of the ray that is within the volume and past the near plane.
Ray castRay(Surface s, mat3 worldToVoxels) {
  vec3 origin = (_ToVoxels * vec4(s.localPosition, 1.0)).xyz;
  vec3 direction = offAxis(worldToVoxels * -s.toEye);
  vec3 toLow = -origin / direction, toHigh = (volumeSize() - origin) / direction;
  vec4 clip = uCameraRelativeToClip * vec4(s.fromCamera, 1.0), clipRate = uCameraRelativeToClip * vec4(-s.toEye, 0.0);
  float toNearPlane = (clip.z - clip.w) / (clipRate.w - clipRate.z);

  Ray ray;
  ray.lead = max(-least(-min(toLow, toHigh)), toNearPlane);
  ray.span = least(max(toLow, toHigh)) - ray.lead;
  ray.start = origin + ray.lead * direction;
  ray.direction = direction;
  ray.count = min(ceil(max(ray.span, 0.0) * length(direction) / _Step), MOST_SAMPLES);
  ray.stretch = ray.span / max(ray.count, 1.0);
#if defined(OUTPUT_COLOR) || defined(OUTPUT_LIGHT)
  // Trades bands for a fine grain. These two steps spread neighbouring pixels evenly.
  ray.jitter = fract(dot(floor(gl_FragCoord.xy), vec2(0.7548777, 0.5698403)));
#else
  ray.jitter = 0.5;
#endif
  return ray;
}

vec3 placeOf(Ray ray, float index) {
  return ray.start + (index + ray.jitter) * ray.stretch * ray.direction;
}

// Moves `index` on to the next sample whose level is above `threshold`, or past the ray's end. It is a loop of its own
// because llvmpipe runs both sides of a branch: only so does empty space cost no shading.
float seek(Ray ray, inout float index, float threshold) {
  float level = EMPTY;
  vec3 stride = offAxis(ray.stretch * ray.direction);
  while (index < ray.count) {
    vec3 place = placeOf(ray, index);
    level = levelAt(place);
    if (level > threshold) break;
    vec3 brick = clamp(floor(place / BRICK), vec3(0.0), vec3(textureSize(_Peaks, 0) - 1));
    float toNextBrick = least(((brick + step(0.0, stride)) * BRICK - place) / stride);
    index += levelOf(texelFetch(_Peaks, ivec3(brick), 0).r) > threshold ? 1.0 : max(ceil(toNextBrick), 1.0);
  }
  return level;
}

// Around the volume and in its holes the level counts as 0, so that a cut through tissue has a surface too.
float boundedLevelAt(vec3 place) {
  bool inside = least(min(place, volumeSize() - place)) >= 0.0;
  return inside ? max(levelAt(place), 0.0) : 0.0;
}

// How much the level falls over two voxels, along each of the volume's axes.
vec3 fallAt(vec3 place) {
  const vec2 STEP = vec2(1.0, 0.0);
  return vec3(
    boundedLevelAt(place - STEP.xyy) - boundedLevelAt(place + STEP.xyy),
    boundedLevelAt(place - STEP.yxy) - boundedLevelAt(place + STEP.yxy),
    boundedLevelAt(place - STEP.yyx) - boundedLevelAt(place + STEP.yyx)
  );
}
