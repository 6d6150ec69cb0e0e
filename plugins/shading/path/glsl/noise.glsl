// The square of the error that a screen would show at each pixel.
layout(local_size_x = 32) in;
layout(std430) writeonly buffer Noise { float noise[]; };

void main() {
  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy), size = textureSize(uSums, 0);
  if (pixel.x >= size.x) return;
  vec4 mean = meanAt(pixel), error = errorAt(pixel);
  vec3 seen = 0.5 * (shown(mean.rgb + error.rgb) - shown(mean.rgb - error.rgb));
  // A path through clear glass takes several times as long as another, and so gains less for its time.
  // But where its light comes from a few bright samples, there are sparkles still to be found.
  float rarity = 8.0 * dot(abs(error.rgb), vec3(1.0)) / (dot(mean.rgb, vec3(1.0)) + 0.03);
  float worth = max(mix(0.35, 1.0, roughShareAt(pixel)), min(rarity * rarity, 1.0));
  noise[pixel.y * size.x + pixel.x] = worth * dot(seen, seen) / 3.0 + 0.25 * error.a * error.a;
}
