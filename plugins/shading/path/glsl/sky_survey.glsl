// The mean brightness of each texel of the map that the environment is sampled by.
layout(local_size_x = 32) in;
layout(std430) writeonly buffer Brightness { float brightness[]; };
uniform sampler2D uSky;
uniform ivec2 uSize;

void main() {
  ivec2 at = ivec2(gl_GlobalInvocationID.xy);
  float level = max(log2(float(textureSize(uSky, 0).x) / float(uSize.x)), 0.0), sum = 0.0;
  // Filtering spreads a small sun into its neighbours, and four places in the texel find that.
  for (int corner = 0; corner < 4; corner++) {
    vec2 uv = (vec2(at) + 0.25 + 0.5 * vec2(corner & 1, corner >> 1)) / vec2(uSize);
    sum += dot(clamp(textureLod(uSky, uv, floor(level)).rgb, 0.0, 1e9), vec3(1.0 / 12.0));
  }
  brightness[at.y * uSize.x + at.x] = sum;
}
