// The depths at which each pixel's two layers of splats end. At the edge of a mesh, a pixel's samples see different
// depths, so the splats between the nearest and the furthest are a layer of their own, which each sample tests.
// So are those behind glass, which only the picture that glass refracts then shows.
uniform sampler2D uMeshDepth;
uniform sampler2D uDepthWithoutGlass;
out vec4 outLimits;

const float ENDLESS = 1e30, SMOOTH = 0.02;

float depthAt(sampler2D depths, int x, int y) {
  ivec2 pixel = clamp(ivec2(gl_FragCoord.xy) + ivec2(x, y), ivec2(0), textureSize(depths, 0) - 1);
  float depth = texelFetch(depths, pixel, 0).r;
  return depth == 0.0 ? ENDLESS : depth;
}

void main() {
  float own = depthAt(uMeshDepth, 0, 0), nearest = own, furthest = depthAt(uDepthWithoutGlass, 0, 0);
  for (int corner = 0; corner < 4; corner++) {
    int x = 2 * (corner & 1) - 1, y = (corner & 2) - 1;
    nearest = min(nearest, depthAt(uMeshDepth, x, y));
    furthest = max(furthest, depthAt(uDepthWithoutGlass, x, y));
  }
  outLimits = furthest - nearest > SMOOTH * abs(nearest) ? vec4(nearest, furthest, 0.0, 0.0) : vec4(own);
}
