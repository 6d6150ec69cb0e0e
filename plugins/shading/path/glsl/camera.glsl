// The pixels that a dispatch works on, and the rays that leave the camera through them.
layout(local_size_x = 32) in;

uniform usampler2D uPixels;
// The first of this dispatch's entries in uPixels, and the one after its last.
uniform ivec2 uSpan;
// A pixel is done when it has this many samples.
uniform int uGoal;
// Raised by an invocation that stopped short of that.
layout(std430) writeonly buffer Unfinished { uint unfinished; };

// Where the film lies in the picture.
uniform ivec2 uCorner;
uniform mat3 uCameraAxes;
// From a pixel to its place across the camera's axis: at a depth of 1, unless rays are parallel.
uniform mat3 uPixelToCamera;
uniform int uParallel;
// The depths of the near and far planes, the depth in focus, and the lens's radius.
uniform vec4 uLens;

// llvmpipe counts the loop iterations of up to eight invocations together, and ends their loops at 65,535.
const int MOST_TURNS = 6000;

struct Ray {
  vec3 origin, direction;
  float reach;
};

// Each run of the sequence is stratified, so the difference between two halves made of runs estimates the error.
bool inFirstHalf(int index) { return (index & (index < 8 ? 1 : index < 16 ? 4 : 8)) == 0; }

bool findPixel(out ivec2 pixel, out uint seed) {
  // llvmpipe gives each core a run of the groups, so they are shuffled, lest one get all the glass.
  uint group = gl_WorkGroupID.x * 7919u % gl_NumWorkGroups.x;
  int entry = uSpan.x + int(group * gl_WorkGroupSize.x + gl_LocalInvocationID.x);
  uint both = texelFetch(uPixels, cell(uint(min(entry, uSpan.y - 1))), 0).x;
  pixel = ivec2(both & 0xffffu, both >> 16);
  seed = hash(both + (uint(uCorner.y) << 16) + uint(uCorner.x));
  return entry < uSpan.y;
}

Ray cameraRay(ivec2 pixel, uint index, uint seed) {
  vec2 across = (uPixelToCamera * vec3(vec2(pixel + uCorner) + sobol(index, seed), 1.0)).xy;
  vec3 start = vec3(uParallel != 0 ? across : vec2(0.0), 0.0), way = vec3(across - start.xy, -1.0);
#ifdef DEPTH_OF_FIELD
  vec2 random = sobol(index, seed + 1u), onLens = uLens.w * sqrt(random.y) * onCircle(random.x);
  start.xy += onLens;
  way.xy -= onLens / uLens.z;
#endif
  return Ray(uEye + uCameraAxes * (start + uLens.x * way), normalize(uCameraAxes * way), (uLens.y - uLens.x) * length(way));
}
