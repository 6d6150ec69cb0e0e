// Gathers the patches' light into the field that oven.ts describes. A row of invocations has a slice of the grid.
layout(rgba16f) writeonly uniform image3D uField;
uniform float uRoomness;

const float LARGEST_HALF = 65504.0;

vec4 sums[6];
float weights[6];

void addPatch(int self, ivec3 cell) {
  vec3 kept;
  if (any(greaterThan(uvec3(cell - reachOf(self, kept)), uvec3(2u)))) return;
  vec3 shares = max(1.0 - abs(vec3(cell) - kept), FAINT_WEIGHT), normal = patches[self].normal;
  float weight = shares.x * shares.y * shares.z * patches[self].area * (lights[self].unknown ? BURIED_WEIGHT : 1.0);
  float least = patches[self].narrow ? 0.3 : abs(along(normal, patches[self].facing >> 1)) - 0.3;
  for (int volume = 0; volume < 6; volume++) {
    float facing = normal[volume >> 1] * float(1 - 2 * (volume & 1));
    float share = weight * clamp(5.0 * (facing - least), 0.0, 1.0);
    sums[volume] += share * lights[self].result[0];
    weights[volume] += share;
  }
}

void main() {
  int slice = uSize.x * uSize.y, index = int(gl_GlobalInvocationID.x) + slice * int(gl_GlobalInvocationID.y);
  if (int(gl_GlobalInvocationID.x) >= slice) return;
  ivec3 cell = cellAt(index);
  for (int volume = 0; volume < 6; volume++) sums[volume] = vec4(0.0), weights[volume] = 0.0;
  for (int nth = (cells[index].bits >> REACHED & 1u) == 1u ? 0 : 125; nth < 125; nth++) {
    Cell near = cells[indexOf(clamp(cell + ivec3(nth % 5, nth / 5 % 5, nth / 25) - 2, ivec3(0), uSize - 1))];
    for (int each = 0; each < bitCount(near.bits & 63u); each++) addPatch(near.first + each, cell);
  }

  // The best known stands in for the empty volumes. A cell that nothing is near has all of the sky, but not in a room.
  vec4 best = vec4(0.0, 0.0, 0.0, 1.0 - 0.98 * uRoomness);
  float heaviest = 0.0;
  for (int volume = 0; volume < 6; volume++) {
    if (weights[volume] == 0.0) continue;
    sums[volume] = clamp(sums[volume] / weights[volume] / vec4(vec3(uLevel), 1.0), -LARGEST_HALF, LARGEST_HALF);
    if (weights[volume] > heaviest) best = sums[volume], heaviest = weights[volume];
  }
  for (int volume = 0; volume < 6; volume++) {
    ivec3 texel = cell + ivec3((volume & 1) * uSize.x, 0, (volume >> 1) * uSize.z);
    imageStore(uField, texel, weights[volume] > 0.0 ? sums[volume] : best);
  }
}
