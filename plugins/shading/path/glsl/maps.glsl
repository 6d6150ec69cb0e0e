// Reads materials' rows and maps, as materials.ts and atlas.ts lay them out.
FLOAT_TABLE uMaterials;
BYTE_LAYERS uAtlas;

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
