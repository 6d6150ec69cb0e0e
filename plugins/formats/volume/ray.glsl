// A pixel's ray through the voxels of a layer. Distances along it are in world units, from the place on the box that is
// being drawn.
uniform float _Step;
uniform sampler2D uMeshDepth;
uniform vec4 uTile;

// llvmpipe silently ends loops after 65,535 turns in all, and pixels that run side by side share them. This many
// samples leave room for that, and still meet every voxel on the diagonal of its largest volume.
#ifdef HAS_OVERLAY
const float MOST_SAMPLES = 1800.0;
#else
const float MOST_SAMPLES = 3600.0;
#endif
const float ENDLESS = 1e30;

struct Ray {
  mat3 worldToVoxels;
  vec3 start;
  vec3 direction;
  // The distance to the start, and from there to the end.
  float lead;
  float span;
  // A sample stands for one of `count` equal stretches of the ray, and lies at the same part of each.
  float count;
  float stretch;
  float jitter;
};

// What a ray shows, and the distance of the place that stands for it in the depth and normal passes.
struct Sight {
  vec4 color;
  float reach;
  vec3 normal;
};

// Keeps a direction fit to divide by.
vec3 offAxis(vec3 direction) {
  return mix(direction, vec3(1e-20), lessThan(abs(direction), vec3(1e-20)));
}

// The distance at which the ray has a depth, which is 1 at the near plane.
float reachOfDepth(Surface s, float depth) {
  vec4 clip = uCameraRelativeToClip * vec4(s.fromCamera, 1.0), rate = uCameraRelativeToClip * vec4(-s.toEye, 0.0);
  return (clip.z - depth * clip.w) / (depth * rate.w - rate.z);
}

// The distance to the mesh that the ray meets before it leaves the box, if it meets one.
float reachOfMesh(Surface s) {
// The depth is the camera's, and shadows are drawn from elsewhere.
#if defined(SLICE) || !(defined(OUTPUT_COLOR) || defined(OUTPUT_LIGHT) || defined(OUTPUT_DATA))
  return ENDLESS;
#else
  vec2 at = (gl_FragCoord.xy - uTile.xy) / uTile.zw;
  float depth = textureLod(uMeshDepth, at, 0.0).r, farthest = depth;
#ifdef MULTISAMPLED
  // On a mesh's outline some of the pixel's samples pass it, so the ray goes on and the depth test decides for each.
  vec4 around = min(textureGather(uMeshDepth, at - 0.5 / uTile.zw), textureGather(uMeshDepth, at + 0.5 / uTile.zw));
  farthest = min(least(around.xyz), around.w);
#endif
  return farthest > gl_FragCoord.z ? reachOfDepth(s, depth) : ENDLESS;
#endif
}

// The part of the ray that is within a layer, and between two distances.
Ray castRay(int layer, Surface s, float from, float to) {
  mat4 toVoxels = OF_LAYER(toVoxels);
  Ray ray;
  ray.worldToVoxels = mat3(toVoxels) * inverse(s.axes);
  ray.direction = offAxis(ray.worldToVoxels * -s.toEye);
  vec3 origin = (toVoxels * vec4(s.localPosition, 1.0)).xyz;
  vec3 toLow = -origin / ray.direction, toHigh = (volumeSize(layer) - origin) / ray.direction;
  ray.lead = max(-least(-min(toLow, toHigh)), from);
  ray.span = min(least(max(toLow, toHigh)), to) - ray.lead;
  ray.start = origin + ray.lead * ray.direction;
  ray.count = min(ceil(max(ray.span, 0.0) * length(ray.direction) / _Step), MOST_SAMPLES);
  ray.stretch = ray.span / max(ray.count, 1.0);
#if defined(OUTPUT_COLOR) || defined(OUTPUT_LIGHT)
  // Trades bands for a fine grain. These two steps spread neighbouring pixels evenly.
  ray.jitter = fract(dot(floor(gl_FragCoord.xy), vec2(0.7548777, 0.5698403)));
#else
  ray.jitter = 0.5;
#endif
  if (reads(layer, LABELS)) ray.jitter = 0.0;
  return ray;
}

vec3 placeOf(Ray ray, float index) {
  return ray.start + (index + ray.jitter) * ray.stretch * ray.direction;
}

// How many samples lie before the far side of a cube in a grid of them.
float samplesToLeave(vec3 cube, float side, vec3 place, vec3 stride) {
  return least(((cube + step(0.0, stride)) * side - place) / stride);
}

// Moves `index` on to the next sample whose level is above `threshold`, or past the ray's end. It is a loop of its own
// because llvmpipe runs both sides of a branch: only so does empty space cost no shading.
float seek(int layer, Ray ray, inout float index, float threshold) {
  float level = EMPTY;
  vec3 stride = offAxis(ray.stretch * ray.direction), lastBrick = ceil(volumeSize(layer) / BRICK) - 1.0;
  while (index < ray.count) {
    vec3 place = placeOf(ray, index);
    level = levelAt(layer, place);
    if (level > threshold) break;
    vec3 brick = clamp(floor(place / BRICK), vec3(0.0), lastBrick);
    float toNextBrick = samplesToLeave(brick, BRICK, place, stride);
    bool mayShow = peakOf(layer, brick) > threshold;
    if (reads(layer, LABELS)) {
      // Even steps would miss voxels' corners and fray a label's outline, so these go from each voxel to the next.
      float toNextVoxel = samplesToLeave(floor(place + NUDGE), 1.0, place + NUDGE, stride);
      index += max(mayShow ? toNextVoxel : toNextBrick, 0.0) + max(NUDGE / length(stride), 1e-3);
    } else index += mayShow ? 1.0 : max(ceil(toNextBrick), 1.0);
  }
  return level;
}
