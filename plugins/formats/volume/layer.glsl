// Reads the voxels of the scan or of its overlay. `layer` is always a constant, so choices by it cost nothing.
// Places are in voxels from the volume's corner, and a level is a value's place in the window, from 0 at its low end to 1
// at its high end.
const int POINTS = 64;

struct Layer {
  mat4 toVoxels;
  vec2 window;
  // The transfer function.
  float levels[POINTS];
  float colors[192];
  float opacities[POINTS];
  float clearUpTo;
  // On a slice, an overlay grows opaque from level 0 to this one.
  float fadeUpTo;
  float thickness;
  bool hasAlpha;
  // The labels to show, in rising order, where not all are.
  float picked[POINTS];
};

uniform Layer _ScanLayer;
uniform sampler3D _Volume;
uniform sampler3D _Known;
uniform sampler3D _Peaks;
uniform sampler3D _Palette;
uniform Layer _OverlayLayer;
uniform sampler3D _OverlayVolume;
uniform sampler3D _OverlayPeaks;
uniform sampler3D _OverlayPalette;

const int SCAN = 0, OVERLAY = 1;
#define OF_LAYER(member) (layer == SCAN ? _ScanLayer.member : _OverlayLayer.member)

// Steps are labels that take their colours from the transfer function.
const int INTENSITY = 0, SIGNED = 1, LABELS = 2, STEPS = 3, COLORS = 4;
#if defined(SCAN_SIGNED)
const int SCAN_READING = SIGNED;
#elif defined(SCAN_LABELS)
const int SCAN_READING = LABELS;
#elif defined(SCAN_STEPS)
const int SCAN_READING = STEPS;
#elif defined(SCAN_COLORS)
const int SCAN_READING = COLORS;
#else
const int SCAN_READING = INTENSITY;
#endif
#if defined(OVERLAY_SIGNED)
const int OVERLAY_READING = SIGNED;
#elif defined(OVERLAY_LABELS)
const int OVERLAY_READING = LABELS;
#elif defined(OVERLAY_STEPS)
const int OVERLAY_READING = STEPS;
#elif defined(OVERLAY_COLORS)
const int OVERLAY_READING = COLORS;
#else
const int OVERLAY_READING = INTENSITY;
#endif

const float BRICK = 8.0;
const float EMPTY = -2e30;
// A slice through the middle often lies just between two layers of labels, and must keep to one of them.
const float NUDGE = 0.005;

bool reads(int layer, int reading) {
  return (layer == SCAN ? SCAN_READING : OVERLAY_READING) == reading;
}

bool isLabelled(int layer) {
  return reads(layer, LABELS) || reads(layer, STEPS);
}

vec3 volumeSize(int layer) {
  return vec3(layer == SCAN ? textureSize(_Volume, 0) : textureSize(_OverlayVolume, 0));
}

float least(vec3 v) {
  return min(v.x, min(v.y, v.z));
}

// How far a place lies within the volume.
float insideBy(int layer, vec3 place) {
  return least(min(place, volumeSize(layer) - place));
}

vec4 filteredAt(int layer, vec3 place) {
  vec3 at = place / volumeSize(layer);
  return layer == SCAN ? textureLod(_Volume, at, 0.0) : textureLod(_OverlayVolume, at, 0.0);
}

// A label, or 0 if it is left out.
float pick(int layer, float label) {
#ifndef SCAN_PICKED
  if (layer == SCAN) return label;
#endif
#ifndef OVERLAY_PICKED
  if (layer == OVERLAY) return label;
#endif
  int below = 0;
  for (int bit = 5; bit >= 0; bit--) below += OF_LAYER(picked[below + (1 << bit)]) <= label ? 1 << bit : 0;
  return OF_LAYER(picked[below]) == label ? label : 0.0;
}

float labelAt(int layer, vec3 place) {
  ivec3 voxel = ivec3(clamp(place + NUDGE, vec3(0.0), volumeSize(layer) - 1.0));
  return floor((layer == SCAN ? texelFetch(_Volume, voxel, 0) : texelFetch(_OverlayVolume, voxel, 0)).r + 0.5);
}

float levelOf(int layer, float value) {
  vec2 window = OF_LAYER(window);
  return clamp((value - window.x) / (window.y - window.x), -1e20, 1e20);
}

float levelAt(int layer, vec3 place) {
  if (reads(layer, LABELS)) return abs(pick(layer, labelAt(layer, place)));
  vec4 voxel = filteredAt(layer, place);
  float value = reads(layer, SIGNED) ? abs(voxel.r) : voxel.r;
  if (reads(layer, STEPS)) value = pick(layer, labelAt(layer, place));
  if (reads(layer, COLORS)) value = 255.0 * (OF_LAYER(hasAlpha) ? voxel.a : -least(-voxel.rgb));
  // In an overlay zero is no finding, whatever the window.
  if (layer == OVERLAY) return value == 0.0 ? EMPTY : levelOf(layer, value);
#ifdef HAS_HOLES
  float known = textureLod(_Known, place / volumeSize(layer), 0.0).r;
  return known < 0.5 ? EMPTY : levelOf(layer, reads(layer, STEPS) ? value : value / known);
#else
  return levelOf(layer, value);
#endif
}

// No level in a brick of voxels is above this.
float peakOf(int layer, vec3 brick) {
  ivec3 at = ivec3(brick);
  vec4 peaks = layer == SCAN ? texelFetch(_Peaks, at, 0) : texelFetch(_OverlayPeaks, at, 0);
  float peak = reads(layer, SIGNED) || reads(layer, LABELS) ? peaks.g : peaks.r;
  return levelOf(layer, isLabelled(layer) ? floor(peak + 0.5) : peak);
}

vec4 pointAt(int layer, int index) {
  int at = 3 * index;
  return vec4(OF_LAYER(colors[at]), OF_LAYER(colors[at + 1]), OF_LAYER(colors[at + 2]), OF_LAYER(opacities[index]));
}

vec4 transfer(int layer, float level) {
  int below = 0;
  for (int bit = 5; bit >= 0; bit--) below += OF_LAYER(levels[below + (1 << bit)]) <= level ? 1 << bit : 0;
  int above = min(below + 1, POINTS - 1);
  float start = OF_LAYER(levels[below]), part = (level - start) / max(OF_LAYER(levels[above]) - start, 1e-12);
  return mix(pointAt(layer, below), pointAt(layer, above), clamp(part, 0.0, 1.0));
}

// The colour of a place whose level is known, and the opacity of a layer of it.
vec4 colorAt(int layer, vec3 place, float level) {
  vec4 color = transfer(layer, level), voxel = filteredAt(layer, place);
  if (reads(layer, SIGNED) && voxel.r < 0.0) color.rgb = mix(color.bgr, color.brr, 0.3);
  if (reads(layer, COLORS)) color.rgb = voxel.rgb / max(voxel.a, 1e-3);
  if (reads(layer, LABELS)) {
    uint label = uint(int(labelAt(layer, place))), slot = label ^ label >> 16;
    ivec3 at = ivec3(slot & 255u, slot >> 8 & 255u, 0);
    color.rgb = (layer == SCAN ? texelFetch(_Palette, at, 0) : texelFetch(_OverlayPalette, at, 0)).rgb;
  }
  return color;
}
