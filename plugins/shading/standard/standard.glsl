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

void readBase(inout Surface s, inout Pbr m) {
  if (isSpecularSetup) {
    vec4 specularGloss = sample_SpecGlossMap(s);
    m.roughness = 1.0 - _Smoothness * specularGloss.a;
    m.reflectance = _SpecColor.rgb * specularGloss.rgb;
  } else {
    vec4 packedMap = sample_MetallicGlossMap(s);
    m.metallic = _Metallic * packedMap.b;
    m.roughness = (1.0 - _Smoothness) * packedMap.g;
    m.ior = _Ior;
    m.reflectance = min(reflectanceOf(_Ior, 1.0) * _SpecularTint.rgb * sample_SpecularTintMap(s).rgb, 1.0);
    m.specular = _Specular * sample_SpecularMap(s).a;
  }
  m.occlusion = mix(1.0, sample_OcclusionMap(s).r, _OcclusionStrength);
  m.emission = _EmissionColor.rgb * _EmissionStrength * sample_EmissionMap(s).rgb;
#if defined(_BumpMap_SET) && defined(IS_TRIANGLES)
  s.normal = mappedNormal(tangentFrame(s, uv_BumpMap(s)), sample_BumpMap(s), _BumpScale);
#endif
}

// The compiler would drop a layer that is off, but only after the time that it takes to work through it.
void readLayers(Surface s, inout Pbr m) {
#ifdef CLEARCOAT
  m.clearcoat = _Clearcoat * sample_ClearcoatMap(s).r;
  m.clearcoatRoughness = _ClearcoatRoughness * sample_ClearcoatRoughnessMap(s).g;
#if defined(_ClearcoatBumpMap_SET) && defined(IS_TRIANGLES)
  mat3 coatFrame = tangentFrame(s, uv_ClearcoatBumpMap(s));
  m.clearcoatNormal = mappedNormal(coatFrame, sample_ClearcoatBumpMap(s), _ClearcoatBumpScale);
#endif
#endif
#ifdef SHEEN
  m.sheenColor = _SheenColor.rgb * sample_SheenColorMap(s).rgb;
  m.sheenRoughness = _SheenRoughness * sample_SheenRoughnessMap(s).a;
#endif
#ifdef ANISOTROPY
  vec3 grain = sample_AnisotropyMap(s).rgb;
  vec2 along = 2.0 * grain.xy - 1.0;
  vec2 turn = vec2(cos(radians(_AnisotropyRotation)), sin(radians(_AnisotropyRotation)));
  along = along.x * turn + along.y * vec2(-turn.y, turn.x);
  mat3 frame = tangentFrame(s, uv_AnisotropyMap(s));
  m.anisotropy = _Anisotropy * grain.b;
  m.anisotropyDirection = safeNormalize(frame * vec3(along, 0.0), frame[0]);
#endif
#ifdef IRIDESCENCE
  m.iridescence = _Iridescence * sample_IridescenceMap(s).r;
  m.filmIor = _IridescenceIor;
  m.filmThickness = mix(_IridescenceThicknessMin, _IridescenceThicknessMax, sample_IridescenceThicknessMap(s).g);
#endif
#ifdef TRANSMISSION
  m.transmission = _Transmission * sample_TransmissionMap(s).r;
  m.dispersion = _Dispersion;
#endif
#if defined(TRANSMISSION) || defined(DIFFUSE_TRANSMISSION)
  m.thickness = _Thickness * sample_ThicknessMap(s).g;
  m.attenuationColor = _AttenuationColor.rgb;
  m.attenuationDistance = _AttenuationDistance;
#endif
#ifdef DIFFUSE_TRANSMISSION
  m.diffuseTransmission = _DiffuseTransmission * sample_DiffuseTransmissionMap(s).a;
  m.diffuseTransmissionColor = _DiffuseTransmissionColor.rgb * sample_DiffuseTransmissionColorMap(s).rgb;
#endif
}

void surface(inout Surface s) {
  s.color *= _Color * sample_MainTex(s) * sample_MainTexArray(s);
  Pbr m = defaultPbr(s);
  readBase(s, m);
  readLayers(s, m);
  shade(s, m);
}
