// What a surface function may call.

// Texture coordinates as a texture's _UV, _ST and _Rotation place them.
vec2 placeUv(Surface s, int set, vec4 tilingOffset, float degrees_) {
  vec2 uv = (set == 0 ? s.uv : set == 1 ? s.uv1 : set == 2 ? s.uv2 : s.uv3) * tilingOffset.xy;
  float sine = sin(radians(degrees_)), cosine = cos(radians(degrees_));
  return vec2(cosine * uv.x + sine * uv.y, cosine * uv.y - sine * uv.x) + tilingOffset.zw;
}

// That of the flat triangle, where its slopes across the screen are known.
vec3 faceNormalOf(Surface s, vec3 otherwise) {
  return safeNormalize(cross(safeNormalize(s.across, vec3(0.0)), safeNormalize(s.up, vec3(0.0))), otherwise);
}

// From tangent space to the world: X along u, Y up the picture, Z the mesh's normal.
// A mesh without tangents gets them from the slopes of `uv` across the screen.
mat3 tangentFrame(Surface s, vec2 uv) {
  vec3 normal = s.meshNormal;
#ifdef HAS_TANGENTS
  return mat3(s.side * s.tangent, s.side * s.bitangent, normal);
#else
  vec2 uvAcross = dFdx(uv), uvUp = dFdy(uv);
  float winding = sign(uvAcross.x * uvUp.y - uvAcross.y * uvUp.x);
  vec3 alongU = winding * (s.across * uvUp.y - s.up * uvAcross.y);
  vec3 anyAxis = normalize(cross(abs(normal.y) < 0.999 ? vec3(0.0, 1.0, 0.0) : vec3(0.0, 0.0, -1.0), normal));
  vec3 tangent = safeNormalize(alongU - normal * dot(normal, alongU), anyAxis);
  // v runs down the picture, so an unmirrored one winds backwards on the screen.
  vec3 bitangent = cross(normal, tangent) * (winding > 0.0 ? -1.0 : 1.0);
  return mat3(s.side * tangent, s.side * bitangent, normal);
#endif
}

// The world-space normal that a normal map's texel stands for.
vec3 mappedNormal(mat3 frame, vec4 texel, float strength) {
  return quickNormalize(frame * ((2.0 * texel.xyz - 1.0) * vec3(strength, strength, 1.0)), frame[2]);
}

const float MOST_NORMAL_VARIANCE = 0.05;

// A pixel's centre may lie far outside a thin triangle, where its normal would point anywhere.
#if defined(HAS_NORMALS) && defined(MULTISAMPLED)
#define COVERED_NORMAL interpolateAtCentroid(vNormal)
#else
#define COVERED_NORMAL vNormal
#endif

// How far a normal turns, squared, over a step that would be one pixel long if it faced the eye. The step itself grows
// without bound at an outline, and would blur every rim.
float turnOver(vec3 turn, vec3 step, vec3 toEye) {
  float slant = dot(safeNormalize(step, vec3(0.0)), toEye);
  return dot(turn, turn) * (1.0 - slant * slant);
}

// A curve whose radius is over some seven pixels gets none, so that a mirror stays sharp.
float normalVarianceOf(vec3 normal, vec3 across, vec3 up, vec3 toEye) {
  float square = turnOver(dFdx(normal), across, toEye) + turnOver(dFdy(normal), up, toEye);
  return clamp(0.1 * square / max(dot(normal, normal), 1e-12) - 0.003, 0.0, MOST_NORMAL_VARIANCE);
}

// A float's bits hold its logarithm: the whole part exactly, and the rest within 0.008 once a parabola bends it.
float quickLog2(float value) {
  int bits = floatBitsToInt(value) - floatBitsToInt(1.0);
  float rest = float(bits & 0x7fffff) / float(0x800000);
  return float(bits >> 23) + rest + 0.3466 * rest * (1.0 - rest);
}

#ifdef SOFTWARE
// llvmpipe reads one mipmap level and not two when it is whole, so levels blend over only part of their range, as in a
// GPU's "brilinear" mode.
float mostlyWhole(float level) {
#ifdef MODE_OPAQUE
  const float BLENDED = 0.25;
#else
  const float BLENDED = 1.0; // An outline cut by alpha would visibly shift from level to level.
#endif
  return floor(level) + clamp((fract(level) - 0.5) / BLENDED + 0.5, 0.0, 1.0);
}

#ifdef DEFERRED
// For a texture one texel wide: as it is, and sharpened on a slant.
vec2 recordedLevel;

float mipmapLevel(vec2 uv, vec2 size, float leastRatio, vec2 tiling) {
  size *= abs(tiling);
  return (leastRatio < 1.0 ? recordedLevel.y : recordedLevel.x) + quickLog2(max(size.x, size.y));
}
#else
// `leastRatio` stands in for anisotropic filtering, which costs llvmpipe ten times as much: at 0.5, a slanted texture
// may be up to twice as sharp.
float mipmapLevel(vec2 uv, vec2 size, float leastRatio, vec2 tiling) {
  vec2 across = size * dFdx(uv), up = size * dFdy(uv);
  float square = max(max(dot(across, across), dot(up, up)), 1e-20);
  if (leastRatio < 1.0) {
    float ratio = max(abs(across.x * up.y - across.y * up.x) / square, leastRatio);
    square *= ratio * ratio;
  }
  return 0.5 * quickLog2(square);
}
#endif
#define SAMPLE_MAP(map, at, leastRatio, tiling) textureLod(map, at, mostlyWhole(mipmapLevel((at).xy, vec2(textureSize(map, 0)), leastRatio, tiling)))
#else
#define SAMPLE_MAP(map, at, leastRatio, tiling) texture(map, at)
#endif
