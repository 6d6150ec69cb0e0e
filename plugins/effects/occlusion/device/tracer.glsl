// Rays through the facets. Lengths here are in voxels.

// A hit has the patch in its low bits, then these flags, and the distance on top.
const uint PATCH_BITS = 0xfffffu, UNLIT = 1u << 20, MET_BACK = 1u << 21;
const int DISTANCE = 22;
const uint SKY = PATCH_BITS, UNTRACED = PATCH_BITS - 1u;

// What a ray from a patch meets within a voxel that has facets.
uint meet(int self, vec3 way, float end, ivec3 voxel, Cell cell, int corner) {
  vec3 toVoxel = vec3(voxel) - patches[self].origin, ownNormal = patches[self].normal;
  uint met = SKY;
  float nearest = end;
  int other = cell.first;
  for (uint facings = cell.bits & 63u; facings != 0u; facings &= facings - 1u, other++) {
    uint facet = patches[other].facets[corner];
    if (facet == 0u) continue;
    vec3 to = toVoxel + placeOf(facet, findLSB(facings)), normal = normalOf(facet, findLSB(facings));
    float cosine = dot(way, normal), away = dot(to, normal) / cosine, rank = cosine < 0.0 ? away : away + BEHIND;
    if (dot(to, ownNormal) < SKIN - LIFT || cosine == 0.0 || away <= 0.0 || rank >= nearest) continue;
    float reach = patches[self].front && patches[other].narrow ? TIGHT_REACH : SEALING_REACH;
    if (any(greaterThanEqual(abs(away * way - to), vec3(reach)))) continue;
    nearest = rank;
    bool front = (facet >> 16 & 1u) == 1u, isCut = (patches[other].cut >> corner & 1u) == 1u;
    bool isUnlit = cosine >= 0.0 || !front && patches[other].front || isCut;
    met = uint(other) | (isUnlit ? UNLIT : 0u) | (cosine >= 0.0 || !front ? MET_BACK : 0u);
    met |= uint(min(rank + 0.5, 1023.0)) << DISTANCE;
  }
  return met;
}

uint trace(int self, vec3 way, float end) {
  vec3 origin = patches[self].origin, per = 1.0 / max(abs(way), 1e-12);
  ivec3 voxel = ivec3(origin), stride = mix(ivec3(1), ivec3(-1), lessThan(way, vec3(0.0)));
  vec3 exits = abs(vec3(voxel + max(stride, 0)) - origin) * per;
  uint met = SKY;
  bool goesOn = true;
  while (goesOn && met == SKY) {
    // Every ray of a group walks to its next solid voxel before any looks into one, which costs far more.
    ivec3 reached;
    int index, corner;
    bool isSolid = false;
    while (goesOn && !isSolid) {
      reached = clamp(voxel, ivec3(0), 2 * uSize - 1);
      index = indexOf(reached >> 1), corner = reached.x & 1 | (reached.y & 1) << 1 | (reached.z & 1) << 2;
      isSolid = (cells[index].bits >> SOLID + corner & 1u) == 1u;
      float exit = min(exits.x, min(exits.y, exits.z));
      ivec3 crossed = exits.x == exit ? ivec3(1, 0, 0) : exits.y == exit ? ivec3(0, 1, 0) : ivec3(0, 0, 1);
      voxel += crossed * stride;
      exits += vec3(crossed) * per;
      goesOn = exit < end && all(lessThan(uvec3(voxel), uvec3(2 * uSize)));
    }
    if (isSolid) met = meet(self, way, end, reached, cells[index], corner);
  }
  return met;
}

// Whether anything stands between a patch's origin and a point.
bool isHidden(int self, vec3 point) {
  vec3 segment = point - patches[self].origin;
  float end = length(segment) + NUDGE;
  return trace(self, segment / end, end) != SKY;
}
