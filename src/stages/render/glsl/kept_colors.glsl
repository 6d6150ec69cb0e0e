// Marks the surfaces whose colours are not tone-mapped, for a frame that is tone-mapped last.
void finishSurface(inout Surface s) {
  if (s.color.a * (1.0 - s.clearness) < 0.5) discard;
#ifdef DISPLAY_COLORS
  s.color = vec4(1.0);
#else
  s.color = vec4(0.0);
#endif
}
