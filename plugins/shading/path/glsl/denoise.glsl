// An à-trous filter that stops at edges in the normals, and at differences that noise cannot explain. It works on light
// over albedo, so that maps stay sharp. See Dammertz, Sewtz, Hanika and Lensch 2010, "Edge-Avoiding À-Trous Wavelet
// Transform for Fast Global Illumination Filtering".
uniform sampler2D uAlbedos;
uniform sampler2D uNormals;
uniform sampler2D uCaught;
// Light over albedo, with alpha; the variance of that; and the mean normal with the depth.
layout(rgba32f) writeonly uniform image2D uNextLight;
layout(r32f) writeonly uniform image2D uNextVariance;
layout(rgba32f) writeonly uniform image2D uNextGuide;
uniform sampler2D uLight;
uniform sampler2D uVariance;
uniform sampler2D uGuide;
uniform int uStride;
layout(local_size_x = 32) in;

// Its alpha is the part of the pixel that is covered, so that outlines stay sharp too.
vec4 albedoAt(ivec2 pixel) {
  vec4 albedo = texelFetch(uAlbedos, pixel, 0) / countAt(pixel);
  return albedo + vec4(vec3(0.02 * albedo.a), 0.0) + 1e-6;
}

float lengthSquared(ivec2 v) { return float(v.x * v.x + v.y * v.y); }
float power(vec4 v) { return dot(v, v); }

float mismatch(vec4 guide, vec4 other) {
  vec3 turn = guide.xyz - other.xyz;
  float gap = (guide.w - other.w) / max(max(abs(guide.w), abs(other.w)), 1e-20);
  // A pixel on an edge has a short mean normal, and no neighbour that is just like it.
  float spread = guide.w == 0.0 ? 0.0 : max(1.0 - dot(guide.xyz, guide.xyz), 0.0);
  return (20.0 * dot(turn, turn) + 150.0 * gap * gap) / (1.0 + 15.0 * spread);
}

void prepare(ivec2 pixel) {
  imageStore(uNextGuide, pixel, texelFetch(uNormals, pixel, 0) / max(texelFetch(uAlbedos, pixel, 0).a, 1.0));
  imageStore(uNextLight, pixel, meanAt(pixel) / albedoAt(pixel));
  // What mirrors and glass show has edges that no guide knows of, so it is smoothed less.
  float mirrored = texelFetch(uCounts, pixel, 0).y / countAt(pixel);
  imageStore(uNextVariance, pixel, vec4(mix(1.0, 0.2, mirrored * mirrored) * power(errorAt(pixel) / albedoAt(pixel))));
}

// The ground's shadow is an alpha, on a surface with no edges. It is mostly soft, so its noise is overstated.
void prepareGround(ivec2 pixel) {
  vec4 sums = texelFetch(uCaught, pixel, 0);
  vec2 shares = sums.yz / max(sums.x, 1e-30);
  imageStore(uNextGuide, pixel, vec4(0.0));
  imageStore(uNextLight, pixel, vec4(0.0, 0.0, 0.0, shares.x));
  imageStore(uNextVariance, pixel, vec4(6.0 * shares.y * shares.y));
}

// One pixel's variance is a poor estimate, so its neighbours' count too. A lone bright sample keeps its own variance.
void steady(ivec2 pixel) {
  vec4 guide = texelFetch(uGuide, pixel, 0);
  vec2 sum = vec2(0.0);
  for (int tap = 0; tap < 25; tap++) {
    ivec2 offset = ivec2(tap % 5, tap / 5) - 2, at = onFilm(pixel + offset);
    float weight = exp(-0.2 * lengthSquared(offset) - 0.25 * mismatch(guide, texelFetch(uGuide, at, 0)));
    sum += weight * vec2(texelFetch(uVariance, at, 0).x, 1.0);
  }
  imageStore(uNextVariance, pixel, vec4(max(sum.x / sum.y, texelFetch(uVariance, pixel, 0).x)));
}

void smoothen(ivec2 pixel) {
  vec4 light = texelFetch(uLight, pixel, 0), guide = texelFetch(uGuide, pixel, 0), sum = vec4(0.0);
  float variance = texelFetch(uVariance, pixel, 0).x, total = 0.0, left = 0.0;
  for (int tap = 0; tap < 9; tap++) {
    ivec2 offset = ivec2(tap % 3, tap / 3) - 1, at = onFilm(pixel + uStride * offset);
    vec4 other = texelFetch(uLight, at, 0);
    float otherVariance = texelFetch(uVariance, at, 0).x;
    float surprise = power(other - light) / (variance + otherVariance + 1e-12);
    float weight = exp(-0.6 * lengthSquared(offset) - 0.27 * surprise - mismatch(guide, texelFetch(uGuide, at, 0)));
    sum += weight * other;
    total += weight;
    left += weight * weight * otherVariance;
  }
#ifdef TIMES_ALBEDO
  sum *= albedoAt(pixel);
#endif
  imageStore(uNextLight, pixel, sum / total);
  imageStore(uNextVariance, pixel, vec4(left / (total * total)));
}

void main() {
  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
  if (pixel != onFilm(pixel)) return;
#if defined(PREPARE)
  prepare(pixel);
#elif defined(PREPARE_GROUND)
  prepareGround(pixel);
#elif defined(STEADY)
  steady(pixel);
#else
  smoothen(pixel);
#endif
}
