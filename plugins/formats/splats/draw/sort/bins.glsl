// The steps of device_bins.ts. An entry is one splat's overlap with one bin. Entries are numbered splat after splat,
// nearest first.
#include "records.glsl"
layout(local_size_x = 1024) in;

uniform uint uCount;
// How many bins there are across, and in all.
uniform uvec2 uBins;
// A buffer that is declared must be given, so each step declares its own.
#ifndef STARTS
layout(std430) readonly buffer Marks { uint marks[]; };
// Each splat's key and record.
layout(std430) buffer Splats { uvec2 splats[]; };

// The first bin that a splat touches, and how many it touches across and up.
uvec4 binsOf(uint record) {
  uint first = marks[3u * record + 1u], reach = marks[3u * record + 2u] - first;
  return uvec4(first & 0xffffu, first >> 16, (reach & 0xffffu) + 1u, (reach >> 16) + 1u);
}
#endif
#if defined(OVERLAPS) || defined(ENTRIES)
// How many entries each splat has. Once summed, a splat's first entry is its own value plus that of its row.
layout(std430) buffer Overlaps { uint overlaps[]; };
#endif
#if defined(ENTRIES) || defined(STARTS)
// Each entry's bin and record.
layout(std430) buffer Entries { uvec2 entries[]; };
#endif

#if defined(KEYS)
void main() {
  uint record = gl_GlobalInvocationID.x;
  if (record < uCount) splats[record] = uvec2(marks[3u * record], record);
}
#elif defined(OVERLAPS)
void main() {
  uint splat = gl_GlobalInvocationID.x;
  if (splat >= uCount) return;
  uvec4 bins = binsOf(splats[splat].y);
  overlaps[splat] = splats[splat].x == NO_RECORD ? 0u : bins.z * bins.w;
}
#elif defined(ENTRIES)
layout(std430) readonly buffer RowStarts { uint rowStarts[]; };
const uint ROW = 2048u;
uniform uint uSplats;
uniform uint uFirstEntry;

uint firstEntryOf(uint splat) {
  return rowStarts[splat / ROW] + overlaps[splat];
}

void main() {
  uint index = gl_GlobalInvocationID.x, entry = uFirstEntry + index;
  if (index >= uCount) return;
  uint splat = 0u, after = uSplats;
  while (after - splat > 1u) {
    uint middle = (splat + after) / 2u;
    if (firstEntryOf(middle) <= entry) splat = middle;
    else after = middle;
  }
  uint record = splats[splat].y, nth = entry - firstEntryOf(splat);
  uvec4 bins = binsOf(record);
  entries[index] = uvec2((bins.y + nth / bins.z) * uBins.x + bins.x + nth % bins.z, record);
}
#else
layout(std430) writeonly buffer Starts { uint starts[]; };
layout(std430) writeonly buffer Records { uint records[]; };

// The entries are now in the order of their bins.
void main() {
  uint index = gl_GlobalInvocationID.x;
  if (index < uCount) records[index] = entries[index].y;
  if (index > uBins.y) return;
  uint start = 0u, end = uCount;
  while (start < end) {
    uint middle = (start + end) / 2u;
    if (entries[middle].x < index) start = middle + 1u;
    else end = middle;
  }
  starts[index] = start;
}
#endif
