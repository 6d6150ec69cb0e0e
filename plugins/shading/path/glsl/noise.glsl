// The square of the error that a screen would show at each pixel.
layout(local_size_x = 32) in;
layout(std430) writeonly buffer Noise { float noise[]; };

void main() {
  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy), size = textureSize(uSums, 0);
  if (pixel.x >= size.x) return;
  vec4 mean = meanAt(pixel), error = errorAt(pixel);
  vec3 seen = 0.5 * (shown(mean.rgb + error.rgb) - shown(mean.rgb - error.rgb));
  noise[pixel.y * size.x + pixel.x] = dot(seen, seen) / 3.0 + 0.25 * error.a * error.a;
}
