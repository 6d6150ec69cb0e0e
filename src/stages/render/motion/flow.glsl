// Where a surface shows in the neighbouring frames, through any lens. optics.ts has the same lenses for the CPU.
#include <motion/table>

const int NOW = 2;
const float PINHOLE = 0.0, PARALLEL = 1.0, FISHEYE = 2.0, ALL_AROUND = 3.0;

// For each of the three frames: from this camera's place to that one's axes, as OpenCV has them.
uniform mat4 uMomentViews[3];
// And its lens, by columns: fx, fy, cx and cy; the first four coefficients; the others; skew, kind and widest angle.
uniform mat4 uMomentLenses[3];
uniform ivec2 uMomentSizes[3];
// What each neighbour sees at each pixel, top row first: the point from its own camera, and the flat normal there.
uniform highp sampler2D uNextPoints, uNextNormals, uPreviousPoints, uPreviousNormals;

// Its z is 0 where the lens cannot see the point.
vec3 pixelOf(vec3 fromCamera, int moment) {
  mat4 lens = uMomentLenses[moment];
  vec3 p = vec3(uMomentViews[moment] * vec4(fromCamera, 1.0));
  vec4 k = lens[1], later = lens[2];
  float kind = lens[3].y, off = length(p.xy), angle = atan(off, p.z);
  vec2 at = p.xy;
  if (kind == ALL_AROUND) at = vec2(atan(p.x, p.z), atan(p.y, length(p.xz)));
  if (kind == FISHEYE) {
    float square = angle * angle;
    at *= angle / max(off, 1e-30) * (1.0 + square * (k.x + square * (k.y + square * (k.z + square * k.w))));
  }
  if (kind == PINHOLE) {
    at /= max(p.z, 1e-30);
    float square = dot(at, at);
    at = at * (1.0 + square * (k.x + square * (k.y + square * later.x))) /
      (1.0 + square * (later.y + square * (later.z + square * later.w))) +
      2.0 * at.x * at.y * k.zw + (square + 2.0 * at * at) * k.wz;
  }
  bool seen = kind == PINHOLE ? p.z > 0.0 && angle <= lens[3].z : kind != FISHEYE || angle <= lens[3].z;
  return seen ? vec3(lens[0].xy * at + vec2(lens[3].x * at.y, 0.0) + lens[0].zw, 1.0) : vec3(0.0);
}

// In pixels, with y down. It is 0 for a point that goes where the lens cannot see.
vec2 flowOf(SurfacePoint p, int to) {
  vec3 then = pixelOf(p.fromCamera + p.motions[to], to);
  vec2 flow = then.z * (then.xy - pixelOf(p.fromCamera, NOW).xy);
  // Across a panorama's seam it takes the short way.
  float width = radians(360.0) * uMomentLenses[NOW][0].x;
  if (uMomentLenses[NOW][3].y == ALL_AROUND) flow.x -= width * round(flow.x / width);
  return flow;
}

bool isBehind(SurfacePoint p, int to, highp sampler2D points, highp sampler2D normals) {
  // In widths of a pixel. The nearest pixel's own sample lies up to 0.7 of one away.
  const float TOLERANCE = 1.5;
  vec3 moved = p.fromCamera + p.motions[to], at = pixelOf(moved, to);
  ivec2 size = uMomentSizes[to], pixel = ivec2(floor(at.xy + 0.5));
  if (at.z == 0.0 || any(lessThan(pixel, ivec2(0))) || any(greaterThanEqual(pixel, size))) return true;
  pixel = min(pixel, textureSize(points, 0) - 1);
  vec4 seen = texelFetch(points, pixel, 0);
  mat4 view = uMomentViews[to];
  vec3 point = vec3(view * vec4(moved, 1.0)), gap = point - mat3(view) * seen.xyz;
  vec3 normal = mat3(view) * texelFetch(normals, pixel, 0).xyz;
  bool parallel = uMomentLenses[to][3].y == PARALLEL;
  float least = TOLERANCE * (parallel ? 1.0 : length(point)) / uMomentLenses[to][0].y;
  // A slanted surface is further at one place than at the next, so the point must lie behind that surface's plane too.
  return seen.w > 0.0 && (parallel ? gap.z : dot(gap, normalize(point))) > least && -dot(gap, normal) > least / 3.0;
}

// Whether a neighbouring frame does not show the point: it is outside that picture, or behind something.
bool isHidden(SurfacePoint p, int to) {
  return to == NEXT ? isBehind(p, NEXT, uNextPoints, uNextNormals) : isBehind(p, PREVIOUS, uPreviousPoints, uPreviousNormals);
}
