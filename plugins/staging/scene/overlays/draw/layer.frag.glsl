// Lays one layer over the finished picture. It blends in sRGB, as browsers and editors do.

// From a fragment's place to the layer's own pixels, from its top left corner.
uniform vec4 uTurn;
uniform vec2 uShift;
uniform vec2 uSize;
uniform vec4 uColor;
// A box's corner radius, and its stroke or 0.
uniform vec2 uEdge;
uniform sampler2D uSource;
// A copy of what lies under it, where that has alpha.
uniform sampler2D uUnder;
uniform sampler2D uSeen;
// For a layer that adapts: the picture without it, the lightness under all of it, and its halo's radius.
uniform sampler2D uBehind;
uniform sampler2D uLightness;
uniform float uHalo;
out vec4 outColor;

#ifdef ADAPTS
float lightnessBehind() {
  return lightnessOf(texelFetch(uBehind, ivec2(gl_FragCoord.xy), 0));
}

bool isOnDark() {
#ifdef AS_WHOLE
  return texelFetch(uLightness, ivec2(0), 0).r < MIDDLE;
#else
  return lightnessBehind() < MIDDLE;
#endif
}

vec3 ink() {
  return isOnDark() ? vec3(1.0) : uColor.rgb;
}
#else
vec3 ink() {
  return uColor.rgb;
}
#endif

#if defined(PICTURE)
// The mean of what the pixel covers, from a mipmap with up to three texels along it.
vec4 colorAt(vec2 place) {
  float span = float(textureSize(uSource, 0).x) / uSize.x;
  float level = max(0.0, ceil(log2(span / 3.0)));
  int taps = int(clamp(ceil(span / exp2(level) - 0.01), 1.0, 3.0));
  vec4 sum = vec4(0.0);
  for (int tap = 0; tap < taps * taps; tap++) {
    vec2 offset = (vec2(tap % taps, tap / taps) + 0.5) / float(taps) - 0.5;
    vec2 texel = (place + offset) / uSize * vec2(textureSize(uSource, int(level))) - 0.5;
    ivec2 last = textureSize(uSource, int(level)) - 1;
    // Alpha weighs each texel before they are blended, or a clear one's colour would fringe the edges.
    for (int corner = 0; corner < 4; corner++) {
      ivec2 step = ivec2(corner & 1, corner >> 1);
      vec2 weight = mix(1.0 - fract(texel), fract(texel), vec2(step));
      vec4 color = texelFetch(uSource, clamp(ivec2(floor(texel)) + step, ivec2(0), last), int(level));
      sum += weight.x * weight.y * vec4(color.rgb * color.a, color.a);
    }
  }
  vec2 inside = clamp(min(place, uSize - place) + 0.5, 0.0, 1.0);
  return sum / float(taps * taps) * inside.x * inside.y;
}
#elif defined(EXACT_PICTURE)
vec4 colorAt(vec2 place) {
  vec4 color = texelFetch(uSource, ivec2(place), 0);
  return vec4(color.rgb * color.a, color.a);
}
#elif defined(FIGURE)
float coverageAt(vec2 place) {
  ivec2 texel = ivec2(floor(place));
  bool isWithin = all(greaterThanEqual(texel, ivec2(0))) && all(lessThan(texel, textureSize(uSource, 0)));
  return isWithin ? texelFetch(uSource, texel, 0).r : 0.0;
}

#ifdef AS_WHOLE
// An outline in the other colour, only where the picture is busy or too like the ink.
vec4 haloAt(vec2 place) {
  float likeness = smoothstep(0.0, 0.12, (isOnDark() ? 1.0 : -1.0) * (lightnessBehind() - MIDDLE));
  float strength = max(likeness, smoothstep(0.05, 0.1, texelFetch(uLightness, ivec2(0), 0).g));
  if (!(strength > 0.0)) return vec4(0.0);
  float near = 0.0;
  for (int tap = 0; tap < 24; tap++) {
    // A spiral by the golden angle covers a disc evenly.
    float angle = 2.4 * float(tap);
    near += coverageAt(place + uHalo * sqrt((float(tap) + 0.5) / 24.0) * vec2(cos(angle), sin(angle)));
  }
  return vec4(isOnDark() ? uColor.rgb : vec3(1.0), 1.0) * strength * min(1.0, near / 4.0);
}
#endif

vec4 colorAt(vec2 place) {
  vec4 color = vec4(ink(), 1.0) * coverageAt(place);
#ifdef AS_WHOLE
  color += (1.0 - color.a) * haloAt(place);
#endif
  return color;
}
#else
// In pixels, and below 0 within the shape.
float distanceAt(vec2 place) {
  vec2 radii = uSize / 2.0, away = abs(place - radii);
#ifdef ELLIPSE
  float level = length(away / radii);
  return level > 0.0 ? (level - 1.0) * level / length(away / (radii * radii)) : -min(radii.x, radii.y);
#else
  float radius = min(uEdge.x, min(radii.x, radii.y));
  vec2 beyond = away - radii + radius;
  return length(max(beyond, 0.0)) + min(max(beyond.x, beyond.y), 0.0) - radius;
#endif
}

vec4 colorAt(vec2 place) {
  float away = distanceAt(place);
  float hollow = uEdge.y > 0.0 ? clamp(0.5 - away - uEdge.y, 0.0, 1.0) : 0.0;
  return vec4(ink(), 1.0) * (min(clamp(0.5 - away, 0.0, 1.0), min(uSize.x, uSize.y)) - hollow);
}
#endif

void main() {
#ifdef COPY
  outColor = texelFetch(uUnder, ivec2(gl_FragCoord.xy), 0);
#else
  float opacity = uColor.a;
#ifdef WATCHES
  opacity *= texelFetch(uSeen, ivec2(0), 0).r;
#endif
  outColor = opacity * colorAt(mat2(uTurn) * gl_FragCoord.xy + uShift);
#ifdef OVER_ALPHA
  vec4 under = texelFetch(uUnder, ivec2(gl_FragCoord.xy), 0);
#ifdef REPLACES
  outColor += (1.0 - opacity) * vec4(under.rgb * under.a, under.a);
#else
  outColor += (1.0 - outColor.a) * vec4(under.rgb * under.a, under.a);
#endif
  if (outColor.a > 0.0) outColor.rgb /= outColor.a;
#endif
#endif
}
