// Thin-film interference as KHR_materials_iridescence approximates it, from Belcour and Barla 2017, "A Practical
// Extension to Microfacet Theory for the Modeling of Varying Iridescence".

// One Gaussian of the Fourier transform of the eye's colour matching functions.
vec3 spectralBand(vec3 height, vec3 centre, vec3 variance, float phase, vec3 shift) {
  return height * sqrt(2.0 * PI * variance) * exp(-variance * phase * phase) * cos(centre * phase + shift);
}

// The colour of fringes for a difference of path in nanometres.
vec3 fringeColor(float pathDifference, vec3 shift) {
  float phase = 2.0e-9 * PI * pathDifference;
  vec3 xyz = spectralBand(
    vec3(5.4856e-13, 4.4201e-13, 5.2481e-13), vec3(1.6810e6, 1.7953e6, 2.2084e6), vec3(4.3278e9, 9.3046e9, 6.6121e9), phase, shift
  ) + spectralBand(vec3(9.7470e-14, 0.0, 0.0), vec3(2.2399e6), vec3(4.5282e9), phase, shift);
  return vec3(
    dot(xyz, vec3(3.2404542, -1.5371385, -0.4985314)),
    dot(xyz, vec3(-0.9692660, 1.8760108, 0.0415560)),
    dot(xyz, vec3(0.0556434, -0.2040259, 1.0572252))
  ) / 1.0685e-7;
}

vec3 filmReflectance(float cosEye, float filmIor, float thickness, vec3 baseReflectance) {
  float cosInsideSquared = 1.0 - (1.0 - cosEye * cosEye) / (filmIor * filmIor);
  float cosInside = sqrt(max(cosInsideSquared, 0.0));
  vec3 root = sqrt(clamp(baseReflectance, 0.0, 0.9999)), baseIor = (1.0 + root) / (1.0 - root);
  vec3 amplitude = (baseIor - filmIor) / (baseIor + filmIor);

  float top = mix(reflectanceOf(filmIor, 1.0), 1.0, grazing(cosEye)), through = 1.0 - top;
  vec3 bottom = mix(amplitude * amplitude, vec3(1.0), grazing(cosInside));
  vec3 roundTrip = clamp(top * bottom, 1e-5, 0.9999);
  vec3 returned = through * through * bottom / (1.0 - roundTrip);

  // Light turns half a wave where it is reflected by a thinner medium.
  vec3 shift = PI * (float(filmIor >= 1.0) + vec3(lessThan(baseIor, vec3(filmIor))));
  float pathDifference = 2.0 * filmIor * thickness * cosInside;
  vec3 fringes = sqrt(roundTrip) * fringeColor(pathDifference, shift) + roundTrip * fringeColor(2.0 * pathDifference, 2.0 * shift);
  return cosInsideSquared < 0.0 ? vec3(1.0) : max(top + returned + 2.0 * (returned - through) * fringes, 0.0);
}
