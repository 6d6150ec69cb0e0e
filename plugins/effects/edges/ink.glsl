// Lays a line of some width over the picture, by each sample's distance from the nearest edge.
uniform sampler2D uColor;
uniform sampler2D uEdges;
uniform float uWidth;
out vec4 outColor;

const vec4 INK = vec4(0.09, 0.1, 0.12, 1.0);

void main() {
  ivec2 pixel = ivec2(gl_FragCoord.xy), size = textureSize(uEdges, 0);
  int scale = size.x / textureSize(uColor, 0).x;
  float radius = 0.5 * uWidth * float(scale);
  int reach = int(ceil(radius)), side = 2 * reach + scale - 1;
  // The four samples of the pixel, which are all one where edges were found at the picture's own size.
  vec4 across = float(scale - 1) * vec4(0.0, 1.0, 0.0, 1.0), up = float(scale - 1) * vec4(0.0, 0.0, 1.0, 1.0);
  vec4 nearest = vec4(1e9);
  for (int i = 0; i < side * side; i++) {
    ivec2 offset = ivec2(i % side, i / side) - reach;
    float edge = texelFetch(uEdges, clamp(scale * pixel + offset, ivec2(0), size - 1), 0).r;
    vec4 x = float(offset.x) + 0.5 - across, y = float(offset.y) + 0.5 - up;
    if (edge > 0.0) nearest = min(nearest, x * x + y * y);
  }
  // An edge passes a sample at about half a texel less than the mark's distance, across the line alone.
  vec4 cover = clamp(radius + 0.5 - sqrt(max(nearest - 0.25, 0.0)), 0.0, 1.0);
  outColor = mix(texelFetch(uColor, pixel, 0), INK, dot(cover, vec4(0.25)));
}
