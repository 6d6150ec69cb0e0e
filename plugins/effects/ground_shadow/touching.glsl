// Marks the tiles of the ground over which something comes low enough to touch it or, with SPREAD, is near such a tile.
out float outTouching;

#ifdef SPREAD
uniform sampler2D uTouching;
uniform int uTiles;

void main() {
  outTouching = 0.0;
  ivec2 tile = ivec2(gl_FragCoord.xy), last = textureSize(uTouching, 0) - 1;
  for (int y = -uTiles; y <= uTiles; y++) {
    for (int x = -uTiles; x <= uTiles; x++) outTouching += texelFetch(uTouching, clamp(tile + ivec2(x, y), ivec2(0), last), 0).r;
  }
}
#else
uniform sampler2D uFromBelow;
// The depth from below at which things are too high.
uniform float uTooHigh;

// In texels. It is also in draw.ts.
const int TILE = 16;

void main() {
  outTouching = 0.0;
  // Seen from below, the ground is mirrored.
  ivec2 corner = TILE * ivec2(gl_FragCoord.xy);
  corner.x = textureSize(uFromBelow, 0).x - TILE - corner.x;
  for (int nth = 0; nth < TILE * TILE; nth++) {
    float depth = texelFetch(uFromBelow, corner + ivec2(nth % TILE, nth / TILE), 0).r;
    outTouching += float(depth > 0.0 && depth < uTooHigh);
  }
}
#endif
