// One byte of a stable radix sort of pairs by their first word. A work group takes a block of them. It counts the
// values of the byte in its block, and once those counts have been summed, it moves the block's pairs to their places.
#include "sums.glsl"

uniform uint uCount;
uniform uint uShift;
layout(std430) readonly buffer Pairs { uvec2 pairs[]; };
// A row for each value of the byte, and a column for each block.
layout(std430) buffer Counts { uint counts[]; };

const uint ROUNDS = 8u;

uint pairInRound(uint round) {
  return (gl_WorkGroupID.x * ROUNDS + round) * GROUP + gl_LocalInvocationID.x;
}

#ifdef COUNT
shared uint found[GROUP];

void main() {
  uint lane = gl_LocalInvocationID.x;
  found[lane] = 0u;
  barrier();
  for (uint round = 0u; round < ROUNDS; round++) {
    uint at = pairInRound(round);
    if (at < uCount) atomicAdd(found[pairs[at].x >> uShift & 255u], 1u);
  }
  barrier();
  counts[lane * gl_NumWorkGroups.x + gl_WorkGroupID.x] = found[lane];
}
#else
layout(std430) readonly buffer Totals { uint totals[]; };
layout(std430) writeonly buffer Sorted { uvec2 sorted[]; };

const uint WORDS = GROUP / 32u;
// For each value of the byte: where its next pair goes, and a bit for each invocation that holds it in this round.
shared uint next[GROUP];
shared uint holders[GROUP * WORDS];

void main() {
  uint lane = gl_LocalInvocationID.x, word = lane / 32u, bit = 1u << lane % 32u;
  next[lane] = sumBefore(totals[lane]) + counts[lane * gl_NumWorkGroups.x + gl_WorkGroupID.x];
  for (uint round = 0u; round < ROUNDS; round++) {
    for (uint each = 0u; each < WORDS; each++) holders[lane * WORDS + each] = 0u;
    barrier();
    uint at = pairInRound(round);
    uvec2 pair = pairs[min(at, uCount - 1u)];
    uint value = pair.x >> uShift & 255u;
    if (at < uCount) atomicOr(holders[value * WORDS + word], bit);
    barrier();
    uint place = next[value] + uint(bitCount(holders[value * WORDS + word] & bit - 1u));
    for (uint each = 0u; each < word; each++) place += uint(bitCount(holders[value * WORDS + each]));
    if (at < uCount) sorted[place] = pair;
    barrier();
    for (uint each = 0u; each < WORDS; each++) next[lane] += uint(bitCount(holders[lane * WORDS + each]));
  }
}
#endif
