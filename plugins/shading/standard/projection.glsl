// `READ(sample_Name)` reads a map. Under PROJECTED, the maps that ask for it are laid onto the surface along each of the
// mesh's three axes, in the world's units, and blended by how much it faces each.
#ifndef PROJECTED
#define READ(sampleMap) sampleMap(s)
#else

#ifndef PATH_TRACED
mat3 axesOf(Surface s) { return s.axes; }
vec3 localPositionOf(Surface s) { return s.localPosition; }

Surface withProjectedUv(Surface s, vec2 uv) {
  s.uv3 = uv;
  return s;
}

#if defined(_MainTex_SET) && defined(_BumpMap_SET)
#define PROJECTED_SIZE(s) vec2(_MainTex_UV > 3 ? textureSize(_MainTex, 0) : textureSize(_BumpMap, 0))
#elif defined(_MainTex_SET)
#define PROJECTED_SIZE(s) vec2(textureSize(_MainTex, 0))
#elif defined(_BumpMap_SET)
#define PROJECTED_SIZE(s) vec2(textureSize(_BumpMap, 0))
#else
#define PROJECTED_SIZE(s) vec2(0.0)
#endif
#define BUMPS_ARE_PROJECTED(s) (_BumpMap_UV > 3)
#define BUMP_UV(s) uv_BumpMap(s)
#endif

vec3 facingOf(Surface s) {
  mat3 axes = axesOf(s);
  return s.meshNormal * mat3(normalize(axes[0]), normalize(axes[1]), normalize(axes[2]));
}

// A narrow blend keeps a grain from showing twice.
vec3 sharesOf(Surface s) {
  vec3 size = abs(facingOf(s)), share = max(size - 0.75 * max(size.x, max(size.y, size.z)), 0.0);
  return share * share / dot(share, share);
}

// The ways in the mesh that u and v run, as one sees a picture from outside. It is never stretched.
mat2x3 sheetOf(Surface s, int axis) {
  vec2 size = PROJECTED_SIZE(s);
  float side = facingOf(s)[axis] < 0.0 ? -1.0 : 1.0, aspect = size.y > 0.0 ? size.x / size.y : 1.0;
  if (axis == 1) return mat2x3(1.0, 0.0, 0.0, 0.0, 0.0, side * aspect);
  return mat2x3(axis == 0 ? vec3(0.0, 0.0, -side) : vec3(side, 0.0, 0.0), vec3(0.0, -aspect, 0.0));
}

Surface seenAlong(Surface s, int axis) {
  mat3 axes = axesOf(s);
  return withProjectedUv(s, localPositionOf(s) * vec3(length(axes[0]), length(axes[1]), length(axes[2])) * sheetOf(s, axis));
}

#define READ(sampleMap) (mat3x4(sampleMap(seenAlong(s, 0)), sampleMap(seenAlong(s, 1)), sampleMap(seenAlong(s, 2))) * sharesOf(s))

#if defined(_BumpMap_SET) && defined(HAS_BUMPS)
// Each projection has a tangent frame of its own.
vec3 projectedNormal(Surface s, float strength) {
  vec2 origin = BUMP_UV(withProjectedUv(s, vec2(0.0)));
  mat2 placing = mat2(BUMP_UV(withProjectedUv(s, vec2(1.0, 0.0))) - origin, BUMP_UV(withProjectedUv(s, vec2(0.0, 1.0))) - origin);
  vec3 sum = vec3(0.0), shares = sharesOf(s), normal = s.meshNormal;
  for (int axis = 0; axis < 3; axis++) {
    mat2x3 along = axesOf(s) * sheetOf(s, axis) * transpose(placing);
    vec3 tangent = safeNormalize(along[0] - normal * dot(normal, along[0]), normal);
    vec3 bitangent = safeNormalize(normal * dot(normal, along[1]) - along[1], normal);
    sum += shares[axis] * mappedNormal(mat3(tangent, bitangent, normal), bumpAt(seenAlong(s, axis)), strength);
  }
  return safeNormalize(sum, normal);
}
#endif
#endif

// Under FITTED, the base colour's picture lies unstretched within the square from 0 to 1, and all around it is clear.
#if defined(FITTED) && defined(_MainTex_SET)
vec4 fittedColor(Surface s) {
#ifdef PATH_TRACED
  if (field(s.point.material, MEDIUM).w == 0.0) return READ(sample_MainTex);
  vec2 size = field(s.point.material, uv_MainTex(s) + 2).zw;
  vec2 place = s.point.uvs.xy = 0.5 + (s.point.uvs.xy - 0.5) * max(size.x, size.y) / size, pixel = vec2(1e-9);
#else
  vec2 size = vec2(textureSize(_MainTex, 0));
  vec2 place = s.uv = 0.5 + (s.uv - 0.5) * max(size.x, size.y) / size, pixel = fwidth(place) + 1e-9;
#endif
  vec2 inside = clamp(0.5 + (0.5 - abs(place - 0.5)) / pixel, 0.0, 1.0);
  return sample_MainTex(s) * vec4(1.0, 1.0, 1.0, inside.x * inside.y);
}
#define BASE_COLOR_MAP fittedColor(s)
#else
#define BASE_COLOR_MAP READ(sample_MainTex)
#endif
