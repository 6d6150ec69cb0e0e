// Marks the texels that have an edge between them and the next one across or up.
uniform sampler2D uShapes;
uniform mat4 uProjection;
uniform bool uOrthographic;
out float outEdge;

// The cosine of the least angle that makes a crease: 28 degrees.
const float CREASE = 0.883;
// The least step that makes an outline, in widths of a texel.
const float STEP = 2.0;

vec4 shapeAt(ivec2 texel) { return texelFetch(uShapes, clamp(texel, ivec2(0), textureSize(uShapes, 0) - 1), 0); }

bool isEdge(vec4 here, ivec2 texel, ivec2 along) {
  vec4 next = shapeAt(texel + along);
  if (here.w == 0.0 || next.w == 0.0) return here.w != next.w;
  // A slope changes depth from texel to texel too, but by about as much as it does on one side or the other.
  float before = shapeAt(texel - along).w, after = shapeAt(texel + 2 * along).w, change = next.w - here.w;
  float[2] beside = float[](before > 0.0 ? here.w - before : 0.0, after > 0.0 ? after - next.w : 0.0);
  float slope = max(0.0, max(sign(change) * beside[0], sign(change) * beside[1]));
  float width = 2.0 * (uOrthographic ? 1.0 : here.w) / (uProjection[1][1] * float(textureSize(uShapes, 0).y));
  return dot(here.xyz, next.xyz) < CREASE || abs(change) > 2.0 * slope + STEP * width;
}

void main() {
  ivec2 texel = ivec2(gl_FragCoord.xy);
  vec4 here = shapeAt(texel);
  outEdge = float(isEdge(here, texel, ivec2(1, 0)) || isEdge(here, texel, ivec2(0, 1)));
}
