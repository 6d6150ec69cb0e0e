// Lays the blended splats into the scene, each pixel at the depth of the splat that took its opacity past a half.
#include "records.glsl"

in vec2 vPixel;
in vec3 vOrigin;
in vec3 vRay;
flat in int vLayer;
flat in float vId;
out vec4 outColor;

uniform mat4 uCameraRelativeToClip;
uniform sampler2D uSplatFront;
uniform sampler2D uSplatBehind;
uniform usampler2D uSplatFrontSurfaces;
uniform usampler2D uSplatBehindSurfaces;
uniform sampler2D uSplatPlaces;
uniform sampler2D uSplatShapes;
uniform sampler2D uSplatColors;
uniform bool uSplatsLinear;

// Less light than this gets through only because blending stopped early.
const float SPENT = 1.0 / 512.0;

vec3 surfacePoint, surfaceNormal;
#define SURFACE_FROM_CAMERA surfacePoint
#define SURFACE_NORMAL surfaceNormal

void showDisc() {
  if (dot(vPixel, vPixel) > 1.0) discard;
  outColor = vec4(1.0);
  surfacePoint = vOrigin;
  surfaceNormal = -vRay;
  gl_FragDepth = gl_FragCoord.z;
}

void showLayer() {
  ivec2 pixel = ivec2(vPixel);
  vec4 color;
  uint record;
  if (vLayer == 0) {
    color = texelFetch(uSplatFront, pixel, 0);
    record = texelFetch(uSplatFrontSurfaces, pixel, 0).r;
  } else {
    color = texelFetch(uSplatBehind, pixel, 0);
    record = texelFetch(uSplatBehindSurfaces, pixel, 0).r;
  }
  if (record == NO_RECORD) discard;
  ivec2 at = texelOfRecord(record);
  surfacePoint = vOrigin + texelFetch(uSplatPlaces, at, 0).z * vRay;
  vec4 clip = uCameraRelativeToClip * vec4(surfacePoint, 1.0);
  gl_FragDepth = clip.z / clip.w;

  vec3 straight = color.rgb / color.a;
  if (uSplatsLinear) straight = encodeColor(straight);
  float alpha = color.a > 1.0 - SPENT ? 1.0 : color.a;
#if defined(OUTPUT_DATA)
  if (texelFetch(uSplatShapes, at, 0).w != vId) discard;
  surfaceNormal = normalize(bytesOf(texelFetch(uSplatColors, at, 0).w));
  outColor = vec4(straight, vLayer == 0 ? alpha : mix(texelFetch(uSplatFront, pixel, 0).a, 1.0, alpha));
#elif defined(OUTPUT_LIGHT)
  // What is written here is decoded to light next, and must then be premultiplied.
  straight = min(straight, 1.0);
  vec3 light = mix(pow((straight + 0.055) / 1.055, vec3(2.4)), straight / 12.92, lessThan(straight, vec3(0.04045)));
  outColor = vec4(encodeColor(light * alpha), alpha);
#else
  outColor = vec4(min(straight * alpha, 1.0), alpha);
#endif
}

void main() {
#if defined(OUTPUT_SHADOW)
  showDisc();
#elif defined(OUTPUT_DATA)
  if (vLayer < 0) showDisc();
  else showLayer();
#else
  showLayer();
#endif
}
