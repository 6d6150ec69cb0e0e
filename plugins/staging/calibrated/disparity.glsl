uniform sampler2D uDepth, uOther;
// The focal length times how far the other camera lies to the right.
uniform float uShift;
out float result;

float disparityAt(sampler2D depths, ivec2 pixel) {
  float depth = texelFetch(depths, pixel, 0).r;
  return depth > 0.0 ? abs(uShift) / depth : 0.0;
}

// In pixels of disparity: the least step that is an edge, and how much nearer something must be to hide a point.
const float EDGE = 1.0, NEARER = 0.25;

bool isHidden(ivec2 pixel, float disparity) {
  int last = textureSize(uOther, 0).x - 1;
  float x = float(pixel.x) - sign(uShift) * disparity;
  if (x < -0.5 || x > float(last) + 0.5) return true;
  float before = disparityAt(uOther, ivec2(max(int(floor(x)), 0), pixel.y));
  float after = disparityAt(uOther, ivec2(min(int(floor(x)) + 1, last), pixel.y));
  // Disparity is linear across a flat surface, however slanted.
  float seen = mix(before, after, abs(after - before) < EDGE ? fract(x) : round(fract(x)));
  return seen > disparity + NEARER;
}

void main() {
  ivec2 pixel = ivec2(gl_FragCoord.xy);
  result = disparityAt(uDepth, pixel);
#ifdef OCCLUSION
  result = float(result > 0.0 && isHidden(pixel, result));
#endif
}
