// Part of one layer: eight channels of four by two pixels. With so many sums to each value that it reads, a CPU spends
// its time on multiplying. Each layer of an array holds four channels, and what lies outside one reads as 0.
layout(local_size_x = 8, local_size_y = 4) in;

layout(rgba32f) readonly uniform image2DArray uSource;
layout(rgba32f) uniform image2DArray uResult;
// A row for each eight channels of the result, as network.ts lays them out.
layout(rgba32f) readonly uniform image2D uWeights;
uniform int uRow;
uniform int uSourceLayers;
// Where the first pixels of the two lie in their pictures.
uniform ivec2 uSourceCorner;
uniform ivec2 uResultCorner;
// 1 where the source has half the size, and where the result has.
uniform int uEnlarges;
uniform int uPools;
// A layer with two sources takes two turns. The first leaves its sums in the result.
uniform bool uIsFirst;
uniform bool uIsLast;

vec4 weights(int at) { return imageLoad(uWeights, ivec2(at, uRow)); }
mat4 matrix(int at) { return mat4(weights(at), weights(at + 1), weights(at + 2), weights(at + 3)); }

vec4 source(ivec2 pixel, int layer) { return imageLoad(uSource, ivec3((pixel >> uEnlarges) - uSourceCorner, layer)); }

// A column for each of four pixels in a row.
mat4 fourFrom(ivec2 pixel, int layer) {
  ivec3 at = ivec3(pixel, layer), next = ivec3(1, 0, 0);
  return mat4(imageLoad(uResult, at), imageLoad(uResult, at + next), imageLoad(uResult, at + 2 * next), imageLoad(uResult, at + 3 * next));
}

// The four pixels of a row as each of the kernel's three columns meets them.
void readRow(ivec2 first, int layer, out mat4 left, out mat4 middle, out mat4 right) {
  for (int i = 0; i < 4; i++) middle[i] = source(first + ivec2(i, 0), layer);
  left = mat4(source(first - ivec2(1, 0), layer), middle[0], middle[1], middle[2]);
  right = mat4(middle[1], middle[2], middle[3], source(first + ivec2(4, 0), layer));
}

void store(ivec2 pixel, int layer, mat4 lower, mat4 upper) {
  vec4 least = vec4(uIsLast ? 0.0 : -1e30);
  for (int i = 0; i < 4; i++) {
    if (uPools == 0) {
      imageStore(uResult, ivec3(pixel + ivec2(i, 0), layer), max(lower[i], least));
      imageStore(uResult, ivec3(pixel + ivec2(i, 1), layer), max(upper[i], least));
    } else if (i % 2 == 1) {
      vec4 greatest = max(max(lower[i - 1], lower[i]), max(upper[i - 1], upper[i]));
      imageStore(uResult, ivec3(pixel + ivec2(i, 0) >> 1, layer), max(greatest, least));
    }
  }
}

void main() {
  ivec2 within = ivec2(gl_GlobalInvocationID.xy) * ivec2(4, 2), pixel = within + (uResultCorner << uPools);
  mat4 lower[2], upper[2];
  for (int part = 0; part < 2; part++) {
    lower[part] = upper[part] = outerProduct(weights(part), vec4(1.0));
    if (!uIsFirst) {
      lower[part] = fourFrom(within, 2 * uRow + part);
      upper[part] = fourFrom(within + ivec2(0, 1), 2 * uRow + part);
    }
  }
  int turn = 0;
  do {
    int layer = turn / 3, row = turn - 3 * layer;
    mat4 below[3], above[3];
    readRow(pixel + ivec2(0, row - 1), layer, below[0], below[1], below[2]);
    readRow(pixel + ivec2(0, row), layer, above[0], above[1], above[2]);
    for (int part = 0; part < 2; part++) {
      int at = 2 + 24 * turn + 12 * part;
      mat4 left = matrix(at), middle = matrix(at + 4), right = matrix(at + 8);
      lower[part] += left * below[0] + middle * below[1] + right * below[2];
      upper[part] += left * above[0] + middle * above[1] + right * above[2];
    }
  } while (++turn < 3 * uSourceLayers);
  for (int part = 0; part < 2; part++) store(within, 2 * uRow + part, lower[part], upper[part]);
}
