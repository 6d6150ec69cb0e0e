// The depths at which each pixel's two layers of splats end. At the edge of a mesh, a pixel's samples see different
// depths, so the splats between the nearest and the furthest are a layer of their own, which each sample tests.
uniform sampler2D uMeshDepth;
out vec4 outLimits;

const float ENDLESS = 1e30, SMOOTH = 0.02;

float depthAt(int x, int y) {
  ivec2 pixel = clamp(ivec2(gl_FragCoord.xy) + ivec2(x, y), ivec2(0), textureSize(uMeshDepth, 0) - 1);
  float depth = texelFetch(uMeshDepth, pixel, 0).r;
  return depth == 0.0 ? ENDLESS : depth;
}

void main() {
  float own = depthAt(0, 0), nearest = own, furthest = own;
  for (int corner = 0; corner < 4; corner++) {
    float depth = depthAt(2 * (corner & 1) - 1, (corner & 2) - 1);
    nearest = min(nearest, depth);
    furthest = max(furthest, depth);
  }
  outLimits = furthest - nearest > SMOOTH * abs(nearest) ? vec4(nearest, furthest, 0.0, 0.0) : vec4(own);
}
