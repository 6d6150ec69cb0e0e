// What the scene blocks of the environment's light, under the keyword OCCLUSION.
#ifdef OCCLUSION
// Light to add, and the part of the sky's light that is hidden, laid out by field.ts.
uniform sampler3D uOcclusion;
// One over the volume's size, with how far it lies off a surface; and the camera's place from its corner.
uniform vec4 uOcclusionPlace[2];
// From a normal and 1 to roughly the light of the sky without its sun.
uniform mat4 uSkyLight;
// The way to the sun, and the side of a texel of its map in the world. Without a sun, its light is 0.
uniform vec4 uSun;
uniform vec3 uSunLight;
uniform sampler2DShadow uSunDepths;
uniform mat4 uToSunDepths;

struct Occlusion {
  // The parts of the sky's light and of the sun's that arrive.
  float sky, sun;
  // What a white surface gives back of the light from other surfaces.
  vec3 bounce;
};

float sunReaching(vec3 fromCamera, vec3 normal) {
  vec3 place = vec3(uToSunDepths * vec4(fromCamera + 2.0 * uSun.w * normal + uSun.w * uSun.xyz, 1.0));
  if (uSun.w == 0.0 || any(greaterThan(abs(place.xy - 0.5), vec2(0.5)))) return 1.0;
  vec2 offset = vec2(0.7, 0.35) / vec2(textureSize(uSunDepths, 0));
  float lit = 0.0;
  // A count that is not constant keeps this a loop, which llvmpipe leaves early where there is no sun.
  for (int taps = uSun.w > 0.0 ? 4 : 0; taps > 0; taps--, offset = vec2(-offset.y, offset.x)) {
    lit += textureLod(uSunDepths, vec3(place.xy + offset, max(place.z, 0.0)), 0.0);
  }
  return lit / 4.0;
}

// For the side of a surface that has this normal.
Occlusion occlusionAt(vec3 fromCamera, vec3 normal) {
  vec3 place = (fromCamera + uOcclusionPlace[1].xyz + uOcclusionPlace[0].w * normal) * uOcclusionPlace[0].xyz;
  vec3 size = abs(normal);
  float axis = size.x > max(size.y, size.z) ? 0.0 : size.y >= size.z ? 1.0 : 2.0;
  vec4 field = textureLod(uOcclusion, vec3(place.xy, (axis + place.z) / 3.0), 0.0);
  if (any(greaterThan(abs(place - 0.5), vec3(0.5)))) field = vec4(0.0);
  return Occlusion(1.0 - field.a, sunReaching(fromCamera, normal), field.rgb);
}

// The sun's part of the light in a lobe, given its height towards the sun as a multiple of a matte surface's peak.
vec3 sunShare(vec3 axis, float height) {
  vec3 sun = height * uSunLight;
  return sun / (sun + max(vec3(uSkyLight * vec4(axis, 1.0)), 0.2 * uSkyLight[3].rgb) + 1e-12);
}

// The environment's filter softens the edge of the sun's light, so the cosine here is softened too.
vec3 diffuseSunShare(vec3 normal) {
  float cosine = dot(normal, uSun.xyz);
  return sunShare(normal, 0.5 * (cosine + sqrt(cosine * cosine + 0.01)));
}

// A baked map tells of the same blockers, so the darker of the two counts, and not their product.
vec3 occludedDiffuse(Occlusion o, float baked, vec3 light, vec3 normal) {
  vec3 reaching = mix(vec3(o.sky), vec3(o.sun), diffuseSunShare(normal));
  return max(light * min(reaching, baked) + baked * o.bounce, 0.0);
}

vec3 occludedGlossy(Occlusion o, float baked, vec3 light, vec3 direction, float roughness) {
  // A narrow lobe looks out through an opening that would take much from a wide one.
  float exposed = mix(1.0 - o.sky, 1.0, roughness), alpha = max(roughness * roughness, 0.06);
  float spread = 1.0 + (alpha * alpha - 1.0) * (0.5 + 0.5 * dot(direction, uSun.xyz));
  vec3 share = sunShare(direction, 0.25 * alpha * alpha / (spread * spread));
  vec3 reaching = mix(vec3(1.0 - exposed * (1.0 - o.sky)), vec3(o.sun), share);
  return max(light * min(reaching, baked) + baked * exposed * o.bounce, 0.0);
}
#endif
