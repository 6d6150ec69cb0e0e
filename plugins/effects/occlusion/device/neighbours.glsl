// Finds which patches continue each other's surface, which are part of a broad one, and where walls stand between.
#if defined(FIND)
// The patch in a cell, or a step of `rise` above or below it, that best continues one. It is -1 if none does.
int continuation(int self, int cell, int rise) {
  vec3 normal = patches[self].normal, place = patches[self].place;
  int best = -1;
  float least = 1e30;
  for (int layer = cell - rise; layer <= cell + rise; layer += rise) {
    int first = cells[layer].first, end = first + bitCount(cells[layer].bits & 63u);
    for (int other = first; other < end; other++) {
      float cosine = dot(normal, patches[other].normal), height = abs(dot(normal, patches[other].place - place));
      float misfit = height - cosine + (layer == cell ? 0.0 : 0.05);
      if (cosine >= ALIKE && height <= SAME_PLANE && misfit < least) best = other, least = misfit;
    }
  }
  return best;
}

uint facingsAbout(int cell, int rise) {
  return (cells[cell - rise].bits | cells[cell].bits | cells[cell + rise].bits) & 63u;
}

void visit(int self) {
  ivec3 strides = ivec3(1, uSize.x, uSize.x * uSize.y);
  int axis = patches[self].facing >> 1, rise = leading(strides, axis).x, cell = patches[self].cell;
  for (int side = 0; side < 6; side++) {
    int next = cell + (2 * (side & 1) - 1) * leading(strides, side >> 1).x;
    int other = side >> 1 == axis ? -1 : continuation(self, next, rise);
    bool mayCross = other >= 0 && ((facingsAbout(cell, rise) | facingsAbout(next, rise)) & ~(3u << 2 * axis)) != 0u;
    bool isParted = mayCross && isHidden(self, patches[other].origin);
    patches[self].joined[side] = other < 0 || isParted ? self : other;
    patches[self].parted[side] = isParted ? other : -1;
  }
}
#elif defined(MEASURE)
int runFrom(int self, int side) {
  int run = 0;
  for (int last = self; run < int(BROAD); run++) {
    int next = patches[last].joined[side];
    if (next == last || dot(patches[self].normal, patches[next].normal) < FLAT) break;
    last = next;
  }
  return run;
}

void visit(int self) {
  ivec2 sides = sidesOf(self);
  int across = runFrom(self, sides.x) + runFrom(self, sides.x + 1);
  int up = runFrom(self, sides.y) + runFrom(self, sides.y + 1);
  patches[self].narrow = min(across, up) < int(BROAD);
}
#else
void visit(int self) {
  bool atWall = false;
  for (int side = 0; side < 6; side++) atWall = atWall || patches[self].parted[side] >= 0;
  uint cut = 0u;
  for (int corner = 0; corner < 8 && atWall; corner++) {
    if (patches[self].facets[corner] == 0u) continue;
    cut |= uint(isHidden(self, facetPlace(self, corner) + LIFT * patches[self].normal)) << corner;
  }
  patches[self].cut = cut;
}
#endif
