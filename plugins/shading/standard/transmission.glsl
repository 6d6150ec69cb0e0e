// What is seen through glass: a picture of everything else, read where the refracted ray leaves the volume.
uniform sampler2D uBehindGlass;

// Beer's law. A distance of 0 stands for none at all.
vec3 attenuation(Pbr m, float path) {
  return m.attenuationDistance > 0.0 ? pow(max(m.attenuationColor, 1e-30), vec3(path / m.attenuationDistance)) : vec3(1.0);
}

// A surface that does not bend light cannot blur it either.
float blurring(Pbr m) { return saturate(2.0 * m.ior - 2.0); }

vec3 pathInside(Surface s, Pbr m, float ior) {
  return safeNormalize(refract(-s.toEye, s.normal, 1.0 / max(ior, 1.0)), -s.toEye) * m.thickness * s.scale;
}

vec4 behindGlass(Surface s, Pbr m, float ior) {
  vec4 exit = uCameraRelativeToClip * vec4(s.fromCamera + pathInside(s, m, ior), 1.0);
  // The blur is a fraction of the picture, whatever its size: at full roughness it spans ten halvings of 1024.
  float lod = 10.0 * m.roughness * saturate(2.0 * ior - 2.0);
  lod += log2(float(textureSize(uBehindGlass, 0).x) / 1024.0) * min(lod, 1.0);
  return textureLod(uBehindGlass, 0.5 + 0.5 * exit.xy / exit.w, lod);
}

// Premultiplied: alpha is how much of it is not the picture's own background.
vec4 refracted(Surface s, Pbr m) {
  vec4 behind = behindGlass(s, m, m.ior);
#ifdef DISPERSION
  float spread = 0.025 * m.dispersion * (m.ior - 1.0);
  vec4 red = behindGlass(s, m, m.ior - spread), blue = behindGlass(s, m, m.ior + spread);
  behind = vec4(red.r, behind.g, blue.b, max(behind.a, max(red.a, blue.a)));
#endif
  return behind;
}
