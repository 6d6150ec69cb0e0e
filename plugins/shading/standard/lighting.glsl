// Lights a Pbr as glTF does.
#include <standard/iridescence>
#include <standard/transmission>
#ifdef ENVIRONMENT
#include <environment>
#endif
#ifdef OCCLUSION
#include <occlusion>
#endif
#include <lights>
#ifdef AREA_LIGHTS
#include <standard/area_light>
#endif
#ifdef GEMS
#include <standard/gem>
#endif

// Light on its way to the eye, in the two parts that the Transparent mode treats differently.
struct Shading {
  vec3 body;
  vec3 gloss;
};

// What does not depend on where light comes from.
struct Layers {
  float cosEye;
  // How much passes the clearcoat, and how much of that passes the sheen.
  float underCoat, underSheen;
  vec3 metalFilm, dielectricFilm;
};

Layers layersOf(Surface s, Pbr m) {
  Layers l = Layers(saturate(dot(s.normal, s.toEye)), 1.0, 1.0, vec3(0.0), vec3(0.0));
#ifdef CLEARCOAT
  l.underCoat = 1.0 - m.clearcoat * mix(0.04, 1.0, grazing(dot(m.clearcoatNormal, s.toEye)));
#endif
#ifdef SHEEN
  l.underSheen = 1.0 - largest(m.sheenColor) * lobeAlbedos(l.cosEye, m.sheenRoughness).z;
#endif
#ifdef IRIDESCENCE
  l.metalFilm = filmReflectance(l.cosEye, m.filmIor, m.filmThickness, s.color.rgb);
  l.dielectricFilm = filmReflectance(l.cosEye, m.filmIor, m.filmThickness, m.specular * m.reflectance);
#endif
  return l;
}

// Turns the Fresnel terms of metal and of the rest into weights on the diffuse and the specular lobes.
Shading weightsOf(Pbr m, Layers l, vec3 metal, vec3 dielectric) {
#ifdef IRIDESCENCE
  float film = m.filmThickness > 0.0 ? m.iridescence : 0.0;
  metal = mix(metal, l.metalFilm, film);
  dielectric = mix(dielectric, l.dielectricFilm, film);
#endif
  float reaching = l.underCoat * l.underSheen;
  return Shading(vec3(reaching * (1.0 - m.metallic) * (1.0 - largest(dielectric))), reaching * mix(dielectric, metal, m.metallic));
}

// The colour that light from the front, and from behind, comes out with.
mat2x3 diffuseColors(Surface s, Pbr m) {
  mat2x3 colors = mat2x3(s.color.rgb, vec3(0.0));
#ifdef DIFFUSE_TRANSMISSION
  colors[0] *= 1.0 - m.diffuseTransmission;
  colors[1] = m.diffuseTransmission * m.diffuseTransmissionColor * attenuation(m, m.thickness * dot(s.scale, vec3(1.0 / 3.0)));
#endif
#ifdef TRANSMISSION
  colors *= 1.0 - m.transmission;
#endif
  return colors;
}

vec3 glassColor(Surface s, Pbr m) {
  return m.transmission * s.color.rgb * attenuation(m, length(pathInside(s, m, m.ior)));
}

#ifdef ENVIRONMENT
// Where the scene's own occlusion is known, it is joined with the baked one in each lookup. Else that comes last.
#if defined(OCCLUSION) && defined(IS_TRIANGLES)
#define OCCLUDED
#define DIFFUSE_LIGHT(side, normal) occludedDiffuse(side, m.occlusion, environmentDiffuse(normal), normal)
#define GLOSSY_LIGHT(light, direction, roughness) occludedGlossy(front, m.occlusion, light, direction, roughness)
#else
#define DIFFUSE_LIGHT(side, normal) environmentDiffuse(normal)
#define GLOSSY_LIGHT(light, direction, roughness) light
#endif

void addEnvironment(inout Shading sum, Surface s, Pbr m, Layers l, Shading weights) {
  vec3 normal = s.normal;
#ifdef ANISOTROPY
  // One lookup stands for the stretched lobe, by bending the normal as a cylinder along the grain would.
  vec3 grain = cross(s.meshNormal, m.anisotropyDirection);
  float roundness = saturate(1.0 - m.anisotropy * (1.0 - m.roughness));
  normal = safeNormalize(mix(cross(cross(grain, s.toEye), grain), normal, pow(roundness, 4.0)), normal);
#endif
#ifdef OCCLUDED
  Occlusion front = occlusionAt(s.fromCamera, occludedNormal(s));
  float remaining = 1.0;
#else
  float remaining = m.occlusion;
#endif
  mat2x3 colors = diffuseColors(s, m);
  vec3 body = colors[0] * DIFFUSE_LIGHT(front, s.normal);
#ifdef DIFFUSE_TRANSMISSION
  body += colors[1] * DIFFUSE_LIGHT(occlusionAt(s.fromCamera, -occludedNormal(s)), -s.normal);
#endif
  vec3 mirrored = reflect(-s.toEye, normal);
  vec3 gloss = weights.gloss * GLOSSY_LIGHT(environmentGlossy(mirrored, m.roughness), mirrored, m.roughness);
#ifdef SHEEN
  vec3 sheen = GLOSSY_LIGHT(environmentSheen(reflect(-s.toEye, s.normal), m.sheenRoughness), s.normal, 1.0);
  gloss += l.underCoat * m.sheenColor * lobeAlbedos(l.cosEye, m.sheenRoughness).z * sheen;
#endif
#ifdef CLEARCOAT
  mirrored = reflect(-s.toEye, m.clearcoatNormal);
  gloss += (1.0 - l.underCoat) * GLOSSY_LIGHT(environmentGlossy(mirrored, m.clearcoatRoughness), mirrored, m.clearcoatRoughness);
#endif
  sum.body += remaining * weights.body * body;
  sum.gloss += remaining * gloss;
}
#endif

float specularLobe(Surface s, Pbr m, vec3 toLight) {
  float alpha = alphaOf(m.roughness);
#ifdef ANISOTROPY
  vec3 across = safeNormalize(cross(s.normal, m.anisotropyDirection), m.anisotropyDirection);
  mat3 frame = mat3(cross(across, s.normal), across, s.normal);
  vec3 eye = s.toEye * frame, light = toLight * frame;
  vec2 alphas = vec2(mix(alpha, 1.0, m.anisotropy * m.anisotropy), alpha);
  return ggxLobe(vec3(eye.xy, max(eye.z, 0.0)), vec3(light.xy, max(light.z, 0.0)), alphas);
#else
  return ggxLobe(s.normal, s.toEye, toLight, alpha);
#endif
}

void addLight(inout Shading sum, Surface s, Pbr m, Layers l, IncidentLight light) {
  float cosLight = dot(s.normal, light.direction);
  float front = max(cosLight, 0.0), back = max(-cosLight, 0.0);
  // Light from behind meets the same facets as its mirror image in front would.
  vec3 mirrored = light.direction + 2.0 * back * s.normal;
  float edge = grazing(abs(dot(s.toEye, safeNormalize(s.toEye + mirrored, s.normal))));
  Shading weights = weightsOf(m, l, mix(s.color.rgb, vec3(1.0), edge), m.specular * mix(m.reflectance, vec3(1.0), edge));

  vec3 body = diffuseColors(s, m) * vec2(front, back) / PI;
#ifdef TRANSMISSION
  body += back * glassColor(s, m) * ggxLobe(s.normal, s.toEye, mirrored, max(alphaOf(m.roughness) * blurring(m), alphaOf(0.0)));
#endif
  vec3 gloss = front * weights.gloss * specularLobe(s, m, light.direction);
#ifdef SHEEN
  gloss += front * l.underCoat * m.sheenColor * sheenLobe(s.normal, s.toEye, light.direction, m.sheenRoughness);
#endif
#ifdef CLEARCOAT
  float coat = ggxLobe(m.clearcoatNormal, s.toEye, light.direction, alphaOf(m.clearcoatRoughness));
  gloss += (1.0 - l.underCoat) * saturate(dot(m.clearcoatNormal, light.direction)) * coat;
#endif
  sum.body += light.radiance * weights.body * body;
  sum.gloss += light.radiance * gloss;
}

// Stands for a lobe that is blurred further, by something whose own alpha has this square.
float widened(float roughness, float square) {
  float alpha = roughness * roughness;
  return square > 0.0 ? sqrt(sqrt(min(alpha * alpha + square, 1.0))) : roughness;
}

Pbr widened(Pbr m, float square) {
  m.roughness = widened(m.roughness, square);
  m.clearcoatRoughness = widened(m.clearcoatRoughness, square);
  return m;
}

#ifdef AREA_LIGHTS
void addAreaLight(inout Shading sum, Surface s, Pbr m, Layers l, Shading weights, int index) {
  mat3 rectangle = lightRectangle(index, s);
  vec3 radiance = areaRadiance(index, s);
  mat2x3 colors = diffuseColors(s, m);
  float front = diffuseShare(rectangle, s.normal);
  vec3 body = colors[0] * front;
#ifdef DIFFUSE_TRANSMISSION
  body += colors[1] * diffuseShare(rectangle, -s.normal);
#endif
  vec3 gloss = weights.gloss * glossyShare(rectangle, s.normal, s.toEye, m.roughness);
#ifdef SHEEN
  gloss += l.underCoat * m.sheenColor * lobeAlbedos(l.cosEye, m.sheenRoughness).z * front;
#endif
#ifdef CLEARCOAT
  gloss += (1.0 - l.underCoat) * glossyShare(rectangle, m.clearcoatNormal, s.toEye, m.clearcoatRoughness);
#endif
  sum.body += radiance * weights.body * body;
  sum.gloss += radiance * gloss;
}
#endif

#ifdef LIGHTS
void addLights(inout Shading sum, Surface s, Pbr m, Layers l, Shading weights) {
  for (int i = 0; i < uLightCount; i++) {
#ifdef AREA_LIGHTS
    if (isAreaLight(i)) {
      addAreaLight(sum, s, m, l, weights, i);
      continue;
    }
#endif
#ifdef SIZED_LIGHTS
    float spread = lightSpread(i, s);
    addLight(sum, s, widened(m, 0.125 * spread * spread), l, incidentLight(i, s));
#else
    addLight(sum, s, m, l, incidentLight(i, s));
#endif
  }
}
#endif

// Even the clearest glass keeps this much alpha, so that it shows on a page of any colour.
const float GLASS_PRESENCE = 0.2;

// The weights for light from all around.
Shading evenWeights(Surface s, Pbr m, Layers l) {
  vec2 table = lobeAlbedos(l.cosEye, m.roughness).xy;
  vec3 metal = ggxAlbedo(table, l.cosEye, m.roughness, s.color.rgb, 1.0);
  return weightsOf(m, l, metal, ggxAlbedo(table, l.cosEye, m.roughness, m.reflectance, m.specular));
}

// For outputs that are not lit: works out only how much of what is behind the surface it hides.
void findCover(inout Surface s, Pbr m) {
  Layers l = layersOf(s, m);
#ifdef TRANSMISSION
#ifdef OUTPUT_SHADOW
  if (m.transmission * (1.0 - m.metallic) > 0.5) discard;
#endif
  // Light crosses two faces of a volume, and takes half of the tint at each.
  vec3 tint = m.thickness > 0.0 ? sqrt(m.transmission * glassColor(s, m)) : glassColor(s, m);
  s.clearness = saturate(dot(evenWeights(s, m, l).body * tint, vec3(0.2126, 0.7152, 0.0722)));
#endif
#ifdef MODE_TRANSPARENT
  s.color.a = max(s.color.a, saturate(l.underCoat * largest(m.emission)));
#endif
}

// Replaces the base colour in `s.color` with the light that leaves the surface.
void illuminate(inout Surface s, Pbr m) {
  Layers l = layersOf(s, m);
  Shading weights = evenWeights(s, m, l);
  Shading sum = Shading(vec3(0.0), l.underCoat * m.emission);
#ifdef GEMS
  if (m.thickness == 0.0) m.thickness = uGem.z;
#endif
  // A highlight that is narrower than a pixel would break into dashes. See Tokuyoshi and Kaplanyan 2019, "Improved
  // Geometric Specular Antialiasing".
  Pbr filtered = widened(m, s.normalVariance);
#ifdef ENVIRONMENT
  addEnvironment(sum, s, filtered, l, weights);
#endif
#ifdef LIGHTS
  addLights(sum, s, filtered, l, weights);
#endif

#ifdef TRANSMISSION
  vec4 behind = refracted(s, m);
  vec3 passing = m.occlusion * weights.body * glassColor(s, m);
#if defined(GEMS) && defined(ENVIRONMENT)
  ivec2 facets = facetsHere();
  if (facets.y > 0) {
    behind = vec4(gemLight(s, filtered, facets), 1.0);
    passing = m.occlusion * weights.body * m.transmission * s.color.rgb;
  }
#endif
  // Where nothing is behind, alpha lets the page through as far as every channel passes. The rest of the tint is
  // painted as it would look on white. A highlight needs alpha of its own, or it would be clipped.
  vec3 unseen = passing * (1.0 - behind.a);
  float neutral = min(unseen.r, min(unseen.g, unseen.b));
  sum.body += passing * behind.rgb + unseen - neutral;
  s.clearness = (isOutermostGlass() ? 1.0 - GLASS_PRESENCE : 1.0) * neutral * saturate(1.0 - largest(sum.gloss));
  // Some alpha must be left to carry the colour.
  s.clearness = min(s.clearness, 0.999);
  sum.body /= 1.0 - s.clearness;
  sum.gloss /= 1.0 - s.clearness;
#endif

#ifdef MODE_TRANSPARENT
  float alpha = max(s.color.a, saturate(largest(sum.gloss)));
  s.color = vec4((s.color.a * sum.body + sum.gloss) / max(alpha, 1e-6), alpha);
#else
  s.color.rgb = sum.body + sum.gloss;
#endif
}
