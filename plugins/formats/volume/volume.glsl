// Draws a volume on the far faces of its box. Colours here are sRGB values. They stand for data, and so skip tone mapping.
#define DISPLAY_COLORS
#include "layer.glsl"
#include "ray.glsl"

uniform float _OverlayOpacity;
// Where slices cut each axis of the mesh's space, and whether they do.
uniform vec3 _Cuts;
uniform vec3 _IsCut;

// What a slice or a projection shows of a place. A scan is black where it is empty, and an overlay clear.
vec4 flatColorAt(int layer, vec3 place, float level) {
  vec4 color = colorAt(layer, place, level);
  bool shown = level > OF_LAYER(clearUpTo);
  if (layer == OVERLAY) {
    float fade = OF_LAYER(fadeUpTo) > 0.0 ? smoothstep(0.0, OF_LAYER(fadeUpTo), level) : 1.0;
    return vec4(color.rgb, shown && color.a > 0.0 ? fade : 0.0);
  }
  if (reads(layer, COLORS)) {
    vec2 window = OF_LAYER(window);
    color.rgb = (255.0 * filteredAt(layer, place).rgb - window.x) / (window.y - window.x);
  }
  return vec4(shown ? color.rgb : vec3(0.0), level == EMPTY ? 0.0 : 1.0);
}

#if defined(SLICE)
Sight look(int layer, Surface s, Ray ray) {
  mat3 worldToLocal = inverse(s.axes);
  vec3 direction = offAxis(worldToLocal * -s.toEye);
  vec3 reaches = (_Cuts - s.localPosition) / direction - ray.lead;
  // Keeps a slice that lies on a face of the box.
  float slack = 0.01 / length(ray.direction), nearest = ray.span + slack, shown = EMPTY;
  vec3 normal = s.toEye;
  for (int axis = 0; axis < 3; axis++) {
    float reach = reaches[axis], level = levelAt(layer, ray.start + reach * ray.direction);
    if (_IsCut[axis] == 0.0 || reach < -slack || reach > nearest || level == EMPTY) continue;
    normal = -sign(direction[axis]) * normalize(transpose(worldToLocal)[axis]);
    nearest = reach;
    shown = level;
  }
  return Sight(flatColorAt(layer, ray.start + nearest * ray.direction, shown), ray.lead + nearest, normal);
}

Sight lookAtOverlay(Surface s, Ray scanRay, Sight scan) {
  vec3 local = s.localPosition - scan.reach * (inverse(s.axes) * s.toEye);
  vec3 place = (_OverlayLayer.toVoxels * vec4(local, 1.0)).xyz;
  bool inside = scan.color.a > 0.0 && insideBy(OVERLAY, place) > -0.01;
  return Sight(inside ? flatColorAt(OVERLAY, place, levelAt(OVERLAY, place)) : vec4(0.0), scan.reach, scan.normal);
}
#else

#if defined(MIP)
Sight look(int layer, Surface s, Ray ray) {
  float peak = EMPTY, peakIndex = 0.0;
  for (float index = 0.0; index < ray.count; index++) {
    float level = seek(layer, ray, index, peak);
    if (index >= ray.count) break;
    peak = level;
    peakIndex = index;
  }
  float reach = ray.lead + (peakIndex + ray.jitter) * ray.stretch;
  return Sight(flatColorAt(layer, placeOf(ray, peakIndex), peak), reach, s.toEye);
}
#else
#include "composite.glsl"
#endif

// It is drawn by itself and laid on top, since the tissue around it would otherwise hide it.
Sight lookAtOverlay(Surface s, Ray scanRay, Sight scan) {
  Sight sight = look(OVERLAY, s, castRay(OVERLAY, s, scanRay.lead, scanRay.lead + scanRay.span));
#ifndef MIP
  // The deeper it lies below the scan's surface, the fainter it shows.
  const float DEEPEST = 0.45, FALLOFF = 8.0;
  float size = length(inverse(scanRay.worldToVoxels) * volumeSize(SCAN));
  float buried = scan.color.a * (1.0 - exp(-FALLOFF * max(sight.reach - scan.reach, 0.0) / size));
  sight.color.a *= mix(1.0, DEEPEST, buried);
#endif
  return sight;
}
#endif

Sight overlaid(Sight scan, Sight overlay) {
  float above = _OverlayOpacity * overlay.color.a, below = scan.color.a * (1.0 - above);
  if (!(above > 0.0)) return scan;
  vec4 color = vec4((above * overlay.color.rgb + below * scan.color.rgb) / (above + below), above + below);
  bool onScan = scan.color.a >= min(above, 0.5);
  return Sight(color, onScan ? scan.reach : overlay.reach, onScan ? scan.normal : overlay.normal);
}

vec3 decodeColor(vec3 color) {
  return mix(pow((max(color, 0.0) + 0.055) / 1.055, vec3(2.4)), color / 12.92, lessThan(color, vec3(0.04045)));
}

void surface(inout Surface s) {
#ifdef OUTPUT_SOLID
  discard;
#else
  float toMesh = reachOfMesh(s);
  Ray ray = castRay(SCAN, s, reachOfDepth(s, 1.0), toMesh);
  Sight sight = look(SCAN, s, ray);
#ifdef MIP
  // A projection is opaque, but its dark parts must not hide a mesh.
  float brightness = -least(-sight.color.rgb);
  if (toMesh < ENDLESS) sight.color = vec4(sight.color.rgb / max(brightness, 1e-6), sight.color.a * brightness);
#endif
#ifdef HAS_OVERLAY
  sight = overlaid(sight, lookAtOverlay(s, ray, sight));
#endif
  if (!(ray.span > 0.0 && sight.color.a > 0.0)) discard;
  s.color *= vec4(decodeColor(sight.color.rgb), sight.color.a);
  s.normal = sight.normal;
  // All that a stopped ray shows is before the mesh, and so must pass the depth test at each of the pixel's samples.
  float tested = toMesh < ENDLESS ? ray.lead : sight.reach;
#if defined(OUTPUT_DATA) || defined(OUTPUT_SHADOW)
  tested = sight.reach;
#elif defined(MIP)
  if (sight.color.rgb == vec3(0.0)) tested = 0.0;
#endif
  // Otherwise anything within the box would hide all of the volume before it.
  vec4 clip = uCameraRelativeToClip * vec4(s.fromCamera - tested * s.toEye, 1.0);
  gl_FragDepth = clip.z / clip.w;
  s.fromCamera -= sight.reach * s.toEye;
#endif
}
