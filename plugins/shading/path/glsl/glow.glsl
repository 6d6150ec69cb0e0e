// How brightly each of uEmitters glows on average, since a map may leave most of them dark.
layout(local_size_x = 32) in;
layout(std430) writeonly buffer Glows { float glows[]; };

void main() {
  uint emitter = gl_GlobalInvocationID.y * 4096u + gl_GlobalInvocationID.x;
  if (emitter >= uint(uEmitterCount)) return;
  uint record = recordOf(fetch(uEmitters, cell(emitter))), index = 0u;
  float sum = 0.0;
  do {
    Material m = materialAt(pointAt(record, triangleWeights(sobol(index, emitter))));
    sum += m.cover * mean(m.pbr.emission);
  } while (++index < 16u);
  glows[emitter] = sum / 16.0;
}
