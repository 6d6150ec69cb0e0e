// What the device's steps share. They follow host/, which says why each is as it is. Patches are numbered in no fixed
// order, so nothing depends on a patch's number, and every sum across invocations is of whole numbers.
layout(local_size_x = 64) in;

// The grid's size in cells; how many surfels or patches the step is for; and the sky's level.
uniform ivec3 uSize;
uniform int uCount;
uniform float uLevel;

// A cell's bits, from these on: the ways that its patches face, its voxels that have facets, the ways that have a
// front, and whether any patch's light reaches it.
const int FACINGS = 0, SOLID = 8, FRONTS = 16, REACHED = 24;
struct Cell {
  uint bits;
  int first;
};

struct Patch {
  // In cells, but for the origin of its rays, which is in voxels.
  vec3 place;
  float area;
  vec3 normal;
  // Twice its axis, plus 1 if it faces down that.
  int facing;
  vec3 albedo;
  int cell;
  vec3 origin;
  bool front;
  bool narrow;
  // A bit for each facet that lies beyond a wall.
  uint cut;
  // On each side the next patch, or itself; and the next one behind a wall, or -1.
  int joined[6], parted[6];
  // One for each voxel of its cell, or 0.
  uint facets[8];
  // Of its surfels: places within the cell, normals, albedos and their count.
  int sums[10];
};

struct Light {
  // Steps that read their neighbours go from one of a pair to the other.
  vec4 leaving[2], result[2];
  float brightness[2];
  float variance, room;
  vec3 sun;
  float clearance;
  // Sums over its rays: what they bring, with the sky that they see; what they would bring in the open, with their
  // weight; and the albedos whose light is unknown, with how many samples there were.
  vec4 brought, open, echoes;
  // And of the products of the first (b), the second (o) and the weight (w): bb, bo and bw; oo, ow and ww.
  vec3 broughtProducts;
  // How many further samples it deserves.
  float further;
  vec3 openProducts;
  bool buried;
  // What `widely` averages.
  vec4 marks;
  bool lit, isActive, sealed, unknown;
};

layout(std430) readonly buffer Surfels {
  uint surfelCount;
  uvec4 surfels[];
};
layout(std430) readonly buffer Rays {
  vec4 pieces[PIECES];
  vec4 directions[];
};
layout(std430) buffer Hits { uint hits[]; };
layout(std430) buffer Cells { Cell cells[]; };
layout(std430) buffer Patches { Patch patches[]; };
layout(std430) buffer Lights { Light lights[]; };
// Each is a low and a high word.
layout(std430) buffer Tallies { uvec2 tallies[]; };

void tally(int which, uint amount) {
  if (amount == 0u) return;
  uint before = atomicAdd(tallies[which].x, amount);
  if (before + amount < before) atomicAdd(tallies[which].y, 1u);
}

uint inSteps(float amount) {
  return uint(clamp(amount * TALLY_STEPS, 0.0, 2e9));
}

float sumOf(vec3 channels) {
  return channels.r + channels.g + channels.b;
}

int indexOf(ivec3 cell) {
  return cell.x + uSize.x * (cell.y + uSize.y * cell.z);
}

ivec3 cellAt(int index) {
  return ivec3(index % uSize.x, index / uSize.x % uSize.y, index / (uSize.x * uSize.y));
}

// Turns a vector so that an axis comes first. Turning by 3 less the axis undoes it.
ivec3 leading(ivec3 v, int axis) {
  return axis == 1 ? v.yzx : axis == 2 ? v.zxy : v;
}

float along(vec3 v, int axis) {
  return axis == 0 ? v.x : axis == 1 ? v.y : v.z;
}

// The first sides of the two axes that a patch lies along.
ivec2 sidesOf(int self) {
  int axis = patches[self].facing >> 1;
  return ivec2(axis == 0 ? 2 : 0, axis == 2 ? 2 : 4);
}

vec4 alongRow(int self, int side) {
  vec4 sum = lights[self].marks;
  for (int nth = 0, before = self, after = self; nth < int(WIDE); nth++) {
    before = patches[before].joined[side], after = patches[after].joined[side + 1];
    sum += lights[before].marks + lights[after].marks;
  }
  return sum;
}

// The marks, averaged along a patch's surface.
vec4 widely(int self) {
  ivec2 sides = sidesOf(self);
  vec4 sum = alongRow(self, sides.x);
  for (int nth = 0, before = self, after = self; nth < int(WIDE); nth++) {
    before = patches[before].joined[sides.y], after = patches[after].joined[sides.y + 1];
    sum += alongRow(before, sides.x) + alongRow(after, sides.x);
  }
  return sum / ((2.0 * WIDE + 1.0) * (2.0 * WIDE + 1.0));
}

// A facet is one word, so that the greatest is the outermost. From the top: its place within its voxel along the
// patch's normal and along the other two axes, whether it is a front, and its normal along those two.
uint packFacet(ivec3 steps, ivec3 normal, int facing, bool front) {
  ivec3 place = leading(steps & 31, facing >> 1), slope = leading(normal, facing >> 1) + 128;
  if ((facing & 1) == 1) place.x = 31 - place.x;
  return uint(place.x << 27 | place.y << 22 | place.z << 17 | int(front) << 16 | slope.y << 8 | slope.z);
}

// Within its voxel.
vec3 placeOf(uint facet, int facing) {
  ivec3 place = ivec3(uvec3(facet) >> uvec3(27, 22, 17) & 31u);
  if ((facing & 1) == 1) place.x = 31 - place.x;
  return (vec3(leading(place, 3 - (facing >> 1))) + 0.5) / 32.0;
}

vec3 normalOf(uint facet, int facing) {
  vec2 slope = (vec2(uvec2(facet >> 8, facet) & 255u) - 128.0) / 127.0;
  vec3 normal = vec3(float(1 - 2 * (facing & 1)) * sqrt(max(1.0 - dot(slope, slope), 0.0)), slope);
  return facing >> 1 == 1 ? normal.zxy : facing >> 1 == 2 ? normal.yzx : normal;
}

// In voxels.
vec3 facetPlace(int self, int corner) {
  ivec3 voxel = 2 * cellAt(patches[self].cell) + (ivec3(corner) >> ivec3(0, 1, 2) & 1);
  return vec3(voxel) + placeOf(patches[self].facets[corner], patches[self].facing);
}

// The first cell that a patch's light reaches, and where that light is kept: a cell off its surface.
ivec3 reachOf(int self, out vec3 kept) {
  kept = patches[self].place + patches[self].normal - 0.5;
  return ivec3(floor(kept + 0.5)) - 1;
}

// What turns the light that a patch's rays bring into the light on it.
vec3 gainOf(float whole, vec3 echo) {
  return 1.0 / max(whole - echo, whole / MOST_GAIN);
}
