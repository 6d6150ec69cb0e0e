// What the scene blocks of the environment's light. A shader includes it under the keyword OCCLUSION.

// Light to add, and the part of the sky's light that is hidden, laid out by field.ts.
uniform sampler3D uOcclusion;
// One over the volume's size, with how far it lies off a surface; and the camera's place from its corner.
uniform vec4 uOcclusionPlace[2];
// The mean light of the sky without its sun, and roughly how it grows with a normal.
uniform vec3 uSkyLight;
uniform vec3 uSkyShape;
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
  place.z = max(place.z, 0.0);
#ifdef SOFTWARE
  // Each further lookup would add a tenth to a frame.
  float lit = textureLod(uSunDepths, place, 0.0);
#else
  vec2 offset = vec2(0.7, 0.35) / vec2(textureSize(uSunDepths, 0));
  float lit = 0.0;
  for (int tap = 0; tap < 4; tap++, offset = vec2(-offset.y, offset.x)) {
    lit += textureLod(uSunDepths, place + vec3(offset, 0.0), 0.0) / 4.0;
  }
#endif
  return uSun.w == 0.0 || any(greaterThan(abs(place.xy - 0.5), vec2(0.5))) ? 1.0 : lit;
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

// The sun's part of the light on a matte surface. The environment's filter softens its edge, so the cosine is soft too.
vec3 sunShare(vec3 normal) {
  float cosine = dot(normal, uSun.xyz), foot = max(0.2 - abs(cosine), 0.0);
  vec3 sun = (max(cosine, 0.0) + 1.25 * foot * foot) * uSunLight;
  return sun / (sun + uSkyLight * max(1.0 + dot(uSkyShape, normal), 0.2));
}

// A baked map tells of the same blockers, so the darker of the two counts, and not their product.
vec3 occludedDiffuse(Occlusion o, float baked, vec3 light, vec3 normal) {
  vec3 reaching = mix(vec3(o.sky), vec3(o.sun), sunShare(normal));
  return max(light * min(reaching, baked) + baked * o.bounce, 0.0);
}

vec3 occludedGlossy(Occlusion o, float baked, vec3 light, vec3 direction, float roughness) {
  // A narrow lobe looks out through an opening that would take much from a wide one.
  float exposed = mix(1.0 - o.sky, 1.0, roughness), alpha = max(roughness * roughness, 0.06);
  float spread = 1.0 + (alpha * alpha - 1.0) * (0.5 + 0.5 * dot(direction, uSun.xyz));
  float sun = 0.25 * alpha * alpha * uSunLight.g;
  float reaching = mix(1.0 - exposed * (1.0 - o.sky), o.sun, sun / (sun + spread * spread * uSkyLight.g + 1e-30));
  return max(light * min(reaching, baked) + baked * exposed * o.bounce, 0.0);
}
