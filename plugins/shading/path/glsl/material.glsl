// Standard's properties at a point, from the rows of materials.ts. That defines a constant for each field and map.
FLOAT_TABLE uMaterials;
BYTE_LAYERS uAtlas;

const float CUTOUT = 1.0, FADE = 2.0, TRANSPARENT = 3.0;

struct Matter {
  vec3 color, emission, reflectance;
  // The chance that a ray meets it at all.
  float cover;
  float metallic, roughness, ior, specular;
  // On the triangle's front.
  vec3 normal, coatNormal, grain;
  float coat, coatRoughness, anisotropy, dispersion;
  vec4 sheen;
  // How much of a film there is, its index and its thickness.
  vec3 film;
  float transmission, glassRoughness;
  vec3 tint;
  vec4 translucency;
  bool unlit, solid;
};

vec4 field(int material, int index) {
  return fetch(uMaterials, cell(uint(material * MATERIAL_TEXELS + index)));
}

// 0 repeats, 1 clamps and 2 mirrors.
vec2 wrapped(vec2 texel, vec2 size, vec2 mode) {
  vec2 period = size * max(mode, 1.0), within = texel - period * floor((texel + 0.5) / period);
  return clamp(mix(min(within, 2.0 * size - 1.0 - within), texel, equal(mode, vec2(1.0))), vec2(0.0), size - 1.0);
}

vec2 placedUv(Point p, int map, vec4 uvs) {
  return mat2(field(p.material, map)) * (field(p.material, map + 1).z > 0.0 ? uvs.zw : uvs.xy);
}

// A map that no material has is -1, and costs nothing. No mipmaps are needed, since a pixel's samples average it.
vec4 readMap(Point p, int map, bool srgb, vec4 otherwise) {
  if (map < 0) return otherwise;
  vec4 shift = field(p.material, map + 1), area = field(p.material, map + 2);
  int settings = int(shift.w), layer = settings >> 5;
  vec2 mode = vec2(settings & 3, settings >> 2 & 3), size = max(area.zw, 1.0);
  vec2 at = (placedUv(p, map, p.uvs) + shift.xy) * size - 0.5, below = floor(at), part = at - below;
  if ((settings & 16) != 0) part = step(0.5, part);
  ivec4 texels = ivec4(area.xyxy + vec4(wrapped(below, size, mode), wrapped(below + 1.0, size, mode)));
  mat4 four = mat4(
    fetch(uAtlas, ivec3(texels.xy, layer)), fetch(uAtlas, ivec3(texels.zy, layer)),
    fetch(uAtlas, ivec3(texels.xw, layer)), fetch(uAtlas, ivec3(texels.zw, layer))
  );
  vec4 shares = vec4(1.0 - part.x, part.x, 1.0 - part.x, part.x) * vec4(1.0 - part.yy, part.yy), value = four * shares;
  if (srgb) {
    // Squares are close enough to linear light to be mixed, and then only one colour need be decoded.
    vec3 coded = sqrt((matrixCompMult(four, four) * shares).rgb);
    value.rgb = mix(coded / 12.92, pow((coded + 0.055) / 1.055, vec3(2.4)), greaterThan(coded, vec3(0.04045)));
  }
  return area.z > 0.0 ? value : otherwise;
}

vec4 colorMap(Point p, int map) { return readMap(p, map, true, vec4(1.0)); }
vec4 dataMap(Point p, int map) { return readMap(p, map, false, vec4(1.0)); }

// X runs along u and Y up the picture. A mesh without tangents gets them from the map's coordinates.
mat3 tangentFrame(Point p, int map) {
  vec2 along1 = p.uvsAlong1.xy, along2 = p.uvsAlong2.xy;
  if (map >= 0) {
    along1 = placedUv(p, map, p.uvsAlong1);
    along2 = placedUv(p, map, p.uvsAlong2);
  }
  float winding = sign(along1.x * along2.y - along1.y * along2.x);
  vec3 alongU = winding * (p.edge1 * along2.y - p.edge2 * along1.y), alongV = winding * (p.edge2 * along1.x - p.edge1 * along2.x);
  vec3 tangent = p.tangent.w != 0.0 ? p.tangent.xyz : alongU;
  tangent = safeNormalize(tangent - p.normal * dot(p.normal, tangent), frameAbout(p.normal)[0]);
  vec3 bitangent = cross(p.normal, tangent);
  float handedness = p.tangent.w != 0.0 ? p.tangent.w : -dot(bitangent, alongV);
  return mat3(tangent, handedness < 0.0 ? -bitangent : bitangent, p.normal);
}

vec3 bumpedNormal(Point p, int map, float strength) {
  if (map < 0) return p.normal;
  vec3 texel = 2.0 * readMap(p, map, false, vec4(0.5, 0.5, 1.0, 1.0)).xyz - 1.0;
  return safeNormalize(tangentFrame(p, map) * (texel * vec3(strength, strength, 1.0)), p.normal);
}

void readLayers(Point p, inout Matter m) {
  vec4 coat = field(p.material, COAT), grain = field(p.material, GRAIN), film = field(p.material, FILM);
  m.coat = saturate(coat.x * dataMap(p, _ClearcoatMap).r);
  m.coatRoughness = saturate(coat.y * dataMap(p, _ClearcoatRoughnessMap).g);
  m.coatNormal = bumpedNormal(p, _ClearcoatBumpMap, coat.z);
  m.sheen = field(p.material, FUZZ) * vec4(colorMap(p, _SheenColorMap).rgb, dataMap(p, _SheenRoughnessMap).a);
  vec3 brushed = readMap(p, _AnisotropyMap, false, vec4(1.0, 0.5, 1.0, 1.0)).rgb;
  m.anisotropy = saturate(grain.x * brushed.b);
  m.grain = tangentFrame(p, _AnisotropyMap) * vec3(mat2(grain.y, grain.z, -grain.z, grain.y) * (2.0 * brushed.xy - 1.0), 0.0);
  m.film = vec3(film.x * dataMap(p, _IridescenceMap).r, film.y, mix(film.z, film.w, dataMap(p, _IridescenceThicknessMap).g));
  m.translucency = field(p.material, TRANSLUCENCY) *
    vec4(colorMap(p, _DiffuseTransmissionColorMap).rgb, dataMap(p, _DiffuseTransmissionMap).a);
}

// The compiler drops whatever a caller does not use.
Matter matterAt(Point p) {
  Matter m;
  vec4 color = p.color * field(p.material, COLOR) * colorMap(p, _MainTex), finish = field(p.material, FINISH);
  vec4 reflectance = field(p.material, REFLECTANCE), kind = field(p.material, KIND), glass = field(p.material, GLASS);
  vec4 packedMap = dataMap(p, _MetallicGlossMap), specularGloss = colorMap(p, _SpecGlossMap);
  float alpha = saturate(color.a);
  m.color = max(color.rgb, 0.0);
  m.cover = kind.x == CUTOUT ? step(kind.y, color.a) : kind.x == FADE ? alpha : 1.0;
  m.unlit = kind.z > 0.0;
  m.emission = m.unlit ? m.color : field(p.material, EMISSION).rgb * colorMap(p, _EmissionMap).rgb;
  m.metallic = saturate(finish.x * packedMap.b);
  m.roughness = saturate((1.0 - finish.y * specularGloss.a) * packedMap.g);
  m.ior = finish.z;
  m.specular = finish.w * dataMap(p, _SpecularMap).a;
  m.reflectance = min(reflectance.rgb * colorMap(p, _SpecularTintMap).rgb * specularGloss.rgb, 1.0);
  m.normal = bumpedNormal(p, _BumpMap, reflectance.w);
  m.transmission = saturate(glass.x * dataMap(p, _TransmissionMap).r);
  m.solid = glass.y > 0.0;
  m.dispersion = glass.z;
  m.tint = m.color;
  // A surface that does not bend light cannot blur it either.
  m.glassRoughness = m.roughness * sqrt(saturate(2.0 * m.ior - 2.0));
  if (kind.x == TRANSPARENT && glass.x == 0.0) {
    // Only the body fades, so it is a clear sheet that keeps its reflections.
    m.transmission = 1.0 - alpha;
    m.tint = vec3(1.0);
    m.glassRoughness = 0.0;
  }
  readLayers(p, m);
  return m;
}
