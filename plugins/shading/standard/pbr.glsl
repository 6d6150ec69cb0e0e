// glTF's material at one point, as both engines shade it.

// The base colour and the normal are the Surface's. The fields after `emission` count only under their keywords.
struct Pbr {
  float metallic;
  float roughness;
  float ior;
  // Of the part that is not metal: what it reflects head on, and a weight on all that it reflects.
  vec3 reflectance;
  float specular;
  float occlusion;
  vec3 emission;

  float clearcoat, clearcoatRoughness; // CLEARCOAT
  vec3 clearcoatNormal;
  vec3 sheenColor; // SHEEN
  float sheenRoughness;
  float anisotropy; // ANISOTROPY
  vec3 anisotropyDirection;
  float iridescence, filmIor, filmThickness; // IRIDESCENCE
  float transmission, thickness, attenuationDistance, dispersion; // TRANSMISSION, DISPERSION
  vec3 attenuationColor;
  float diffuseTransmission; // DIFFUSE_TRANSMISSION
  vec3 diffuseTransmissionColor;
};

Pbr defaultPbr(Surface s) {
  return Pbr(
    0.0, 0.5, 1.5, vec3(0.04), 1.0, 1.0, vec3(0.0),
    0.0, 0.0, s.meshNormal,
    vec3(0.0), 0.0,
    0.0, vec3(1.0, 0.0, 0.0),
    0.0, 1.3, 400.0,
    0.0, 0.0, 0.0, 0.0, vec3(1.0),
    0.0, vec3(1.0)
  );
}
