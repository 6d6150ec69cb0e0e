// How a surface scatters light: glTF's layers, each weighted so that together they lose and gain no energy.
#include <standard/iridescence>

// Below this roughness a lobe is a mirror, which only following it can find light in.
const float MIRROR = 0.03;

// A Matter as it is seen from one direction. Colours are what each lobe gives back of even light.
struct Lobes {
  mat3 frame, coatFrame;
  vec3 toEye;
  vec2 alpha;
  float coatAlpha, sheetAlpha, sheenRoughness;
  vec3 diffuse, translucent, sheen, sheenAlbedo, gloss, sheet, tint;
  // Gloss reflects `head` head on and `edge` at a grazing angle.
  vec3 head, edge;
  float coat, coatBoost, sheetBoost, glass;
  // The index behind the surface over that in front, and what solid glass's reflection is multiplied by.
  float eta;
  vec3 glassGloss;
  // The chances of choosing diffuse, gloss and coat, and then translucent, sheet and glass.
  vec3 front, back;
};

float mirrorOrAlpha(float roughness) { return roughness < MIRROR ? 0.0 : roughness * roughness; }

// A normal that is not the face's own may look away from the eye, and is then leant towards it.
vec3 facingEye(vec3 normal, vec3 toEye) { return normalize(normal + max(0.01 - dot(normal, toEye), 0.0) * toEye); }

float fresnel(float cosine, float eta) {
  float inside = sqrt(max(eta * eta - 1.0 + cosine * cosine, 0.0));
  vec2 amplitudes = (vec2(1.0, eta * eta) * cosine - inside) / max(vec2(1.0, eta * eta) * cosine + inside, 1e-9);
  return inside > 0.0 ? 0.5 * dot(amplitudes, amplitudes) : 1.0;
}

vec3 glassReflectance(Lobes l, float cosine) {
  float plain = fresnel(cosine, l.eta);
  return plain < 1.0 ? min(plain * l.glassGloss, 1.0) : vec3(1.0);
}

// Adds the coat and the sheen, and gives the share of light that gets under them.
float addTopLayers(inout Lobes l, Matter m, float side, float cosEye) {
  float under = 1.0;
#ifdef CLEARCOAT
  l.coatFrame = frameAbout(facingEye(side * m.coatNormal, l.toEye));
  float cosCoat = saturate(dot(l.coatFrame[2], l.toEye));
  vec2 table = lobeAlbedos(cosCoat, m.coatRoughness).xy;
  l.coat = m.coat * mix(0.04, 1.0, grazing(cosCoat));
  l.coatAlpha = mirrorOrAlpha(m.coatRoughness);
  l.coatBoost = 1.0 / (table.x + table.y);
  under -= l.coat;
#endif
#ifdef SHEEN
  float albedo = lobeAlbedos(cosEye, m.sheen.a).z;
  l.sheen = under * m.sheen.rgb;
  l.sheenAlbedo = l.sheen * albedo;
  l.sheenRoughness = m.sheen.a;
  under *= 1.0 - largest(m.sheen.rgb) * albedo;
#endif
  return under;
}

// Adds the reflection of metal and of the rest, and gives the share of the rest's light that is not reflected.
float addGloss(inout Lobes l, Matter m, float cosEye, float metal, float dielectric) {
#ifdef GLOSS
  float roughness = m.roughness;
  l.alpha = vec2(mirrorOrAlpha(roughness));
#ifdef ANISOTROPY
  if (m.anisotropy > 0.0) {
    vec3 across = safeNormalize(cross(l.frame[2], m.grain), l.frame[1]);
    l.frame = mat3(cross(across, l.frame[2]), across, l.frame[2]);
    l.alpha = vec2(mix(alphaOf(roughness), 1.0, m.anisotropy * m.anisotropy), alphaOf(roughness));
    roughness = sqrt(mix(sqrt(l.alpha.x * l.alpha.y), sqrt(0.5 * dot(l.alpha, l.alpha)), 0.7));
  }
#endif
  vec2 table = l.alpha.x > 0.0 ? lobeAlbedos(cosEye, roughness).xy : vec2(1.0 - grazing(cosEye), grazing(cosEye));
  vec3 metalHead = m.color, metalEdge = vec3(1.0), head = m.specular * m.reflectance, edge = vec3(m.specular);
#ifdef IRIDESCENCE
  float film = m.film.z > 0.0 ? m.film.x : 0.0;
  vec3 onMetal = min(filmReflectance(cosEye, m.film.y, m.film.z, m.color), 1.0);
  vec3 onRest = min(filmReflectance(cosEye, m.film.y, m.film.z, head), 1.0);
  metalHead = mix(metalHead, onMetal, film);
  metalEdge = mix(metalEdge, onMetal, film);
  head = mix(head, onRest, film);
  edge = mix(edge, onRest, film);
  l.glassGloss = mix(l.glassGloss, onRest / max(fresnel(cosEye, l.eta), 1e-4), film);
#endif
  // Light that bounces more than once among the facets comes out in the same lobe, as Turquin has it.
  float lost = 1.0 / (table.x + table.y) - 1.0;
  vec3 metalBoost = metal * (1.0 + metalHead * lost), boost = 1.0 + head * lost;
  l.head = metalBoost * metalHead + dielectric * boost * head;
  l.edge = metalBoost * metalEdge + dielectric * boost * edge;
  l.gloss = l.head * table.x + l.edge * table.y;
  return saturate(1.0 - largest(boost * (head * table.x + edge * table.y)));
#else
  return 1.0;
#endif
}

Lobes lobesOf(Matter m, vec3 toEye, float side, float eta) {
  Lobes l;
  l.toEye = toEye;
  l.frame = l.coatFrame = frameAbout(facingEye(side * m.normal, toEye));
  l.alpha = vec2(0.0);
  l.coatAlpha = l.sheetAlpha = l.sheenRoughness = l.coat = l.coatBoost = l.sheetBoost = l.glass = 0.0;
  l.translucent = l.sheen = l.sheenAlbedo = l.gloss = l.sheet = l.head = l.edge = vec3(0.0);
  l.eta = eta;
  l.tint = m.tint;
  // A bubble of air has no reflectance of its own to tint, but reflects inside a drink.
  l.glassGloss = m.specular * (m.ior == 1.0 ? vec3(1.0) : m.reflectance / reflectanceOf(m.ior, 1.0));
  float cosEye = saturate(dot(l.frame[2], toEye)), under = addTopLayers(l, m, side, cosEye);
  float dielectric = under * (1.0 - m.metallic);
#ifdef SOLIDS
  l.glass = m.solid ? dielectric * m.transmission : 0.0;
  dielectric -= l.glass;
#endif
  float body = dielectric * addGloss(l, m, cosEye, under * m.metallic, dielectric);
#ifdef SHEETS
  float passing = m.solid ? 0.0 : body * m.transmission;
  vec2 table = lobeAlbedos(cosEye, m.glassRoughness).xy;
  l.sheet = passing * m.tint;
  l.sheetAlpha = mirrorOrAlpha(m.glassRoughness);
  l.sheetBoost = 1.0 / (table.x + table.y);
  body -= passing;
#endif
#ifdef DIFFUSE_TRANSMISSION
  l.translucent = body * m.translucency.a * m.translucency.rgb;
  body *= 1.0 - m.translucency.a;
#endif
  l.diffuse = body * m.color;
  l.front = vec3(mean(l.diffuse + l.sheenAlbedo), mean(l.gloss), l.coat);
  l.back = vec3(mean(l.translucent), mean(l.sheet), l.glass);
  float total = max(dot(l.front + l.back, vec3(1.0)), 1e-20);
  l.front /= total;
  l.back /= total;
  return l;
}

vec3 albedoOf(Lobes l) { return l.diffuse + l.translucent + l.sheenAlbedo + l.gloss + l.sheet + l.coat + l.glass * l.tint; }

// GGX between two directions in its frame: the lobe times the light's cosine, how likely `visibleFacet` is to lead
// there, and the cosine on the facet. A punctual light is given a small highlight even on a mirror.
vec3 facetTerms(vec3 eye, vec3 light, vec2 alpha, bool punctual) {
  bool counts = light.z > 0.0 && (punctual || alpha.x > 0.0);
  alpha = alpha.x > 0.0 ? alpha : vec2(alphaOf(0.0));
  vec3 halfway = safeNormalize(eye + light, vec3(0.0, 0.0, 1.0)), stretched = halfway / vec3(alpha, 1.0);
  float spread = dot(stretched, stretched), facets = 0.5 / (PI * alpha.x * alpha.y * spread * spread);
  float eyeLength = length(eye * vec3(alpha, 1.0)), masking = light.z * eyeLength + eye.z * length(light * vec3(alpha, 1.0));
  return vec3(counts ? facets * vec2(light.z / masking, 1.0 / (eye.z + eyeLength)) : vec2(0.0), dot(eye, halfway));
}

// A facet as the eye sees them, by Dupuy and Benyoub's spherical caps.
vec3 visibleFacet(vec3 eye, vec2 alpha, vec2 circle, float height) {
  vec3 stretched = normalize(eye * vec3(alpha, 1.0));
  float z = 1.0 - height * (1.0 + stretched.z);
  return safeNormalize((vec3(sqrt(saturate(1.0 - z * z)) * circle, z) + stretched) * vec3(alpha, 1.0), vec3(0.0, 0.0, 1.0));
}

// What reaches the eye of light from a direction, cosine included, and in W how likely `scatter` is to choose it.
vec4 response(Lobes l, vec3 toLight, bool punctual) {
  vec3 eye = l.toEye * l.frame, light = toLight * l.frame;
  float front = max(light.z, 0.0), back = max(-light.z, 0.0);
  vec4 sum = (front * vec4(l.diffuse, l.front.x) + back * vec4(l.translucent, l.back.x)) / PI;
#ifdef SHEEN
  sum.rgb += front * l.sheen * sheenLobe(l.frame[2], l.toEye, toLight, l.sheenRoughness);
#endif
#ifdef GLOSS
  vec3 gloss = facetTerms(eye, light, l.alpha, punctual);
  sum += vec4(gloss.x * mix(l.head, l.edge, grazing(gloss.z)), gloss.y * l.front.y);
#endif
#ifdef SOLIDS
  vec3 reflected = glassReflectance(l, gloss.z);
  sum += gloss.y * vec4(l.glass * reflected, l.back.z * mean(reflected));
#endif
#ifdef CLEARCOAT
  vec3 coat = facetTerms(l.toEye * l.coatFrame, toLight * l.coatFrame, vec2(l.coatAlpha), punctual);
  sum += vec4(vec3(coat.x * l.coat * l.coatBoost), coat.y * l.front.z);
#endif
#ifdef SHEETS
  vec3 sheet = facetTerms(eye, vec3(light.xy, -light.z), vec2(l.sheetAlpha), punctual);
  sum += vec4(sheet.x * l.sheet * l.sheetBoost, sheet.y * l.back.y);
#endif
  return sum;
}

struct Bounce {
  vec3 direction, weight;
  // 0 where light sampling could not have found the direction.
  float likelihood;
  // Whether it goes through the surface, whether it does so unbent, and whether by a matte lobe.
  bool crosses, straight, matte;
};

// Chooses a lobe by `choice` and a direction in it by `random`.
Bounce scatter(Lobes l, float choice, vec2 random) {
  float toGloss = l.front.x + l.back.x, toCoat = toGloss + l.front.y, toSheet = toCoat + l.front.z, toGlass = toSheet + l.back.y;
  choice *= toGlass + l.back.z;
  bool matte = choice < toGloss, coat = choice >= toCoat && choice < toSheet;
  bool sheet = choice >= toSheet && choice < toGlass, glass = l.back.z > 0.0 && choice >= toGlass;
  mat3 frame = coat ? l.coatFrame : l.frame;
  vec2 circle = onCircle(random.x), alpha = coat ? vec2(l.coatAlpha) : sheet ? vec2(l.sheetAlpha) : l.alpha;
  vec3 light = vec3(sqrt(random.y) * circle, sqrt(1.0 - random.y));
  Bounce b = Bounce(light, vec3(0.0), 0.0, sheet || matte && choice >= l.front.x, false, matte);
  bool alone = false, lost = false;
#ifdef GLOSS
  vec3 eye = l.toEye * frame, facet = visibleFacet(eye, alpha, circle, random.y);
  light = matte ? light : reflect(-eye, facet);
  lost = light.z <= 0.0 && !glass;
  alone = !matte && alpha.x == 0.0;
  b.straight = alone && sheet;
  b.weight = coat ? vec3(l.coat / l.front.z) : sheet ? l.sheet / l.back.y : l.gloss / max(l.front.y, 1e-20);
#endif
#ifdef SOLIDS
  if (glass) {
    vec3 reflected = glassReflectance(l, dot(eye, facet));
    float chance = mean(reflected);
    b.crosses = chance < 1.0 && choice - toGlass >= chance * l.back.z;
    b.weight = l.glass / l.back.z * (b.crosses ? l.tint * (1.0 - reflected) / (1.0 - chance) : reflected / chance);
    light = b.crosses ? safeNormalize(refract(-eye, facet, 1.0 / l.eta), -eye) : light;
    // What a facet sends to the wrong side would bounce again, so it is folded back and not lost.
    alone = alone || b.crosses || light.z <= 0.0;
    light.z = abs(light.z);
  }
#endif
  b.direction = normalize(frame * vec3(light.xy, b.crosses ? -light.z : light.z));
  vec4 all = response(l, b.direction, false);
  b.likelihood = alone ? 0.0 : all.w;
  b.weight = lost ? vec3(0.0) : alone ? b.weight : all.rgb / max(all.w, 1e-20);
  return b;
}
