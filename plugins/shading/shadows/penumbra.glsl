// The shadow of a light with a size: the mean of the shadows of many points on it. Their maps differ only by a shear.
struct SoftFace {
  mat4 toMap;
  // From the square of -1 to 1 to how far a point of the light shifts the map.
  vec4 outline;
  // That shift grows with X plus Y times the depth. Then the first of its layers, and their number.
  vec4 growthAndLayers;
  // The size of the map in the world per unit of clip w.
  vec4 size;
};

uniform sampler2DArrayShadow uSoftShadowMaps;
// For each light, its first face or -1, and how many it has.
layout(std430) readonly buffer SoftShadowLights { vec2 softShadowLights[]; };
layout(std430) readonly buffer SoftShadowFaces { SoftFace softShadowFaces[]; };

float penumbra(vec2 faces, Surface s, vec3 toLight) {
  SoftFace face = softShadowFaces[int(faces.x + (faces.y > 1.0 ? cubeFace(toLight) : 0.0))];
  float cosine = dot(s.meshNormal, toLight), texel = 1.0 / float(textureSize(uSoftShadowMaps, 0).x);
  float lift = face.size.x * (face.toMap * vec4(s.fromCamera, 1.0)).w * texel * (2.0 + 1.5 * sqrt(max(1.0 - cosine * cosine, 0.0)));
  vec4 place = face.toMap * vec4(s.fromCamera + (cosine < 0.0 ? -lift : lift) * s.meshNormal, 1.0);
  place.xyz /= place.w;
  mat2 shift = mat2(face.outline) * (face.growthAndLayers.x + face.growthAndLayers.y * place.z);
  float count = face.growthAndLayers.w, hidden = 0.0;
  for (float point = 0.0; point < count; point++) {
    // The lattice of soft_maps.ts. A second one spreads the taps over a texel, which hides the steps of an edge.
    vec2 onLight = 2.0 * vec2((point + 0.5) / count, fract(0.5 + 0.618034 * point)) - 1.0;
    vec2 at = place.xy + shift * onLight + texel * (fract(point * vec2(0.7548777, 0.5698403)) - 0.5);
    float lit = texture(uSoftShadowMaps, vec4(at, face.growthAndLayers.z + point, max(place.z, 0.0)));
    hidden += all(lessThan(abs(at - 0.5), vec2(0.5))) ? 1.0 - lit : 0.0;
  }
  return place.w > 0.0 ? 1.0 - hidden / count : 1.0;
}
