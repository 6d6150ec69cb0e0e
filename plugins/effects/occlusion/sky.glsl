// Divides the sphere into equal cells, and gives the mean light of each and the direction of its brightness.
layout(local_size_x = 8, local_size_y = 8) in;
#include <environment>

layout(std430) writeonly buffer SkyCells { vec4 skyCells[]; };

const int TAPS = 6;

void main() {
  uvec2 size = gl_NumWorkGroups.xy * gl_WorkGroupSize.xy, cell = gl_GlobalInvocationID.xy;
  vec3 light = vec3(0.0), centre = vec3(0.0);
  for (int tap = 0; tap < TAPS * TAPS; tap++) {
    vec2 place = (vec2(cell) + (vec2(tap % TAPS, tap / TAPS) + 0.5) / float(TAPS)) / vec2(size);
    float y = 2.0 * place.y - 1.0, angle = 6.2831853 * place.x;
    vec3 direction = vec3(sqrt(1.0 - y * y) * vec2(cos(angle), sin(angle)), y).xzy;
    vec3 here = uEnvironmentSettings.z * readEnvironment(vec2(0.0), 512.0, environmentPlace(direction));
    light += here;
    centre += (here.r + here.g + here.b + 1e-9) * direction;
  }
  uint at = 2u * (cell.y * size.x + cell.x);
  skyCells[at] = vec4(light / float(TAPS * TAPS), 0.0);
  skyCells[at + 1u] = vec4(normalize(centre), 0.0);
}
