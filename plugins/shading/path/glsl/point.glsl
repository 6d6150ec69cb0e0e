// The place that a ray has met, from the tables of geometry.ts.
WORD_TABLE uCorners;
FLOAT_TABLE uVertices;
FLOAT_TABLE uInstances;

struct Point {
  vec3 position, edge1, edge2;
  // Both are on the triangle's front.
  vec3 faceNormal, normal;
  // 0 if the mesh has none.
  vec4 tangent;
  // Where maps are projected: its place in the mesh, and the world's view of the mesh's axes.
  vec3 localPosition;
  mat3 axes;
  // Both sets of coordinates, and how they change along the edges.
  vec4 uvs, uvsAlong1, uvsAlong2;
  vec4 color;
  // How far a ray must start from it to be clear of rounding.
  float clearance;
  // The PDF of light sampling here, per unit of area.
  float density;
  int material;
  uint flags;
};

mat3x4 cornerValues(uvec3 corners, uint field) {
  uvec3 at = 4u * corners + field;
  return mat3x4(fetch(uVertices, cell(at.x)), fetch(uVertices, cell(at.y)), fetch(uVertices, cell(at.z)));
}

Point pointAt(uint record, vec2 weights) {
  ivec2 at = recordCell(record);
  uvec4 a = fetch(uTree, at), b = fetch(uTree, at + ivec2(1, 0)), c = fetch(uTree, at + ivec2(2, 0));
  // A ray that met nothing comes here too, with the root.
  if (record == 0u) b.w = c.w = 0u;
  Point p;
  vec3 corner = uintBitsToFloat(a.xyz), shares = vec3(1.0 - weights.x - weights.y, weights);
  p.edge1 = uintBitsToFloat(b.xyz);
  p.edge2 = uintBitsToFloat(c.xyz);
  p.position = corner + weights.x * p.edge1 + weights.y * p.edge2;
  p.density = uintBitsToFloat(a.w & 0x7ffffff0u);
  p.flags = a.w;

  ivec2 instance = cell(4u * c.w);
  vec4 x = fetch(uInstances, instance), y = fetch(uInstances, instance + ivec2(1, 0));
  vec4 zAndScale = fetch(uInstances, instance + ivec2(2, 0));
  vec3 z = zAndScale.xyz;
  p.material = int(x.w);
  float handedness = y.w;
  p.faceNormal = handedness * safeNormalize(cross(normalize(p.edge1), p.edge2), vec3(0.0, 1.0, 0.0));
  vec3 magnitude = abs(corner) + abs(p.edge1) + abs(p.edge2);
  p.clearance = 2e-6 * dot(magnitude, abs(p.faceNormal)) + 2e-7 * largest(magnitude);

  uvec3 corners = fetch(uCorners, cell(b.w)).xyz;
  vec3 normal = (cornerValues(corners, 0u) * shares).xyz;
  p.normal = safeNormalize(handedness * (mat3(cross(y.xyz, z), cross(z, x.xyz), cross(x.xyz, y.xyz)) * normal), p.faceNormal);
  // Normals that disagree with the winding would turn the surface inside out.
  p.normal *= dot(p.normal, p.faceNormal) < 0.0 ? -1.0 : 1.0;
  mat3x4 uvs = cornerValues(corners, 1u);
  p.uvs = uvs * shares;
  p.uvsAlong1 = uvs[1] - uvs[0];
  p.uvsAlong2 = uvs[2] - uvs[0];
  vec4 tangent = cornerValues(corners, 2u) * shares;
  p.tangent = vec4(mat3(x.xyz, y.xyz, z) * tangent.xyz, handedness * tangent.w);
  p.localPosition = tangent.xyz;
  p.axes = zAndScale.w * mat3(x.xyz, y.xyz, z);
  p.color = vec4(1.0);
#ifdef COLORS
  p.color = cornerValues(corners, 3u) * shares * fetch(uInstances, instance + ivec2(3, 0));
#endif
  return p;
}
