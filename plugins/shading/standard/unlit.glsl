void surface(inout Surface s) {
  s.color *= _Color * sample_MainTex(s) * sample_MainTexArray(s);
}
