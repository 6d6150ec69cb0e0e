// What planes.ts does, for a GPU. That puts the constants in front, so both give the same bytes.
int weighted(ivec3 weights, ivec3 color) {
  return weights.r * color.r + weights.g * color.g + weights.b * color.b;
}

int packedByte(int index) {
  const ivec2 HALF = (SIZE + 1) / 2;
  const int LUMA_BYTES = SIZE.x * SIZE.y, CHROMA_BYTES = HALF.x * HALF.y, ALPHA_START = LUMA_BYTES + 2 * CHROMA_BYTES;
  if (index < LUMA_BYTES) return weighted(Y, pixelAt(ivec2(index % SIZE.x, index / SIZE.x)).rgb) + BLACK >> 16;
  if (index >= ALPHA_START) return pixelAt(ivec2((index - ALPHA_START) % SIZE.x, (index - ALPHA_START) / SIZE.x)).a;
  int chroma = (index - LUMA_BYTES) % CHROMA_BYTES;
  ivec2 corner = 2 * ivec2(chroma % HALF.x, chroma / HALF.x);
  ivec4 sum = pixelAt(corner) + pixelAt(corner + ivec2(1, 0)) + pixelAt(corner + ivec2(0, 1)) + pixelAt(corner + 1);
  return weighted(index < LUMA_BYTES + CHROMA_BYTES ? U : V, sum.rgb) + GREY >> 18;
}
