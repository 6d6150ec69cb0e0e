// Projects splats to Gaussians on the picture, as in Kerbl, Kopanas, Leimkühler and Drettakis 2023, "3D Gaussian
// Splatting for Real-Time Radiance Field Rendering".
#include "records.glsl"
layout(local_size_x = 64) in;

uniform sampler3D uSplats;
// The first splat, the record that it gets, and how many follow. They may pass what a float counts, so each is in two.
uniform ivec2 uFirstSplat;
uniform ivec2 uFirstRecord;
uniform int uCount;
// Which splat of the buffer of marks the first is.
uniform int uFirstMark;
uniform int uId;
// From the cloud's space to the camera's; from that to pixels, times the divisor in z; and to the axes of the world.
uniform mat4 uToCamera;
uniform mat4 uToPixels;
uniform mat3 uCameraToWorld;
// Turns a direction from the camera's axes to the cloud's.
uniform mat3 uToCloudAxes;
uniform vec2 uDepthRange;
// The middle and the radius of a subject that its surroundings must not hide, in the cloud's space; or zeros.
uniform vec4 uCutaway;
// Of the tile; and the picture's corner and size.
uniform vec2 uSize;
uniform vec4 uPicture;

layout(rgba32f) writeonly uniform image2D uPlaces;
layout(rgba32f) writeonly uniform image2D uShapes;
layout(rgba32f) writeonly uniform image2D uColors;
// For each splat: what it is sorted by, or NO_RECORD; then the first and the last bin that it touches, as y << 16 | x.
layout(std430) writeonly buffer Marks { uint marks[]; };

const float BIN = 8.0;
// In square pixels. Training adds it, so that no splat is narrower than a pixel.
const float BLUR = 0.3;
// Further outside the picture than this part of it, the projection is no longer taken to stretch a splat.
const float GUARD = 0.15;

#if defined(DEGREE_3)
const int HARMONIC_TEXELS = 4;
#elif defined(DEGREE_2)
const int HARMONIC_TEXELS = 2;
#elif defined(DEGREE_1)
const int HARMONIC_TEXELS = 1;
#else
const int HARMONIC_TEXELS = 0;
#endif

ivec3 firstTexel = ivec3(0);

vec4 texel(int index) {
  return texelFetch(uSplats, firstTexel + ivec3(index, 0, 0), 0);
}

vec3 weighted(int index, vec4 harmonics) {
  if (index >= HARMONIC_TEXELS) return vec3(0.0);
  vec4 words = texel(4 + index);
  return mat4x3(bytesOf(words.x), bytesOf(words.y), bytesOf(words.z), bytesOf(words.w)) * harmonics;
}

vec3 colorAlong(vec3 sight) {
  float x = sight.x, y = sight.y, z = sight.z, xx = x * x, yy = y * y, zz = z * z;
  vec3 first = 0.48860251 * vec3(-y, z, -x);
  vec3 sum = weighted(0, vec4(first, HARMONIC_TEXELS > 1 ? 1.09254843 * x * y : 0.0));
  sum += weighted(1, vec4(-1.09254843 * y * z, 0.31539157 * (3.0 * zz - 1.0), -1.09254843 * x * z, 0.54627422 * (xx - yy)));
  sum += weighted(2, vec4(
    -0.59004359 * y * (3.0 * xx - yy), 2.89061144 * x * y * z, -0.45704580 * y * (5.0 * zz - 1.0), 0.37317633 * z * (5.0 * zz - 3.0)
  ));
  sum += weighted(3, vec4(-0.45704580 * x * (5.0 * zz - 1.0), 1.44530572 * z * (xx - yy), -0.59004359 * x * (xx - 3.0 * yy), 0.0));
  vec4 constant = texel(3);
  vec3 color = max(constant.rgb + constant.a * sum, 0.0);
#ifdef ENCODE_COLORS
  color = encodeColor(color);
#endif
  return color;
}

mat3 turnOf(vec4 q) {
  vec3 twice = 2.0 * q.xyz, w = q.w * twice;
  return mat3(2.0 * q.w * q.w - 1.0) + outerProduct(twice, q.xyz) + mat3(0.0, w.z, -w.y, -w.z, 0.0, w.x, w.y, -w.x, 0.0);
}

// Along its shortest axis, on the side that is seen.
vec3 normalOf(mat3 axes, vec3 scale, vec3 sight) {
  vec3 normal = scale.x <= min(scale.y, scale.z) ? cross(axes[1], axes[2]) : cross(axes[0], scale.y <= scale.z ? axes[2] : axes[1]);
  if (!(length(normal) > 0.0)) normal = sight;
  return uCameraToWorld * normalize(dot(normal, sight) > 0.0 ? -normal : normal);
}

// How much is left of a splat. Those in front of the subject go, and fade first so that none pops as the camera turns.
float leftByCutaway(vec3 position) {
  if (uCutaway.w == 0.0) return 1.0;
  vec3 offset = (position - uCutaway.xyz) / uCutaway.w;
  float towardsCamera = (offset * uToCloudAxes).z;
  return 1.0 - smoothstep(1.0, 1.3, length(offset)) * smoothstep(0.3, 0.8, towardsCamera);
}

// Bits whose order as a whole number is that of the float.
uint sortable(float value) {
  uint bits = floatBitsToUint(value);
  return value < 0.0 ? ~bits : bits | 0x80000000u;
}

uint packBin(vec2 pixel) {
  uvec2 bin = uvec2(pixel / BIN);
  return bin.y << 16 | bin.x;
}

void main() {
  int index = int(gl_GlobalInvocationID.x), splat = (uFirstSplat.x << 12) + uFirstSplat.y + index;
  if (index >= uCount) return;
  firstTexel = ivec3((splat & 255) * (4 + HARMONIC_TEXELS), splat >> 8 & 63, splat >> 14);
  vec4 middle = texel(0);
  middle.w *= leftByCutaway(middle.xyz);
  vec3 point = vec3(uToCamera * vec4(middle.xyz, 1.0)), scale = texel(2).xyz;
  vec3 projected = vec3(uToPixels * vec4(point, 1.0));
  vec2 pixel = projected.xy / projected.z, guarded = clamp(pixel, uPicture.xy - GUARD * uPicture.zw, uPicture.xy + (1.0 + GUARD) * uPicture.zw);

  // How far each of its axes reaches across and up the picture. The covariance is the products of these.
  mat3 axes = mat3(uToCamera) * turnOf(texel(1)), rows = transpose(mat3(uToPixels));
  vec3 across = (rows[0] - guarded.x * rows[2]) * axes * scale / projected.z;
  vec3 up = (rows[1] - guarded.y * rows[2]) * axes * scale / projected.z;
  vec2 variance = vec2(dot(across, across), dot(up, up)) + BLUR;
  // The usual difference of products would cancel for a long, thin splat.
  float sharp = dot(cross(across, up), cross(across, up)), blurred = sharp + BLUR * (variance.x + variance.y - BLUR);
#ifdef ANTIALIASED
  middle.w *= sqrt(sharp / blurred);
#endif
  float depth = -point.z, strength = log2(max(middle.w, 1e-9));
  vec2 reach = sqrt(2.0 * log(2.0) * max(strength - FAINTEST, 0.0) * variance);
  vec2 first = max(ceil(pixel - reach - 0.5), 0.0), last = min(floor(pixel + reach - 0.5), uSize - 1.0);
  bool shown = strength > FAINTEST && depth > uDepthRange.x && depth < uDepthRange.y && blurred < 1e30 &&
    all(lessThanEqual(first, last));
  int mark = 3 * (uFirstMark + index);
#ifdef BY_DISTANCE
  marks[mark] = shown ? sortable(length(point)) : NO_RECORD;
#else
  marks[mark] = shown ? sortable(depth) : NO_RECORD;
#endif
  if (!shown) return;
  marks[mark + 1] = packBin(first);
  marks[mark + 2] = packBin(last);

  vec3 sight = rows[2].z == 0.0 ? vec3(0.0, 0.0, -1.0) : normalize(point);
  float a = sqrt(variance.y / blurred);
  vec3 shape = vec3(a, -a * dot(across, up) / variance.y, inversesqrt(variance.y)) * inversesqrt(2.0 * log(2.0));
  ivec2 record = texelOfRecord(uint((uFirstRecord.x << 12) + uFirstRecord.y + index));
  imageStore(uPlaces, record, vec4(pixel, depth, strength));
  imageStore(uShapes, record, vec4(shape, uId));
  imageStore(uColors, record, vec4(colorAlong(normalize(uToCloudAxes * sight)), wordOf(127.0 * normalOf(axes, scale, sight))));
}
