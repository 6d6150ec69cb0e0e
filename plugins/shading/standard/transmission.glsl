// What is seen through glass: a picture of everything else, read where the refracted ray leaves the volume.
#ifdef GLASS_LAYERS
#include <standard/glass_layers>
// For each layer, all that is behind it.
uniform sampler2DArray uBehindLayers;

bool isOutermostGlass() { return uGlassLayer == 0; }
float behindSide() { return float(textureSize(uBehindLayers, 0).x); }

// Where the ray leaves, this piece may lie in another layer than here. It must never see itself, nor what is in front.
vec4 pictureBehind(vec2 uv, float lod) {
  ivec2 texel = ivec2(uv * behindSide());
  float name = pieceName();
  int own = -1, inFront = -1;
  for (int layer = 0; layer < uGlassLayerCount; layer++) {
    vec2 glass = glassAt(texel, layer);
    if (glass.x == name) own = layer;
    if (glass.y > gl_FragCoord.z) inFront = layer;
  }
  int layer = max(own >= 0 ? own : inFront, uGlassLayer);
  // Past an outline the layer holds another piece, which the picture lacks. Filtering across it would leave a fringe.
  vec2 away = vec2(0.0);
  for (int corner = 0; corner < 4; corner++) {
    ivec2 offset = 2 * ivec2(corner & 1, corner >> 1) - 1;
    float other = glassAt(texel + offset, layer).x;
    if (other != 0.0 && other != name) away -= vec2(offset);
  }
  if (away != vec2(0.0)) uv = (vec2(texel) + 0.5 + sign(away)) / behindSide();
  return textureLod(uBehindLayers, vec3(uv, layer), lod);
}
#else
uniform sampler2D uBehindGlass;

bool isOutermostGlass() { return true; }
float behindSide() { return float(textureSize(uBehindGlass, 0).x); }
vec4 pictureBehind(vec2 uv, float lod) { return textureLod(uBehindGlass, uv, lod); }
#endif

// Beer's law. A distance of 0 stands for none at all.
vec3 attenuation(Pbr m, float path) {
  return m.attenuationDistance > 0.0 ? pow(max(m.attenuationColor, 1e-30), vec3(path / m.attenuationDistance)) : vec3(1.0);
}

// A surface that does not bend light cannot blur it either.
float blurring(Pbr m) { return saturate(2.0 * m.ior - 2.0); }

vec3 pathInside(Surface s, Pbr m, float ior) {
  return safeNormalize(refract(-s.toEye, s.normal, 1.0 / max(ior, 1.0)), -s.toEye) * m.thickness * s.scale;
}

vec4 behindGlass(Surface s, Pbr m, float ior) {
  vec4 exit = uCameraRelativeToPicture * vec4(s.fromCamera + pathInside(s, m, ior), 1.0);
  // The blur is a fraction of the picture, whatever its size: at full roughness it spans ten halvings of 1024.
  float lod = 10.0 * m.roughness * saturate(2.0 * ior - 2.0);
  lod += log2(behindSide() / 1024.0) * min(lod, 1.0);
  return pictureBehind(0.5 + 0.5 * exit.xy / exit.w, lod);
}

// Premultiplied: alpha is how much of it is not the picture's own background.
vec4 refracted(Surface s, Pbr m) {
  vec4 behind = behindGlass(s, m, m.ior);
#ifdef DISPERSION
  float spread = 0.025 * m.dispersion * (m.ior - 1.0);
  vec4 red = behindGlass(s, m, m.ior - spread), blue = behindGlass(s, m, m.ior + spread);
  behind = vec4(red.r, behind.g, blue.b, max(behind.a, max(red.a, blue.a)));
#endif
  return behind;
}
