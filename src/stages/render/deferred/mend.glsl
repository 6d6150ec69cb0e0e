// Gives each edge's pixel the mean of its samples, where it so far has its first sample's colour.
layout(local_size_x = 64) in;

#if defined(RGBA8)
layout(rgba8)
#elif defined(RGBA16F)
layout(rgba16f)
#else
layout(rgba32f)
#endif
uniform image2D uPicture;
uniform sampler2D uExtras;
uniform sampler2DMS uForward;
// As edges.ts lays them out.
layout(std430) readonly buffer Mends { uvec4 mends[]; };

void main() {
  if (gl_GlobalInvocationID.x >= mends.length()) return;
  ivec4 mend = ivec4(mends[gl_GlobalInvocationID.x]);
  ivec2 pixel = ivec2(mend.x >> 6, mend.x >> 19) & 8191;
  ivec4 groups = ivec4(0, mend.x, mend.x >> 2, mend.x >> 4) & 3;
  vec4 shown = vec4(1.0);
#ifdef MIXED
  // What was drawn forward goes over this afterwards, so a sample counts as far as that lets it through.
  for (int index = 0; index < 4; index++) shown[index] = max(1.0 - texelFetch(uForward, pixel, index).a, 1e-6);
#endif
  vec4 sum = vec4(0.0);
  for (int group = 0; group < 4; group++) {
    vec4 color = group == 0 ? imageLoad(uPicture, pixel) : texelFetch(uExtras, ivec2(mend[group] & 63, mend[group] >> 6), 0);
    sum += dot(shown, vec4(equal(groups, ivec4(group)))) * color;
  }
  imageStore(uPicture, pixel, sum / dot(shown, vec4(1.0)));
}
