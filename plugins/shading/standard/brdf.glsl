// The terms of glTF's material model, from its specification's appendix B and from its extensions.

float largest(vec3 v) { return max(v.x, max(v.y, v.z)); }
float saturate(float x) { return clamp(x, 0.0, 1.0); }

// The Fresnel weight of Schlick 1994, "An Inexpensive BRDF Model for Physically-based Rendering".
float grazing(float cosine) {
  float x = saturate(1.0 - cosine), square = x * x;
  return square * square * x;
}

// At normal incidence, between two indices of refraction.
float reflectanceOf(float inner, float outer) {
  float amplitude = (inner - outer) / (inner + outer);
  return amplitude * amplitude;
}

// A point light on a perfect mirror would be an infinitely bright, infinitely small dot.
float alphaOf(float roughness) { return max(roughness * roughness, 0.002); }

// The GGX distribution times the height-correlated Smith visibility, from Heitz 2014, "Understanding the
// Masking-Shadowing Function in Microfacet-Based BRDFs". Z is the normal, and `alpha` the roughness along X and Y.
float ggxLobe(vec3 toEye, vec3 toLight, vec2 alpha) {
  vec3 stretched = safeNormalize(toEye + toLight, vec3(0.0, 0.0, 1.0)) / vec3(alpha, 1.0);
  float spread = dot(stretched, stretched);
  float masking = toLight.z * length(toEye * vec3(alpha, 1.0)) + toEye.z * length(toLight * vec3(alpha, 1.0));
  return 0.5 / (PI * alpha.x * alpha.y * spread * spread * max(masking, 1e-6));
}

// The same for an isotropic lobe, for which any frame about the normal will do.
float ggxLobe(vec3 normal, vec3 toEye, vec3 toLight, float alpha) {
  float cosEye = saturate(dot(normal, toEye)), cosLight = saturate(dot(normal, toLight));
  vec3 halfway = safeNormalize(toEye + toLight, normal), aside = cross(normal, halfway);
  float square = alpha * alpha, cosHalf = dot(normal, halfway);
  float spread = dot(aside, aside) / square + cosHalf * cosHalf;
  float masking = cosLight * sqrt(mix(cosEye * cosEye, 1.0, square)) + cosEye * sqrt(mix(cosLight * cosLight, 1.0, square));
  return 0.5 / (PI * square * spread * spread * max(masking, 1e-6));
}

// The sheen's shadowing term, from Conty Estevez and Kulla 2017, "Production Friendly Microfacet Sheen BRDF".
// albedo_table.ts integrates the same formulas.
float fibreFit(float x, float alpha) {
  float t = (1.0 - alpha) * (1.0 - alpha);
  return mix(21.5473, 25.3245, t) / (1.0 + mix(3.82987, 3.32435, t) * pow(x, mix(0.19823, 0.16801, t))) +
    mix(-1.97760, -1.27393, t) * x + mix(-4.32054, -4.85967, t);
}

float fibreShadow(float cosine, float alpha) {
  return exp(cosine < 0.5 ? fibreFit(cosine, alpha) : 2.0 * fibreFit(0.5, alpha) - fibreFit(max(1.0 - cosine, 1e-6), alpha));
}

float sheenLobe(vec3 normal, vec3 toEye, vec3 toLight, float roughness) {
  float alpha = max(roughness * roughness, 0.005);
  float cosEye = clamp(dot(normal, toEye), 1e-4, 1.0), cosLight = clamp(dot(normal, toLight), 1e-4, 1.0);
  float cosHalf = dot(normal, safeNormalize(toEye + toLight, normal));
  float fibres = (2.0 + 1.0 / alpha) * pow(max(1.0 - cosHalf * cosHalf, 1e-8), 0.5 / alpha) / (2.0 * PI);
  return fibres * saturate(0.25 / ((1.0 + fibreShadow(cosEye, alpha) + fibreShadow(cosLight, alpha)) * cosEye * cosLight));
}

// The directional albedo of each lobe. X and Y scale and bias GGX's Fresnel term; Z is the sheen's.
uniform sampler2D uAlbedoTable;

vec3 lobeAlbedos(float cosine, float roughness) {
  vec2 size = vec2(textureSize(uAlbedoTable, 0));
  return textureLod(uAlbedoTable, (vec2(sqrt(cosine), roughness) * (size - 1.0) + 0.5) / size, 0.0).xyz;
}

// The directional albedo of GGX, with multiple scattering as in Fdez-Agüera 2019, "A Multiple-Scattering Microfacet
// Model for Real-Time Image-based Lighting".
vec3 ggxAlbedo(vec2 table, float cosEye, float roughness, vec3 reflectance, float weight) {
  vec3 fresnel = mix(reflectance, max(vec3(1.0 - roughness), reflectance), grazing(cosEye));
  vec3 once = weight * (fresnel * table.x + table.y);
  vec3 again = (1.0 - table.x - table.y) * weight * mix(reflectance, vec3(1.0), 1.0 / 21.0);
  return once / (1.0 - again);
}
