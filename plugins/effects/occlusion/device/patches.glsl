// Joins surfels into patches and facets.
#if defined(MARK) || defined(JOIN)
void main() {
  if (int(gl_GlobalInvocationID.x) >= uCount) return;
  uvec4 surfel = surfels[gl_GlobalInvocationID.x];
  ivec3 steps = ivec3(surfel.x & 0xffffu, surfel.x >> 16, surfel.y & 0xffffu);
  ivec3 normal = ivec3(surfel.z) << ivec3(24, 16, 8) >> 24, size = abs(normal), within = steps >> 5 & 1;
  bool blocks = (surfel.y >> 16 & 1u) != 0u, front = (surfel.y >> 16 & 2u) != 0u;
  int axis = size.x > size.y && size.x > size.z ? 0 : size.y >= size.z ? 1 : 2;
  int facing = 2 * axis + int(leading(normal, axis).x < 0), corner = within.x | within.y << 1 | within.z << 2;
  int cell = indexOf(steps >> 6);
#ifdef MARK
  atomicOr(cells[cell].bits, 1u << FACINGS + facing | uint(blocks) << SOLID + corner | uint(front) << FRONTS + facing);
#else
  uint bits = cells[cell].bits;
  int self = cells[cell].first + bitCount(bits & (1u << facing) - 1u);
  if (blocks) atomicMax(patches[self].facets[corner], packFacet(steps, normal, facing, front));
  if (front != ((bits >> FRONTS + facing & 1u) == 1u)) return;
  patches[self].cell = cell, patches[self].facing = facing, patches[self].front = front;
  for (int i = 0; i < 3; i++) {
    atomicAdd(patches[self].sums[i], steps[i] & 63);
    atomicAdd(patches[self].sums[3 + i], normal[i]);
    atomicAdd(patches[self].sums[6 + i], int(surfel.w >> 8 * i & 255u));
  }
  atomicAdd(patches[self].sums[9], 1);
#endif
}
#elif defined(NUMBER)
// A row of invocations has a slice of the grid.
void main() {
  int slice = uSize.x * uSize.y, cell = int(gl_GlobalInvocationID.x) + slice * int(gl_GlobalInvocationID.y);
  if (int(gl_GlobalInvocationID.x) >= slice) return;
  int count = bitCount(cells[cell].bits & 63u);
  if (count > 0) cells[cell].first = int(atomicAdd(tallies[0].x, uint(count)));
}
#else
vec3 sumsFrom(int self, int at) {
  return vec3(patches[self].sums[at], patches[self].sums[at + 1], patches[self].sums[at + 2]);
}

void main() {
  int self = int(gl_GlobalInvocationID.x);
  if (self >= uCount) return;
  float area = float(patches[self].sums[9]), height = 0.0;
  vec3 place = vec3(cellAt(patches[self].cell)) + (sumsFrom(self, 0) / area + 0.5) / 64.0;
  vec3 normal = normalize(sumsFrom(self, 3));
  for (int corner = 0; corner < 8; corner++) {
    if (patches[self].facets[corner] != 0u) height = max(height, dot(facetPlace(self, corner) - 2.0 * place, normal));
  }
  patches[self].place = place, patches[self].area = area, patches[self].normal = normal;
  patches[self].albedo = sumsFrom(self, 6) / area / 255.0;
  patches[self].origin = 2.0 * place + (height + LIFT) * normal;

  vec3 kept;
  ivec3 first = reachOf(self, kept);
  for (int i = 0; i < 27; i++) atomicOr(cells[indexOf(first + ivec3(i % 3, i / 3 % 3, i / 9))].bits, 1u << REACHED);
}
#endif
