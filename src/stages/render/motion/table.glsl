// How each instance and each joint differs in the neighbouring frames, as table.ts lists it.
const int NEXT = 0, PREVIOUS = 1;
uniform highp sampler2D uMotionTable;

vec4 motionAt(int place) { return texelFetch(uMotionTable, ivec2(place & 4095, place >> 12), 0); }

int placeOfId(int id) { return 6 * id; }

// The rows of a neighbour's matrix, less those of this frame's.
mat3x4 changeAt(int place, int to) {
  return mat3x4(motionAt(place + 3 * to), motionAt(place + 3 * to + 1), motionAt(place + 3 * to + 2));
}
