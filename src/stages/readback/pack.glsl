#version 450
// Fills a buffer with the bytes that a sink's `packedByte`, which follows this, makes of a picture.
layout(local_size_x = 256) in;

uniform sampler2D uPicture;
uniform ivec4 uRegion;
uniform bool uInverted;
uniform int uBytes;
layout(std430) writeonly buffer Packed { uint packedWords[]; };

ivec4 pixelAt(ivec2 place) {
  place = clamp(place, ivec2(0), uRegion.zw - 1);
  if (uInverted) place.y = uRegion.w - 1 - place.y;
  return ivec4(255.0 * clamp(texelFetch(uPicture, uRegion.xy + place, 0), 0.0, 1.0) + 0.5);
}

int packedByte(int index);

void main() {
  int word = int(gl_GlobalInvocationID.y * 64u * 256u + gl_GlobalInvocationID.x);
  if (4 * word >= uBytes) return;
  uint bytes = 0u;
  for (int byte = 0; byte < 4; byte++) bytes |= uint(packedByte(min(4 * word + byte, uBytes - 1))) << 8 * byte;
  packedWords[word] = bytes;
}
