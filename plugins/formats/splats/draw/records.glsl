// Each splat that is in view has a texel in each of three pictures, which project.glsl fills:
//   places: x and y in pixels, depth, and the base 2 logarithm of its opacity
//   shapes: a, b and c, by which that logarithm falls by (a dx + b dy)² + (c dy)², and its node's id
//   colors: red, green, blue, and its normal as three bytes
ivec2 texelOfRecord(uint record) {
  return ivec2(record & 4095u, record >> 12);
}

const uint NO_RECORD = 0xffffffffu;
// A splat is left out of a pixel where its alpha is below 1/255.
const float FAINTEST = -7.99435;

vec3 bytesOf(float word) {
  return vec3(ivec3(word) >> ivec3(0, 8, 16) & 255) - 128.0;
}

float wordOf(vec3 signedBytes) {
  return dot(round(signedBytes) + 128.0, vec3(1.0, 256.0, 65536.0));
}

vec3 encodeColor(vec3 linear) {
  return mix(1.055 * pow(linear, vec3(1.0 / 2.4)) - 0.055, 12.92 * linear, lessThan(linear, vec3(0.0031308)));
}
