// Light from a rectangle. Each lobe is taken for a stretched cosine, whose integral over a polygon is known, as in Heitz,
// Dupuy, Hill and Neubelt 2016, "Real-Time Polygonal-Light Shading with Linearly Transformed Cosines".

float edgeIntegral(vec3 from, vec3 to) {
  vec3 a = safeNormalize(from, vec3(0.0)), b = safeNormalize(to, vec3(0.0)), across = cross(a, b);
  float sine = length(across);
  return sine > 0.0 ? atan(sine, dot(a, b)) * across.z / sine : 0.0;
}

// The share of a cosine lobe about Z that a rectangle covers: its middle and its two half sides.
float coveredBy(mat3 rectangle) {
  float sum = 0.0;
  vec3 from = rectangle * vec3(1.0, -1.0, 1.0), setting = vec3(0.0), rising = vec3(0.0);
  for (int corner = 0; corner < 4; corner++) {
    vec3 to = rectangle * vec3(1.0, corner == 1 || corner == 2 ? 1.0 : -1.0, corner < 2 ? -1.0 : 1.0);
    // What lies below the horizon is cut off, and the horizon closes the rest.
    vec3 crossing = mix(from, to, from.z == to.z ? 0.0 : saturate(from.z / (from.z - to.z)));
    if (from.z > 0.0 && to.z <= 0.0) setting = crossing;
    if (from.z <= 0.0 && to.z > 0.0) rising = crossing;
    if (max(from.z, to.z) > 0.0) sum += edgeIntegral(from.z > 0.0 ? from : crossing, to.z > 0.0 ? to : crossing);
    from = to;
  }
  return min(abs(sum + edgeIntegral(setting, rising)) / (2.0 * PI), 1.0);
}

// From the world to a frame whose Z is `axis`, and whose Y is at right angles to `within` too.
mat3 intoFrame(vec3 axis, vec3 within) {
  vec3 y = safeNormalize(cross(axis, within), normalize(cross(axis, abs(axis.y) < 0.9 ? vec3(0.0, 1.0, 0.0) : vec3(1.0, 0.0, 0.0))));
  return transpose(mat3(cross(y, axis), y, axis));
}

float diffuseShare(mat3 rectangle, vec3 normal) { return coveredBy(intoFrame(normal, vec3(0.0)) * rectangle); }

// A reflection spreads twice as wide as the facets do, and less across the plane of incidence at a slant. It leans
// towards the normal as it grows rough.
float glossyShare(mat3 rectangle, vec3 normal, vec3 toEye, float roughness) {
  float alpha = alphaOf(roughness), width = 2.0 * alpha / (1.0 + alpha * alpha);
  vec3 axis = normalize(mix(normal, reflect(-toEye, normal), (1.0 - alpha) * (sqrt(1.0 - alpha) + alpha)));
  float across = width * mix(max(dot(normal, toEye), 0.05), 1.0, width);
  mat3 stretch = mat3(1.0 / width, 0.0, 0.0, 0.0, 1.0 / across, 0.0, 0.0, 0.0, 1.0);
  // No lobe reaches below the surface.
  float above = dot(normal, rectangle[0]) + abs(dot(normal, rectangle[1])) + abs(dot(normal, rectangle[2]));
  return above > 0.0 ? coveredBy(stretch * intoFrame(axis, normal) * rectangle) : 0.0;
}
