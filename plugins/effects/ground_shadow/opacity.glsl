const float LEAST_SOLID_OPACITY = 0.95;

// How much of the light that meets a surface it stops.
float lightStoppedBy(Surface s) { return clamp(s.color.a, 0.0, 1.0) * (1.0 - s.clearness); }
