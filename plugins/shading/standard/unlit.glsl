#include <standard/projection>

void surface(inout Surface s) {
  s.color *= _Color * READ(sample_MainTex) * sample_MainTexArray(s);
}
