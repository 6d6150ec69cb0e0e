// The pieces of glass over each pixel, nearest first. A piece counts once, at its nearest surface, so it looks the same
// whether or not other glass is about.

// Per layer: the piece's name, or 0 for none, and its depth.
uniform sampler2DArray uGlassLayers;
uniform int uGlassLayerCount;
// The layer that is being drawn; 0 in the picture itself.
uniform int uGlassLayer;

// Each triangle's piece, for all meshes end to end. This mesh's start and length are in `uGlassMesh`.
layout(std430) readonly buffer GlassPieces { int glassPieces[]; };
uniform ivec2 uGlassMesh;

// Tells this piece from every other. It is a hash, held in the bits of an ordinary positive float.
float pieceName() {
  uint piece = uint(uGlassMesh.x + glassPieces[uGlassMesh.x + min(gl_PrimitiveID, uGlassMesh.y - 1)]);
  return uintBitsToFloat(0x10000000u + ((uint(vLayerAndId.y) * 0x9e3779b1u + piece * 0x85ebca6bu) & 0x3fffffffu));
}

vec2 glassAt(ivec2 texel, int layer) {
  return texelFetch(uGlassLayers, ivec3(clamp(texel, ivec2(0), textureSize(uGlassLayers, 0).xy - 1), layer), 0).xy;
}
