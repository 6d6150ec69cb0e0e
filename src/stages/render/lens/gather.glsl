// Gives each pixel of a lens's picture what one tile of one face holds along its ray.
uniform sampler2D uRays;
#ifdef LABEL
uniform usampler2D uSource;
out uint outValue;
#else
uniform sampler2D uSource;
out vec4 outValue;
#endif
uniform mat3 uToFace;
// From the face's plane to the tile's pixels: a scale, and then a shift.
uniform vec4 uToTile;
// The pixels that the tile answers for: the least x and y, and those past the greatest.
uniform vec4 uOwn;
uniform bool uCube;

const float OVERLAP = 0.08;

// It falls from 1 to 0 across the edge of a cube's face.
float weightOf(float along, vec2 across) {
  return along > 0.0 ? 1.0 - smoothstep(1.0 - OVERLAP, 1.0 + OVERLAP, max(abs(across.x), abs(across.y)) / along) : 0.0;
}

void main() {
  vec4 ray = texelFetch(uRays, ivec2(gl_FragCoord.xy), 0);
  vec3 d = uToFace * ray.xyz;
  vec2 at = d.xy / max(d.z, 1e-20) * uToTile.xy + uToTile.zw;
#ifdef FILTERED
  // The footprint of the pixel. Beside one that sees nothing, the slopes mean nothing.
  vec2 across = dFdx(at), up = dFdy(at);
  if (fwidth(ray.w) > 0.0 || !(length(across) + length(up) < 64.0)) across = up = vec2(0.0);
#endif
  if (ray.w == 0.0 || d.z <= 0.0 || any(lessThan(at, uOwn.xy)) || any(greaterThanEqual(at, uOwn.zw))) discard;
#ifdef FILTERED
  vec3 a = abs(d);
  float weight = uCube ? weightOf(d.z, d.xy) / (weightOf(a.z, d.xy) + weightOf(a.x, d.yz) + weightOf(a.y, d.xz)) : 1.0;
  vec2 size = vec2(textureSize(uSource, 0)), one = (0.24 * across + 0.08 * up) / size, other = (0.24 * up - 0.08 * across) / size;
  at /= size;
  outValue = 0.25 * weight * (textureLod(uSource, at + one, 0.0) + textureLod(uSource, at - one, 0.0) +
    textureLod(uSource, at + other, 0.0) + textureLod(uSource, at - other, 0.0));
#else
  // Where two faces meet, either may answer. The later does so for every pass.
  if (uCube && max(abs(d.x), abs(d.y)) > 1.0001 * d.z) discard;
#ifdef LABEL
  outValue = texelFetch(uSource, ivec2(at), 0).r;
#else
  outValue = texelFetch(uSource, ivec2(at), 0);
#endif
#endif
}
