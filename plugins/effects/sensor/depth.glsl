// Depth as a sensor that measures disparity gives it, so that its errors grow with the square of the distance.
#include <sensor/random>

uniform sampler2D uDepth, uGlass;
// Of the noise, the steps and the holes.
uniform vec3 uAmounts;
uniform float uFocal;
// How many texels make a pixel, and where the first lies in the picture.
uniform int uFineness;
uniform ivec2 uCorner;
// The depth at which the disparity is a pixel.
uniform float uShift;
out float result;

// In pixels of disparity.
const float NOISE = 0.07, STEP = 0.125;
// The tangents of the slants between which a surface is lost. An edge is as steep as can be.
const vec2 LOST = vec2(4.0, 12.0);

float depthAt(ivec2 texel) { return texelFetch(uDepth, clamp(texel, ivec2(0), textureSize(uDepth, 0) - 1), 0).r; }

// A sensor matches patches, so neighbours err together.
float smoothNormalAt(ivec2 pixel, int purpose) {
  ivec2 cell = pixel >> 2;
  vec2 part = (vec2(pixel & 3) + 0.5) / 4.0;
  vec4 weights = vec4(1.0 - part.x, part.x, 1.0 - part.x, part.x) * vec4(vec2(1.0 - part.y), vec2(part.y));
  vec4 corners = vec4(
    normalAt(cell, purpose), normalAt(cell + ivec2(1, 0), purpose),
    normalAt(cell + ivec2(0, 1), purpose), normalAt(cell + 1, purpose)
  );
  return dot(corners, normalize(weights));
}

float slantAt(ivec2 texel, float depth) {
  float steepest = 0.0;
  for (int way = 0; way < 8; way++) {
    int reach = 1 + way / 4;
    ivec2 offset = (way % 2 == 0 ? ivec2(1, 0) : ivec2(0, 1)) * (way % 4 < 2 ? reach : -reach);
    float slant = abs(depthAt(texel + uFineness * offset) - depth) * uFocal / (depth * float(reach));
    steepest = max(steepest, min(slant, LOST.y) / float(reach));
  }
  return steepest;
}

void main() {
  ivec2 texel = ivec2(gl_FragCoord.xy), pixel = (uCorner + texel) / uFineness;
  float depth = depthAt(texel), glass = texelFetch(uGlass, texel, 0).r;
  result = 0.0;
  if (depth <= 0.0) return;
  float disparity = uShift / depth + uAmounts.x * NOISE * smoothNormalAt(pixel, 8);
  if (uAmounts.y > 0.0) disparity = uAmounts.y * STEP * round(disparity / (uAmounts.y * STEP));
  bool isGlass = glass > 0.0 && glass <= 1.0001 * depth;
  float loss = uAmounts.z * (isGlass ? 1.0 : 0.8 * smoothstep(LOST.x, LOST.y, slantAt(texel, depth)));
  float lot = 0.5 + 0.5 * tanh(0.8 * smoothNormalAt(pixel, 10));
  if (lot >= loss && disparity > 0.0) result = uShift / disparity;
}
