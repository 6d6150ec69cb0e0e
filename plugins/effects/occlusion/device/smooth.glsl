// Turns what the rays gathered into each patch's light: pooled, judged, denoised and sealed at walls.
#if defined(POOL)
// By column: the light that arrives, with the sky that is seen; the open sky's light, with the weight; the variance.
mat3x4 gatheredAt(int self) {
  vec4 brought = lights[self].brought, open = lights[self].open, echoes = lights[self].echoes;
  vec3 b = lights[self].broughtProducts, o = lights[self].openProducts;
  float part = brought.w / (sumOf(open.rgb) + 1e-30), even = (sumOf(brought.rgb) - brought.w) / open.w;
  float squares = b.x + part * part * o.x + even * even * o.z - 2.0 * (part * b.y + even * b.z - part * even * o.y);
  brought.rgb *= open.w * gainOf(open.w, echoes.rgb);
  return mat3x4(brought, open, vec4(max(squares, 0.0))) / echoes.w;
}

// How much the neighbour on a side counts.
float helpFrom(int self, int side) {
  int other = patches[self].joined[side];
  return other == self || lights[other].buried && !lights[self].buried ? 0.0 : inversesqrt(lights[self].echoes.w);
}

mat3x4 pooledRow(int self, int side) {
  mat3x4 sum = mat3x4(0.0);
  float total = 0.0;
  for (int nth = -1; nth < 2; nth++) {
    float weight = nth < 0 ? 1.0 : helpFrom(self, side + nth);
    sum += weight * gatheredAt(nth < 0 ? self : patches[self].joined[side + nth]);
    total += weight;
  }
  return sum / total;
}

void visit(int self) {
  int around = 0;
  for (int side = 0; side < 6; side++) around += int(lights[patches[self].joined[side]].lit);
  bool isActive = lights[self].lit || around >= 2;
  lights[self].isActive = isActive;
  lights[self].result[0] = lights[self].marks = vec4(0.0), lights[self].brightness[0] = 0.0;
  if (!isActive) return;

  ivec2 sides = sidesOf(self);
  mat3x4 sum = mat3x4(0.0);
  float total = 0.0;
  for (int nth = -1; nth < 2; nth++) {
    float weight = nth < 0 ? 1.0 : helpFrom(self, sides.y + nth);
    sum += weight * pooledRow(nth < 0 ? self : patches[self].joined[sides.y + nth], sides.x);
    total += weight;
  }
  sum /= total;
  float open = sumOf(sum[1].rgb), part = open > 0.0 ? sum[0].w / open : 1.0, scale = 1.0 / sum[1].w;
  float brightness = scale * sumOf(sum[0].rgb);
  lights[self].result[0] = vec4(scale * (sum[0].rgb - part * sum[1].rgb), part);
  lights[self].brightness[0] = brightness;
  lights[self].marks = vec4(lights[self].clearance, sum[2].x * scale * scale, brightness, 0.0);
}
#elif defined(JUDGE)
// Whether to settle how many samples each patch deserves, and to tally what the host needs to afford them.
uniform bool uDeciding;
const int ACTIVE = 0, INDOORS = 1, FURTHER = 2, MOST_FURTHER = 3;

void visit(int self) {
  if (!lights[self].isActive) return;
  vec4 means = widely(self);
  lights[self].room = means.x, lights[self].variance = means.y;
  if (!uDeciding) return;
  float least = lights[self].buried ? DIM_IF_BURIED : DIM, bearable = WANTED_NOISE * (means.z + DIM * uLevel);
  bool isSheltered = lights[self].brightness[0] > least * uLevel && lights[self].result[0].w < INDOOR_SKY;
  float further = clamp(means.y / max(bearable * bearable, 1e-36), 1.0, MOST_SAMPLES) - 1.0;
  lights[self].further = further;
  tally(ACTIVE, inSteps(1.0));
  tally(INDOORS, inSteps(float(isSheltered && lights[self].clearance > INDOOR_CLEARANCE)));
  tally(FURTHER, inSteps(further));
  atomicMax(tallies[MOST_FURTHER].x, inSteps(further));
}
#else
// Which of each pair is read.
uniform int uFrom;

#ifdef DENOISE
// How many patches a step is; the part of the variance that is tolerated; and the longest step, as a part of the room.
uniform vec3 uStep;

void visit(int self) {
  vec4 sum = lights[self].result[uFrom];
  float own = lights[self].brightness[uFrom], brightness = own, total = 1.0, variance = lights[self].variance;
  float fits = min(1.0, uStep.z * lights[self].room / uStep.x);
  float limit = fits * fits * fits * fits * uStep.y * variance * inversesqrt(lights[self].echoes.w) + 1e-36;
  bool isNoisy = lights[self].isActive && variance > QUIET * lights[self].marks.z * lights[self].marks.z;
  for (int side = 0; side < 6 && isNoisy; side++) {
    int other = self;
    for (int nth = 0; nth < int(uStep.x); nth++) other = patches[other].joined[side];
    if (other == self || lights[other].buried && !lights[self].buried) continue;
    float theirs = lights[other].brightness[uFrom], closeness = limit / (limit + 2.0 * (own - theirs) * (own - theirs));
    float weight = closeness * max(dot(patches[self].normal, patches[other].normal) - SHARING, 0.0) / (1.0 - SHARING);
    sum += weight * lights[other].result[uFrom], brightness += weight * theirs, total += weight;
  }
  lights[self].result[1 - uFrom] = sum / total, lights[self].brightness[1 - uFrom] = brightness / total;
}
#else
// There are two rounds, and the first reads the first of each pair.
void visit(int self) {
  bool isFirst = uFrom == 0, buried = lights[self].buried, unknown = isFirst ? buried : lights[self].unknown;
  int source = self;
  for (int side = 0; side < 6; side++) {
    int other = patches[self].parted[side];
    if (other < 0) continue;
    bool isOpen = !lights[other].buried && !patches[other].narrow && lights[other].clearance >= LEAST_CLEARANCE;
    float theirs = lights[other].brightness[uFrom];
    bool isLeak = (isOpen || !isFirst && lights[other].sealed) && (buried || lights[self].brightness[uFrom] > LEAK * theirs);
    if (isLeak && (unknown || lights[source].brightness[uFrom] > theirs)) source = other, unknown = false;
  }
  lights[self].result[1 - uFrom] = lights[source].result[uFrom];
  lights[self].brightness[1 - uFrom] = lights[source].brightness[uFrom];
  lights[self].unknown = unknown;
  if (isFirst) lights[self].sealed = source != self;
}
#endif
#endif
