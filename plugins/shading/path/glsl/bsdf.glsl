// The BSDF: glTF's layers, each weighted so that together they lose and gain no energy.
#include <standard/iridescence>

// Below this roughness a lobe is a mirror, which light sampling cannot hit.
const float MIRROR = 0.03;

// A Material as it is seen from one direction. Colours are each lobe's directional albedo.
struct Bsdf {
  mat3 frame, coatFrame;
  vec3 toEye;
  vec2 alpha;
  float coatAlpha, sheetAlpha, sheenRoughness;
  vec3 diffuse, translucent, sheen, sheenAlbedo, gloss, sheet, tint;
  // The specular reflectance at normal incidence (F0) and at a grazing angle (F90).
  vec3 head, edge;
  float coat, coatBoost, sheetBoost, glass;
  // The index behind the surface over that in front, and what solid glass's reflection is multiplied by.
  float eta;
  vec3 glassGloss;
  // The probabilities of sampling diffuse, gloss and coat, and then translucent, sheet and glass.
  vec3 front, back;
};

float mirrorOrAlpha(float roughness) { return roughness < MIRROR ? 0.0 : roughness * roughness; }

// A shading normal may face away from the eye, and is then bent towards it.
vec3 facingEye(vec3 normal, vec3 toEye) { return normalize(normal + max(0.01 - dot(normal, toEye), 0.0) * toEye); }

float fresnel(float cosine, float eta) {
  float inside = sqrt(max(eta * eta - 1.0 + cosine * cosine, 0.0));
  vec2 amplitudes = (vec2(1.0, eta * eta) * cosine - inside) / max(vec2(1.0, eta * eta) * cosine + inside, 1e-9);
  return inside > 0.0 ? 0.5 * dot(amplitudes, amplitudes) : 1.0;
}

vec3 glassReflectance(Bsdf bsdf, float cosine) {
  float plain = fresnel(cosine, bsdf.eta);
  return plain < 1.0 ? min(plain * bsdf.glassGloss, 1.0) : vec3(1.0);
}

// Adds the coat and the sheen, and gives the share of light that gets under them.
float addTopLayers(inout Bsdf bsdf, Material m, float side, float cosEye) {
  float under = 1.0;
#ifdef CLEARCOAT
  bsdf.coatFrame = frameAbout(facingEye(side * m.pbr.clearcoatNormal, bsdf.toEye));
  float cosCoat = saturate(dot(bsdf.coatFrame[2], bsdf.toEye));
  vec2 table = lobeAlbedos(cosCoat, m.pbr.clearcoatRoughness).xy;
  bsdf.coat = m.pbr.clearcoat * mix(0.04, 1.0, grazing(cosCoat));
  bsdf.coatAlpha = mirrorOrAlpha(m.pbr.clearcoatRoughness);
  bsdf.coatBoost = 1.0 / (table.x + table.y);
  under -= bsdf.coat;
#endif
#ifdef SHEEN
  float albedo = lobeAlbedos(cosEye, m.pbr.sheenRoughness).z;
  bsdf.sheen = under * m.pbr.sheenColor;
  bsdf.sheenAlbedo = bsdf.sheen * albedo;
  bsdf.sheenRoughness = m.pbr.sheenRoughness;
  under *= 1.0 - largest(m.pbr.sheenColor) * albedo;
#endif
  return under;
}

// Adds the metal's and the dielectric's reflection, and gives the share of light that the dielectric does not reflect.
float addGloss(inout Bsdf bsdf, Material m, float cosEye, float metal, float dielectric) {
#ifdef GLOSS
  float roughness = m.pbr.roughness;
  bsdf.alpha = vec2(mirrorOrAlpha(roughness));
#ifdef ANISOTROPY
  if (m.pbr.anisotropy > 0.0) {
    vec3 across = safeNormalize(cross(bsdf.frame[2], m.pbr.anisotropyDirection), bsdf.frame[1]);
    bsdf.frame = mat3(cross(across, bsdf.frame[2]), across, bsdf.frame[2]);
    bsdf.alpha = vec2(mix(alphaOf(roughness), 1.0, m.pbr.anisotropy * m.pbr.anisotropy), alphaOf(roughness));
    roughness = sqrt(mix(sqrt(bsdf.alpha.x * bsdf.alpha.y), sqrt(0.5 * dot(bsdf.alpha, bsdf.alpha)), 0.7));
  }
#endif
  vec2 table = bsdf.alpha.x > 0.0 ? lobeAlbedos(cosEye, roughness).xy : vec2(1.0 - grazing(cosEye), grazing(cosEye));
  vec3 metalHead = m.color, metalEdge = vec3(1.0), head = m.pbr.specular * m.pbr.reflectance, edge = vec3(m.pbr.specular);
#ifdef IRIDESCENCE
  float film = m.pbr.filmThickness > 0.0 ? m.pbr.iridescence : 0.0;
  vec3 onMetal = min(filmReflectance(cosEye, m.pbr.filmIor, m.pbr.filmThickness, m.color), 1.0);
  vec3 onRest = min(filmReflectance(cosEye, m.pbr.filmIor, m.pbr.filmThickness, head), 1.0);
  metalHead = mix(metalHead, onMetal, film);
  metalEdge = mix(metalEdge, onMetal, film);
  head = mix(head, onRest, film);
  edge = mix(edge, onRest, film);
  bsdf.glassGloss = mix(bsdf.glassGloss, onRest / max(fresnel(cosEye, bsdf.eta), 1e-4), film);
#endif
  // Multiple scattering scales the same lobe, as in Turquin 2019, "Practical Multiple Scattering Compensation for
  // Microfacet Models".
  float lost = 1.0 / (table.x + table.y) - 1.0;
  vec3 metalBoost = metal * (1.0 + metalHead * lost), boost = 1.0 + head * lost;
  bsdf.head = metalBoost * metalHead + dielectric * boost * head;
  bsdf.edge = metalBoost * metalEdge + dielectric * boost * edge;
  bsdf.gloss = bsdf.head * table.x + bsdf.edge * table.y;
  return saturate(1.0 - largest(boost * (head * table.x + edge * table.y)));
#else
  return 1.0;
#endif
}

Bsdf bsdfOf(Material m, vec3 toEye, float side, float eta) {
  Bsdf bsdf;
  bsdf.toEye = toEye;
  bsdf.frame = bsdf.coatFrame = frameAbout(facingEye(side * m.normal, toEye));
  bsdf.alpha = vec2(0.0);
  bsdf.coatAlpha = bsdf.sheetAlpha = bsdf.sheenRoughness = bsdf.coat = bsdf.coatBoost = bsdf.sheetBoost = bsdf.glass = 0.0;
  bsdf.translucent = bsdf.sheen = bsdf.sheenAlbedo = bsdf.gloss = bsdf.sheet = bsdf.head = bsdf.edge = vec3(0.0);
  bsdf.eta = eta;
  bsdf.tint = m.tint;
  // A bubble of air has no reflectance of its own to tint, but reflects inside a drink.
  bsdf.glassGloss = m.pbr.specular * (m.pbr.ior == 1.0 ? vec3(1.0) : m.pbr.reflectance / reflectanceOf(m.pbr.ior, 1.0));
  float cosEye = saturate(dot(bsdf.frame[2], toEye)), under = addTopLayers(bsdf, m, side, cosEye);
  float dielectric = under * (1.0 - m.pbr.metallic);
#ifdef SOLIDS
  bsdf.glass = m.solid ? dielectric * m.pbr.transmission : 0.0;
  dielectric -= bsdf.glass;
#endif
  float body = dielectric * addGloss(bsdf, m, cosEye, under * m.pbr.metallic, dielectric);
#ifdef SHEETS
  float passing = m.solid ? 0.0 : body * m.pbr.transmission;
  vec2 table = lobeAlbedos(cosEye, m.glassRoughness).xy;
  bsdf.sheet = passing * m.tint;
  bsdf.sheetAlpha = mirrorOrAlpha(m.glassRoughness);
  bsdf.sheetBoost = 1.0 / (table.x + table.y);
  body -= passing;
#endif
#ifdef DIFFUSE_TRANSMISSION
  bsdf.translucent = body * m.pbr.diffuseTransmission * m.pbr.diffuseTransmissionColor;
  body *= 1.0 - m.pbr.diffuseTransmission;
#endif
  bsdf.diffuse = body * m.color;
  bsdf.front = vec3(mean(bsdf.diffuse + bsdf.sheenAlbedo), mean(bsdf.gloss), bsdf.coat);
  bsdf.back = vec3(mean(bsdf.translucent), mean(bsdf.sheet), bsdf.glass);
  float total = max(dot(bsdf.front + bsdf.back, vec3(1.0)), 1e-20);
  bsdf.front /= total;
  bsdf.back /= total;
  return bsdf;
}

vec3 albedoOf(Bsdf bsdf) { return bsdf.diffuse + bsdf.translucent + bsdf.sheenAlbedo + bsdf.gloss + bsdf.sheet + bsdf.coat + bsdf.glass * bsdf.tint; }

// Whether it is only a mirror or clear glass, and so shows a sharp image.
bool isClear(Bsdf bsdf) { return bsdf.front.x + bsdf.back.x == 0.0 && bsdf.alpha.x + bsdf.sheetAlpha == 0.0; }

// GGX between two directions in its frame: the lobe times the light's cosine, the PDF of `sampleVisibleNormal`, and
// the cosine on the microfacet. A punctual light is given a small highlight even on a mirror.
vec3 ggxTerms(vec3 eye, vec3 light, vec2 alpha, bool punctual) {
  bool counts = light.z > 0.0 && (punctual || alpha.x > 0.0);
  alpha = alpha.x > 0.0 ? alpha : vec2(alphaOf(0.0));
  vec3 halfway = safeNormalize(eye + light, vec3(0.0, 0.0, 1.0)), stretched = halfway / vec3(alpha, 1.0);
  float spread = dot(stretched, stretched), facets = 0.5 / (PI * alpha.x * alpha.y * spread * spread);
  float eyeLength = length(eye * vec3(alpha, 1.0)), masking = light.z * eyeLength + eye.z * length(light * vec3(alpha, 1.0));
  return vec3(counts ? facets * vec2(light.z / masking, 1.0 / (eye.z + eyeLength)) : vec2(0.0), dot(eye, halfway));
}

// From Dupuy and Benyoub 2023, "Sampling Visible GGX Normals with Spherical Caps".
vec3 sampleVisibleNormal(vec3 eye, vec2 alpha, vec2 circle, float height) {
  vec3 stretched = normalize(eye * vec3(alpha, 1.0));
  float z = 1.0 - height * (1.0 + stretched.z);
  return safeNormalize((vec3(sqrt(saturate(1.0 - z * z)) * circle, z) + stretched) * vec3(alpha, 1.0), vec3(0.0, 0.0, 1.0));
}

// The BSDF times the light's cosine, and in W the PDF of `sampleBsdf`.
vec4 evaluateBsdf(Bsdf bsdf, vec3 toLight, bool punctual) {
  vec3 eye = bsdf.toEye * bsdf.frame, light = toLight * bsdf.frame;
  float front = max(light.z, 0.0), back = max(-light.z, 0.0);
  vec4 sum = (front * vec4(bsdf.diffuse, bsdf.front.x) + back * vec4(bsdf.translucent, bsdf.back.x)) / PI;
#ifdef SHEEN
  sum.rgb += front * bsdf.sheen * sheenLobe(bsdf.frame[2], bsdf.toEye, toLight, bsdf.sheenRoughness);
#endif
#ifdef GLOSS
  vec3 gloss = ggxTerms(eye, light, bsdf.alpha, punctual);
  sum += vec4(gloss.x * mix(bsdf.head, bsdf.edge, grazing(gloss.z)), gloss.y * bsdf.front.y);
#endif
#ifdef SOLIDS
  vec3 reflected = glassReflectance(bsdf, gloss.z);
  sum += gloss.y * vec4(bsdf.glass * reflected, bsdf.back.z * mean(reflected));
#endif
#ifdef CLEARCOAT
  vec3 coat = ggxTerms(bsdf.toEye * bsdf.coatFrame, toLight * bsdf.coatFrame, vec2(bsdf.coatAlpha), punctual);
  sum += vec4(vec3(coat.x * bsdf.coat * bsdf.coatBoost), coat.y * bsdf.front.z);
#endif
#ifdef SHEETS
  vec3 sheet = ggxTerms(eye, vec3(light.xy, -light.z), vec2(bsdf.sheetAlpha), punctual);
  sum += vec4(sheet.x * bsdf.sheet * bsdf.sheetBoost, sheet.y * bsdf.back.y);
#endif
  return sum;
}

struct BsdfSample {
  vec3 direction, weight;
  // 0 where light sampling could not have found the direction.
  float pdf;
  // Whether it is transmitted, whether it is so without refraction, and whether its lobe is diffuse.
  bool crosses, straight, matte;
};

// Chooses a lobe by `choice` and a direction in it by `random`.
BsdfSample sampleBsdf(Bsdf bsdf, float choice, vec2 random) {
  float toGloss = bsdf.front.x + bsdf.back.x, toCoat = toGloss + bsdf.front.y, toSheet = toCoat + bsdf.front.z, toGlass = toSheet + bsdf.back.y;
  choice *= toGlass + bsdf.back.z;
  bool matte = choice < toGloss, coat = choice >= toCoat && choice < toSheet;
  bool sheet = choice >= toSheet && choice < toGlass, glass = bsdf.back.z > 0.0 && choice >= toGlass;
  mat3 frame = coat ? bsdf.coatFrame : bsdf.frame;
  vec2 circle = onCircle(random.x), alpha = coat ? vec2(bsdf.coatAlpha) : sheet ? vec2(bsdf.sheetAlpha) : bsdf.alpha;
  vec3 light = vec3(sqrt(random.y) * circle, sqrt(1.0 - random.y));
  BsdfSample b = BsdfSample(light, vec3(0.0), 0.0, sheet || matte && choice >= bsdf.front.x, false, matte);
  bool alone = false, lost = false;
#ifdef GLOSS
  vec3 eye = bsdf.toEye * frame, facet = sampleVisibleNormal(eye, alpha, circle, random.y);
  light = matte ? light : reflect(-eye, facet);
  lost = light.z <= 0.0 && !glass;
  alone = !matte && alpha.x == 0.0;
  b.straight = alone && sheet;
  b.weight = coat ? vec3(bsdf.coat / bsdf.front.z) : sheet ? bsdf.sheet / bsdf.back.y : bsdf.gloss / max(bsdf.front.y, 1e-20);
#endif
#ifdef SOLIDS
  if (glass) {
    vec3 reflected = glassReflectance(bsdf, dot(eye, facet));
    float chance = mean(reflected);
    b.crosses = chance < 1.0 && choice - toGlass >= chance * bsdf.back.z;
    b.weight = bsdf.glass / bsdf.back.z * (b.crosses ? bsdf.tint * (1.0 - reflected) / (1.0 - chance) : reflected / chance);
    light = b.crosses ? safeNormalize(refract(-eye, facet, 1.0 / bsdf.eta), -eye) : light;
    // What a facet sends to the wrong side would bounce again, so it is folded back and not lost.
    alone = alone || b.crosses || light.z <= 0.0;
    light.z = abs(light.z);
  }
#endif
  b.direction = normalize(frame * vec3(light.xy, b.crosses ? -light.z : light.z));
  vec4 all = evaluateBsdf(bsdf, b.direction, false);
  b.pdf = alone ? 0.0 : all.w;
  b.weight = lost ? vec3(0.0) : alone ? b.weight : all.rgb / max(all.w, 1e-20);
  return b;
}
