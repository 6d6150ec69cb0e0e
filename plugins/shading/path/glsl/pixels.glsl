// Lists pixels, each as y << 16 | x: all of them, or with NOISY those of an earlier list that need more samples.
layout(local_size_x = 64) in;

uniform ivec2 uSize;
layout(r32ui) writeonly uniform uimage2D uListed;

// Where table.ts puts an entry. A list's rows are dispatched as rows.
ivec2 cell(uint index) { return ivec2(index & 4095u, index >> 12); }

#ifdef NOISY
uniform usampler2D uPixels;
uniform int uCount;
// The square of the error that will do.
uniform float uTolerated;
layout(std430) readonly buffer Noise { float noise[]; };
layout(std430) buffer Kept { uint kept; };

// A pixel's noise is judged over this many on each side, since its own two halves may agree by chance.
const int NEIGHBOURS = 2;

// The order of the new list varies, and never shows: a pixel's samples depend on nothing but the pixel.
void main() {
  ivec2 entry = ivec2(gl_GlobalInvocationID.xy);
  if ((entry.y << 12) + entry.x >= uCount) return;
  uint both = texelFetch(uPixels, entry, 0).x;
  ivec2 pixel = ivec2(both & 0xffffu, both >> 16);
  ivec2 first = max(pixel - NEIGHBOURS, 0), last = min(pixel + NEIGHBOURS, uSize - 1), sides = last - first + 1;
  float sum = 0.0;
  for (int y = first.y; y <= last.y; y++) for (int x = first.x; x <= last.x; x++) sum += noise[y * uSize.x + x];
  if (sum > uTolerated * float(sides.x * sides.y)) imageStore(uListed, cell(atomicAdd(kept, 1u)), uvec4(both));
}
#else
// Pixels are listed up the columns of bands this high, so that rays which run together start together.
const int BAND = 4;

void main() {
  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
  if (pixel.x >= uSize.x) return;
  int bottom = pixel.y - pixel.y % BAND, index = bottom * uSize.x + pixel.x * min(BAND, uSize.y - bottom) + pixel.y - bottom;
  imageStore(uListed, cell(uint(index)), uvec4(pixel.y << 16 | pixel.x));
}
#endif
