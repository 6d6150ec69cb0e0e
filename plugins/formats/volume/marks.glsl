// One letter in white on a black plate, so that it reads on anything. Lengths are in pixels.
uniform int uLetter;
uniform vec2 uPlace;
uniform float uHeight;
uniform vec4 uTile;
out vec4 color;

float toLine(vec2 p, vec2 from, vec2 to) {
  vec2 along = to - from;
  return distance(p, from + along * clamp(dot(p - from, along) / dot(along, along), 0.0, 1.0));
}

// The distance to the strokes of L, R, A or P, which run from the origin to `size`.
float toLetter(vec2 p, vec2 size) {
  float stem = toLine(p, vec2(0.0), vec2(0.0, size.y));
  if (uLetter == 0) return min(stem, toLine(p, vec2(0.0), vec2(size.x, 0.0)));
  if (uLetter == 2) {
    vec2 folded = vec2(abs(p.x - 0.5 * size.x), p.y);
    float bar = round(0.3 * size.y), side = toLine(folded, vec2(0.6 * size.x, 0.0), vec2(0.0, size.y));
    return min(side, toLine(folded, vec2(0.0, bar), vec2(0.4 * size.x, bar)));
  }
  float waist = round(0.45 * size.y), radius = 0.5 * (size.y - waist);
  vec2 middle = vec2(size.x - radius, waist + radius);
  float bowl = abs(toLine(p, vec2(0.0, middle.y), middle) - radius);
  float letterP = p.x < 0.0 ? stem : min(stem, bowl);
  return uLetter == 3 ? letterP : min(letterP, toLine(p, vec2(0.45 * size.x, waist), vec2(size.x, 0.0)));
}

void main() {
  // Strokes lie on whole pixels, which keeps the smallest letters sharp.
  float stroke = max(round(uHeight / 7.0), 1.0);
  vec2 size = round(vec2(0.66, 1.0) * (uHeight - stroke));
  vec2 origin = round(uPlace - 0.5 * (size + stroke)) + 0.5 * stroke;
  vec2 p = gl_FragCoord.xy + uTile.xy - origin;
  float offLetter = toLetter(p, size) - 0.5 * stroke, offPlate = distance(p, clamp(p, vec2(0.0), size)) - 2.0 * stroke;
  color = clamp(0.5 - vec4(vec3(offLetter), offPlate), 0.0, 1.0);
}
