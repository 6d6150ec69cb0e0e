// The solids that a path is inside, as their materials' numbers plus one, with the latest first. Where two overlap, as
// a drink and its glass are often modelled, the one entered last counts.

// The Abbe number's dispersion, as KHR_materials_dispersion gives it. `hue` runs from 0 at 420 nm to 1 at 660 nm.
float dispersed(float ior, float dispersion, float hue) {
  float wavelength = mix(420.0, 660.0, hue);
  return max(ior + (ior - 1.0) * dispersion / 20.0 * (523655.0 / (wavelength * wavelength) - 1.5168), 1.0);
}

// The colour of a hue. Each channel averages 1 over them all.
vec3 hueColor(float hue) {
  float red = saturate(6.0 * hue - 3.5), blue = saturate(2.5 - 6.0 * hue);
  return 3.0 * vec3(red, 1.0 - red - blue, blue);
}

float indexOf(int medium, float hue) {
  int material = max(medium - 1, 0);
  float ior = field(material, MEDIUM).x;
#ifdef DISPERSION
  ior = dispersed(ior, field(material, MEDIUM).y, hue);
#endif
  return medium > 0 ? ior : 1.0;
}

// The media beyond a surface. Leaving one that was never entered, the path knows nothing, and takes it for air.
ivec4 mediaBeyond(ivec4 media, int medium, bool entering) {
  if (entering) return ivec4(medium, media.xyz);
  return media.x == medium ? ivec4(media.yzw, 0)
    : media.y == medium ? ivec4(media.xzw, 0)
    : media.z == medium ? ivec4(media.xyw, 0)
    : ivec4(0);
}
