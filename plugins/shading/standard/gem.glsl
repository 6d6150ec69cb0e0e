// What a cut stone shows. It is convex, so a ray inside it leaves by the nearest of its facets' planes.

// For each triangle of a mesh, the first of its stone's planes and their number; and then the planes.
layout(std430) readonly buffer GemFacets { vec4 gemFacets[]; };
// This mesh's first entry and its number of triangles, or 0 for a mesh with no stones; and its thickness as a solid.
uniform vec3 uGem;

const int GEM_BOUNCES = 6;

ivec2 facetsHere() { return uGem.y > 0.0 ? ivec2(gemFacets[int(uGem.x) + min(gl_PrimitiveID, int(uGem.y) - 1)]) : ivec2(0); }

#ifdef ENVIRONMENT
vec3 leavingLight(Pbr m, vec3 direction, vec3 normal, float ior) {
  vec3 bent = refract(direction, -normal, ior);
  return environmentGlossy(safeNormalize(bent, safeNormalize(direction - normal * dot(normal, direction), normal)), m.roughness);
}

// The environment's light that comes out through a stone's face.
vec3 gemLight(Surface s, Pbr m, ivec2 facets) {
  mat3 toMesh = inverse(s.axes);
  vec3 place = s.localPosition, direction = safeNormalize(refract(-s.toEye, s.normal, 1.0 / m.ior), -s.toEye);
  vec3 weight = s.color.rgb, sum = vec3(0.0);
  for (int bounce = 0; bounce < GEM_BOUNCES; bounce++) {
    vec3 way = toMesh * direction, facet = way;
    float nearest = 1e30;
    for (int at = facets.x; at < facets.x + facets.y; at++) {
      vec4 plane = gemFacets[at];
      float approach = dot(plane.xyz, way), distance = (plane.w - dot(plane.xyz, place)) / approach;
      if (approach > 0.0 && distance < nearest) {
        nearest = distance;
        facet = plane.xyz;
      }
    }
    nearest = nearest < 1e30 ? max(nearest, 0.0) : 0.0;
    place += nearest * way;
    weight *= attenuation(m, nearest);
    vec3 normal = normalize(facet * toMesh), bent = refract(direction, -normal, m.ior);
    float reflected = bent == vec3(0.0) ? 1.0 : mix(reflectanceOf(m.ior, 1.0), 1.0, grazing(dot(bent, normal)));
    vec3 light = leavingLight(m, direction, normal, m.ior);
#ifdef DISPERSION
    float spread = 0.025 * m.dispersion * (m.ior - 1.0);
    light.r = leavingLight(m, direction, normal, m.ior - spread).r;
    light.b = leavingLight(m, direction, normal, m.ior + spread).b;
#endif
    sum += weight * (1.0 - reflected) * light;
    weight *= reflected;
    direction = reflect(direction, normal);
  }
  // What is still inside would come out somewhere.
  return sum + weight * environmentGlossy(direction, 0.75);
}
#endif
