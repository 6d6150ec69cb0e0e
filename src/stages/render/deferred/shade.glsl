// Follows a material's surface function, and runs it on a record.
#include <deferred/record>
#include <output>

uniform usampler2DMS uRecords;
uniform sampler2DMS uDepths;
// Whether it draws the small picture of edges.ts, and what each pixel of that stands for.
uniform bool uInExtras;
uniform usampler2D uSamples;
uniform float uMaterialDepth;
uniform mat4 uClipToCameraRelative;
// The size of the view, which `uResolution` is not while the extras are drawn.
uniform vec2 uViewSize;
out vec4 outColor;

// The least of two by two pixels' values. llvmpipe would take the first one's level, even if it shows something else.
vec2 leastInSquare(vec2 value) {
  vec2 towards = 1.0 - 2.0 * vec2(ivec2(gl_FragCoord.xy) & 1);
  value = min(value, value + towards.x * dFdxFine(value));
  return min(value, value + towards.y * dFdyFine(value));
}

void main() {
  ivec3 at = ivec3(gl_FragCoord.xy, 0);
  int listed = int(texelFetch(uSamples, at.xy, 0).r);
  if (uInExtras) at = ivec3(listed >> 6 & 8191, listed >> 19, listed & 3);
  Record r = unpackRecord(texelFetch(uRecords, at.xy, at.z));
  float depth = texelFetch(uDepths, at.xy, at.z).r;
  bool own = depth > 0.0 && float(int(r.material)) == 32.0 * uMaterialDepth;
  recordedLevel = leastInSquare(own ? vec2(r.level, r.level - r.slant) : vec2(16.0));
  if (uInExtras) recordedLevel = vec2(wholeLevels(r));

  Surface s = blankSurface();
  s.pixel = vec2(at.xy) + 0.5;
  vec2 centre = 2.0 * s.pixel / uViewSize - 1.0;
  s.toEye = uOrthographic ? uCameraBack : -normalize(vec3(uClipToCameraRelative * vec4(centre, 1.0, 1.0)));
  // Depth is known at the sample, so the point is taken there too, to stay on its surface.
  // These are the standard places of four samples, in sixteenths.
  vec2 offset = vec2(ivec2(0xa2e6, 0xea62) >> 4 * at.z & 15);
  vec4 point = uClipToCameraRelative * vec4(centre + (offset / 8.0 - 1.0) / uViewSize, depth, 1.0);
  s.fromCamera = point.xyz / point.w;
  s.position = s.fromCamera + uCameraPosition;
  s.normal = s.meshNormal = quickNormalize(r.normal, s.toEye);
  s.tangent = quickNormalize(r.tangent - s.normal * dot(s.normal, r.tangent), s.normal.yzx);
  s.bitangent = r.handedness * cross(s.normal, s.tangent);
  s.normalVariance = MOST_NORMAL_VARIANCE * (r.bend * r.bend) * (r.bend * r.bend);
  s.uv = r.uv;
  surface(s);
  outColor = outputColor(vec4(s.color.rgb, 1.0));
}
