// What the scene blocks of the environment's light. A shader includes it under the keyword OCCLUSION.

// Light to add, and the part of the sky's light that arrives, laid out by field.ts.
uniform sampler3D uOcclusion;
#ifdef OCCLUSION_TURNS
// The same for the next rotation that is baked, and how far the environment has turned towards it.
uniform sampler3D uNextOcclusion;
uniform float uOcclusionBlend;
#endif
// One over the volume's size, with the side of a cell; and the camera's place from its corner, with the
// unit of its light.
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
  // The lookup moves off the surface by as much as the surface slopes within the texels that are read.
#ifdef SOFTWARE
  const float READ_RADIUS = 1.45;
#else
  const float READ_RADIUS = 2.1;
#endif
  vec3 lift = READ_RADIUS * length(cross(normal, uSun.xyz)) * normal + 0.5 * uSun.xyz;
  vec3 place = vec3(uToSunDepths * vec4(fromCamera + uSun.w * lift, 1.0));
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

// Light is kept by the triangles' own normals. One that a mesh bends far from those would find another surface's.
vec3 occludedNormal(Surface s) {
  vec3 face = faceNormalOf(s, s.meshNormal);
  float agreement = smoothstep(0.96, 0.99, abs(dot(face, s.meshNormal)));
  return safeNormalize(mix(faceforward(face, -s.toEye, face), s.meshNormal, agreement), s.meshNormal);
}

// For the side of a surface that has this normal.
Occlusion occlusionAt(vec3 fromCamera, vec3 normal) {
  // Light is kept a cell off its surface.
  vec3 place = (fromCamera + uOcclusionPlace[1].xyz + uOcclusionPlace[0].w * normal) * uOcclusionPlace[0].xyz;
  vec3 size = abs(normal);
  float axis = size.x > max(size.y, size.z) ? 0.0 : size.y >= size.z ? 1.0 : 2.0;
  float along = axis == 0.0 ? normal.x : axis == 1.0 ? normal.y : normal.z;
  vec3 inVolume = vec3((place.x + float(along < 0.0)) / 2.0, place.y, (axis + place.z) / 3.0);
  vec4 field = textureLod(uOcclusion, inVolume, 0.0);
#ifdef OCCLUSION_TURNS
  field = mix(field, textureLod(uNextOcclusion, inVolume, 0.0), uOcclusionBlend);
#endif
  // A floor that is wider than the grid is open from where the survey stopped.
  vec3 edge = 0.5 - 2.5 * uOcclusionPlace[0].w * uOcclusionPlace[0].xyz;
  if (any(greaterThan(abs(place - 0.5), edge))) field = vec4(0.0, 0.0, 0.0, 1.0);
  return Occlusion(field.a, sunReaching(fromCamera, normal), uOcclusionPlace[1].w * field.rgb);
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
