uniform usampler2D uIds;
uniform int uRows;
uniform int uColumn;
// In order: the first id, the last id, the object and the class.
layout(std430) readonly buffer Objects { uvec4 rows[]; };
out uint label;

void main() {
  uint id = texelFetch(uIds, ivec2(gl_FragCoord.xy), 0).r;
  int low = 0;
  for (int high = uRows - 1; low < high;) {
    int middle = (low + high + 1) / 2;
    if (rows[middle].x <= id) low = middle;
    else high = middle - 1;
  }
  uvec4 row = rows[low];
  label = id <= row.y ? row[uColumn] : 0u;
}
