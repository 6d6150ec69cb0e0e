// glTF's material. A surface shader includes <standard>, fills in a Pbr and calls `shade`.
#include <standard/brdf>
#include <standard/pbr>
#include <standard/lighting>

// Hands the material over, with its base colour in `s.color`. The output decides what follows.
void shade(inout Surface s, Pbr m) {
  m.metallic = saturate(m.metallic);
  m.roughness = saturate(m.roughness);
  s.described = true;
  s.albedo = s.color.rgb;
  s.metallic = m.metallic;
  s.roughness = m.roughness;
  s.emission = m.emission;
#if !defined(IS_TRIANGLES) && !defined(HAS_NORMALS)
  s.color.rgb += m.emission;
#elif defined(OUTPUT_COLOR) || defined(OUTPUT_LIGHT)
  illuminate(s, m);
#else
  findCover(s, m);
#endif
}
