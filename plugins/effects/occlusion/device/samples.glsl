// Traces the patches' rays, and adds up the light that they bring. A sample is one set of rays from one patch.

// Which sample of each patch the step is for. The first one's hits are kept, and each later one's replace the last's.
uniform int uNth;
// The part of the further samples that can be afforded, and the fewest that a noisy patch gets.
uniform vec2 uEffort;
bool takesSample(int self) {
  float further = lights[self].further;
  return uNth == 0 || float(uNth) < max(1.0 + floor(uEffort.x * further + 0.5), further > 0.0 ? uEffort.y : 1.0);
}

// Where the directions of a patch's sample start.
int startOf(int self) {
  ivec3 cell = cellAt(patches[self].cell);
  int axis = patches[self].facing >> 1, u = axis == 0 ? cell.y : cell.x, v = axis == 2 ? cell.y : cell.z;
  int set = (u % 3 + 3 * (v % 3) + 4 * uNth) % SETS;
  return (BAYER[(u / 3 & 3) + 4 * (v / 3 & 3)] + 7 * uNth) % VARIANTS * PIECES + set * RAYS;
}

int hitOf(int self, int ray) {
  return (min(uNth, 1) * RAYS + ray) * uCount + self;
}

// What one ray brings. The sky's light and the weight are both in `open`.
struct Arrival {
  vec4 open;
  vec3 sky, bounced, echo;
};

Arrival arrivalOf(int self, int start, int ray, int leaving) {
  Arrival arrival = Arrival(vec4(0.0), vec3(0.0), vec3(0.0), vec3(0.0));
  uint hit = hits[hitOf(self, ray)];
  if (hit == UNTRACED) return arrival;
  arrival.open = dot(patches[self].normal, directions[start + ray].xyz) * pieces[start % PIECES + ray];
  if (hit == SKY) {
    arrival.sky = arrival.open.rgb;
    return arrival;
  }
  int other = int(hit & PATCH_BITS);
  bool sticksOut = !lights[self].buried && lights[other].buried && (patches[other].front || patches[other].narrow);
  if ((hit & UNLIT) != 0u || sticksOut) arrival.echo = arrival.open.w * patches[other].albedo;
  else if (leaving >= 0) arrival.bounced = arrival.open.w * lights[other].leaving[leaving].rgb;
  return arrival;
}

#if defined(TRACE)
// A row of invocations has one ray of each patch.
void visit(int self) {
  if (!takesSample(self)) return;
  int ray = int(gl_GlobalInvocationID.y);
  vec3 way = directions[startOf(self) + ray].xyz;
  hits[hitOf(self, ray)] = dot(patches[self].normal, way) > 0.0 ? trace(self, way, 1e9) : UNTRACED;
}
#elif defined(LOOK_AROUND)
void visit(int self) {
  float traced = 0.0, outside = 0.0, met = 0.0, travelled = 0.0;
  for (int ray = 0; ray < RAYS; ray++) {
    uint hit = hits[hitOf(self, ray)];
    if (hit == UNTRACED) continue;
    traced++;
    outside += float((hit & MET_BACK) == 0u);
    met += float(hit != SKY);
    travelled += float(hit >> DISTANCE);
  }
  lights[self].clearance = met > 0.0 ? travelled / met / 2.0 : OPEN_CLEARANCE;
  lights[self].marks = vec4(outside / max(traced, 1.0));
}
#elif defined(BURY)
void visit(int self) {
  lights[self].buried = widely(self).x <= BURIED;
}
#elif defined(SUNLIGHT)
uniform vec3 uSunWay;
uniform vec3 uSunStrength;

void visit(int self) {
  float cosine = dot(uSunWay, patches[self].normal);
  lights[self].sun = cosine > 0.0 && trace(self, uSunWay, 1e9) == SKY ? cosine * uSunStrength : vec3(0.0);
}
#elif defined(BOUNCE)
uniform int uRound;
// Where the light that came from other patches is summed, or -1.
uniform int uTally;

void visit(int self) {
  int start = startOf(self);
  vec3 sky = vec3(0.0), bounced = sky, echo = sky;
  float whole = 1e-9;
  for (int ray = 0; ray < RAYS; ray++) {
    Arrival arrival = arrivalOf(self, start, ray, uRound == 0 ? -1 : uRound & 1);
    sky += arrival.sky, bounced += arrival.bounced, echo += arrival.echo, whole += arrival.open.w;
  }
  vec3 light = gainOf(whole, echo) * (sky + bounced) + lights[self].sun;
  lights[self].leaving[1 - (uRound & 1)].rgb = patches[self].albedo * light;
  if (uTally >= 0) tally(uTally, inSteps(sumOf(bounced) / uLevel));
}
#else
// Bounces come in pairs, so the last leaves its light in the first place.
void visit(int self) {
  if (!takesSample(self)) return;
  int start = startOf(self);
  vec4 brought = vec4(0.0), open = vec4(0.0, 0.0, 0.0, 1e-9), echoes = vec4(0.0, 0.0, 0.0, 1.0);
  vec3 broughtProducts = vec3(0.0), openProducts = vec3(0.0);
  for (int ray = 0; ray < RAYS; ray++) {
    Arrival arrival = arrivalOf(self, start, ray, 0);
    float b = sumOf(arrival.sky + arrival.bounced), o = sumOf(arrival.open.rgb), w = arrival.open.w;
    brought += vec4(arrival.sky + arrival.bounced, sumOf(arrival.sky));
    open += arrival.open;
    echoes.rgb += arrival.echo;
    broughtProducts += b * vec3(b, o, w);
    openProducts += vec3(o * o, o * w, w * w);
  }
  if (uNth > 0) {
    brought += lights[self].brought, open += lights[self].open, echoes += lights[self].echoes;
    broughtProducts += lights[self].broughtProducts, openProducts += lights[self].openProducts;
  }
  lights[self].brought = brought, lights[self].open = open, lights[self].echoes = echoes;
  lights[self].broughtProducts = broughtProducts, lights[self].openProducts = openProducts;
  lights[self].lit = !lights[self].buried || sumOf(brought.rgb * gainOf(open.w, echoes.rgb)) > BLACK * uLevel;
}
#endif
