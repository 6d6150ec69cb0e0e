// Part of a picture, cut to the frame's shape and never stretched.
#define DISPLAY_COLORS
#include <output>

uniform sampler2D uPicture;
// Where the part lies across and down, from 0 to 1; its size against the largest that fits; and -1 to mirror it.
uniform vec4 uCrop;
in vec2 vUv;
out vec4 outColor;

void main() {
  vec2 shape = 1.0 / (vec2(abs(dFdx(vUv.x)), abs(dFdy(vUv.y))) * vec2(textureSize(uPicture, 0)));
  vec2 span = uCrop.z * shape / max(shape.x, shape.y);
  vec2 place = vec2(0.5 + uCrop.w * (vUv.x - 0.5), vUv.y);
  vec4 texel = texture(uPicture, uCrop.xy * (1.0 - span) + place * span);
  vec3 shown = mix(vec3(1.0), texel.rgb, texel.a);
  outColor = outputColor(vec4(mix(shown / 12.92, pow((shown + 0.055) / 1.055, vec3(2.4)), step(0.04045, shown)), 1.0));
}
