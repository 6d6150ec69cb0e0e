// Reads Standard's properties. Each map keeps the channel that glTF gives it. The path tracer compiles this
// same file, with the properties and the maps' functions defined over its tables.
#ifndef PATH_TRACED
#include <standard>
#ifdef SPECULAR_SETUP
const bool isSpecularSetup = true;
#else
const bool isSpecularSetup = false;
#endif
#endif

vec4 bumpAt(Surface s) {
  vec4 texel = sample_BumpMap(s);
#ifdef BUMP_FLIP
  texel.g = mix(texel.g, 1.0 - texel.g, _BumpFlip);
#endif
  return texel;
}

#define HAS_BUMPS
#include <standard/projection>

void readBase(inout Surface s, inout Pbr m) {
  if (isSpecularSetup) {
    vec4 specularGloss = READ(sample_SpecGlossMap);
    m.roughness = 1.0 - _Smoothness * specularGloss.a;
    m.reflectance = _SpecColor.rgb * specularGloss.rgb;
  } else {
    vec4 packedMap = READ(sample_MetallicGlossMap);
    m.metallic = _Metallic * packedMap.b * READ(sample_MetallicMap).r;
    m.roughness = (1.0 - _Smoothness) * packedMap.g * READ(sample_RoughnessMap).r * (1.0 - READ(sample_GlossMap).r);
    m.ior = _Ior;
    m.reflectance = min(reflectanceOf(_Ior, 1.0) * _SpecularTint.rgb * READ(sample_SpecularTintMap).rgb, 1.0);
    m.specular = _Specular * READ(sample_SpecularMap).a;
  }
  m.occlusion = mix(1.0, READ(sample_OcclusionMap).r, _OcclusionStrength);
  m.emission = _EmissionColor.rgb * _EmissionStrength * READ(sample_EmissionMap).rgb;
#if defined(_BumpMap_SET) && defined(IS_TRIANGLES)
  s.normal = mappedNormal(tangentFrame(s, uv_BumpMap(s)), bumpAt(s), _BumpScale);
#ifdef PROJECTED
  if (BUMPS_ARE_PROJECTED(s)) s.normal = projectedNormal(s, _BumpScale);
#endif
#endif
}

// The compiler would drop a layer that is off, but only after the time that it takes to work through it.
void readLayers(Surface s, inout Pbr m) {
#ifdef CLEARCOAT
  m.clearcoat = _Clearcoat * READ(sample_ClearcoatMap).r;
  m.clearcoatRoughness = _ClearcoatRoughness * READ(sample_ClearcoatRoughnessMap).g;
#if defined(_ClearcoatBumpMap_SET) && defined(IS_TRIANGLES)
  mat3 coatFrame = tangentFrame(s, uv_ClearcoatBumpMap(s));
  m.clearcoatNormal = mappedNormal(coatFrame, READ(sample_ClearcoatBumpMap), _ClearcoatBumpScale);
#endif
#endif
#ifdef SHEEN
  m.sheenColor = _SheenColor.rgb * READ(sample_SheenColorMap).rgb;
  m.sheenRoughness = _SheenRoughness * READ(sample_SheenRoughnessMap).a;
#endif
#ifdef ANISOTROPY
  vec3 grain = READ(sample_AnisotropyMap).rgb;
  vec2 along = 2.0 * grain.xy - 1.0;
  vec2 turn = vec2(cos(radians(_AnisotropyRotation)), sin(radians(_AnisotropyRotation)));
  along = along.x * turn + along.y * vec2(-turn.y, turn.x);
  mat3 frame = tangentFrame(s, uv_AnisotropyMap(s));
  m.anisotropy = _Anisotropy * grain.b;
  m.anisotropyDirection = safeNormalize(frame * vec3(along, 0.0), frame[0]);
#endif
#ifdef IRIDESCENCE
  m.iridescence = _Iridescence * READ(sample_IridescenceMap).r;
  m.filmIor = _IridescenceIor;
  m.filmThickness = mix(_IridescenceThicknessMin, _IridescenceThicknessMax, READ(sample_IridescenceThicknessMap).g);
#endif
#ifdef TRANSMISSION
  m.transmission = _Transmission * READ(sample_TransmissionMap).r;
  m.dispersion = _Dispersion;
#endif
#if defined(TRANSMISSION) || defined(DIFFUSE_TRANSMISSION)
  m.thickness = _Thickness * READ(sample_ThicknessMap).g;
  m.attenuationColor = _AttenuationColor.rgb;
  m.attenuationDistance = _AttenuationDistance;
#endif
#ifdef DIFFUSE_TRANSMISSION
  m.diffuseTransmission = _DiffuseTransmission * READ(sample_DiffuseTransmissionMap).a;
  m.diffuseTransmissionColor = _DiffuseTransmissionColor.rgb * READ(sample_DiffuseTransmissionColorMap).rgb;
#endif
}

void surface(inout Surface s) {
  s.color *= _Color * BASE_COLOR_MAP * sample_MainTexArray(s);
  s.color.a *= READ(sample_OpacityMap).r;
  Pbr m = defaultPbr(s);
  readBase(s, m);
  readLayers(s, m);
  shade(s, m);
}
