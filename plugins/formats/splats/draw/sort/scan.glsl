// Replaces each value with the sum of those before it in its row. A work group takes a row, and notes its total.
#include "sums.glsl"

uniform uint uRowLength;
uniform uint uCount;
layout(std430) buffer Values { uint values[]; };
layout(std430) writeonly buffer Totals { uint totals[]; };

void main() {
  uint row = gl_WorkGroupID.x, lane = gl_LocalInvocationID.x, share = (uRowLength + GROUP - 1u) / GROUP;
  uint first = row * uRowLength + lane * share, end = min(first + share, min((row + 1u) * uRowLength, uCount));
  uint own = 0u;
  for (uint at = first; at < end; at++) own = add(own, values[at]);
  uint sum = sumBefore(own);
  for (uint at = first; at < end; at++) {
    uint value = values[at];
    values[at] = sum;
    sum = add(sum, value);
  }
  if (lane == GROUP - 1u) totals[row] = sum;
}
