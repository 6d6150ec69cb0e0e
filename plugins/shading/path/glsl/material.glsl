// A material at a point: what standard.glsl makes of its properties, and what only a tracer needs to know.
const float CUTOUT = 1.0, FADE = 2.0, TRANSPARENT = 3.0;

struct Material {
  Pbr pbr;
  vec3 color;
  // On the triangle's front.
  vec3 normal;
  // The chance that a ray meets it at all.
  float cover;
  // Of light that goes through it.
  vec3 tint;
  float glassRoughness;
  bool unlit, solid;
};

Pbr clamped(Pbr m) {
  m.metallic = saturate(m.metallic);
  m.roughness = saturate(m.roughness);
  m.reflectance = min(m.reflectance, 1.0);
  m.clearcoat = saturate(m.clearcoat);
  m.clearcoatRoughness = saturate(m.clearcoatRoughness);
  m.anisotropy = saturate(m.anisotropy);
  m.transmission = saturate(m.transmission);
  return m;
}

// The compiler drops whatever a caller does not use.
Material materialAt(Point p) {
  vec4 kind = field(p.material, KIND), medium = field(p.material, MEDIUM), absorption = field(p.material, ABSORPTION);
  loadProperties(p.material);
  isSpecularSetup = kind.w > 0.0;
  Surface s = Surface(p, p.color, p.normal, p.normal);
  surface(s);

  Material m;
  float alpha = saturate(s.color.a);
  m.pbr = clamped(shaded);
  m.pbr.ior = medium.x;
  // Light that is scattered through a body is dimmed by its thickness, as in the rasteriser.
  m.pbr.diffuseTransmissionColor *= exp(-absorption.rgb * absorption.w);
  m.color = max(s.color.rgb, 0.0);
  m.normal = s.normal;
  m.cover = kind.x == CUTOUT ? step(kind.y, s.color.a) : kind.x == FADE ? alpha : 1.0;
  m.unlit = kind.z > 0.0;
  m.solid = medium.z > 0.0;
  m.tint = m.color;
  // A surface that does not bend light cannot blur it either.
  m.glassRoughness = m.pbr.roughness * sqrt(saturate(2.0 * m.pbr.ior - 2.0));
  if (m.unlit) m.pbr.emission = m.color;
  if (kind.x == TRANSPARENT && _Transmission == 0.0) {
    // Only the body fades, so it is a clear sheet that keeps its reflections.
    m.pbr.transmission = 1.0 - alpha;
    m.tint = vec3(1.0);
    m.glassRoughness = 0.0;
  }
  return m;
}
