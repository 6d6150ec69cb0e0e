// What is kept of a surface at each sample, in four words: u; v; the normal; and the tangent, mipmap level and material.
// The lowest bits of u and v hold its slant and its normal's variance.
const uint MATERIAL_BITS = 31u;
// The level is that of a texture one texel wide, in eighths.
const float FINEST_LEVEL = -24.0;

struct Record {
  vec2 uv;
  vec3 normal;
  vec3 tangent;
  float handedness;
  float level;
  // How many levels sharper a slanted colour map is read, from 0 to 1.
  float slant;
  // The fourth root of the normal's variance over the most that it can be.
  float bend;
  uint material;
};

uvec4 packRecord(Record r) {
  uvec3 normal = uvec3(r.normal * vec3(1023.0, 1023.0, 511.0) + vec3(1024.5, 1024.5, 512.5));
  uvec3 tangent = uvec3(r.tangent * 31.0 + 32.5);
  uint level = uint(clamp(8.0 * (r.level - FINEST_LEVEL), 0.0, 255.0));
  uvec2 uv = floatBitsToUint(r.uv);
  return uvec4(
    uv.x & ~3u | uint(3.0 * r.slant + 0.5), uv.y & ~15u | uint(15.0 * r.bend + 0.5), normal.x << 21 | normal.y << 10 | normal.z,
    tangent.x << 26 | tangent.y << 20 | tangent.z << 14 | uint(r.handedness < 0.0) << 13 | level << 5 | r.material
  );
}

// Its directions are not quite of unit length.
Record unpackRecord(uvec4 words) {
  return Record(
    uintBitsToFloat(words.xy),
    vec3(ivec3(words.z >> 21, words.z >> 10 & 2047u, words.z & 1023u) - ivec3(1024, 1024, 512)) / vec3(1023.0, 1023.0, 511.0),
    vec3(ivec3(words.w >> 26, words.w >> 20 & 63u, words.w >> 14 & 63u) - 32) / 31.0,
    (words.w & 8192u) == 0u ? 1.0 : -1.0,
    (float(int(words.w >> 5 & 255u)) + 0.5) / 8.0 + FINEST_LEVEL,
    float(int(words.x & 3u)) / 3.0,
    float(int(words.y & 15u)) / 15.0,
    words.w & MATERIAL_BITS
  );
}

// The level, and the one for colour maps, as whole numbers. Edges are shaded with these; edges.ts says why.
ivec2 wholeLevels(Record r) {
  int level = clamp(int(floor(r.level + 0.5)), -16, -1);
  return ivec2(level, level - int(r.level - r.slant < float(level) - 0.5));
}
