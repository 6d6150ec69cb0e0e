// Part of a picture, cut to the frame's shape and never stretched.
#include <output>

uniform sampler2D uPicture;
// Where the part lies across and down, from 0 to 1; its size against the largest that fits; and -1 to mirror it.
uniform vec4 uCrop;
// 1 to lay it around the camera, once as it is and once mirrored, so that it has no seam.
uniform float uAround;
in vec2 vUv;
in vec3 vDirection;
out vec4 outColor;

const float PI = 3.14159265358979;

void main() {
  vec2 shape = 1.0 / (vec2(abs(dFdx(vUv.x)), abs(dFdy(vUv.y))) * vec2(textureSize(uPicture, 0)));
  vec2 span = uCrop.z * shape / max(shape.x, shape.y);
  vec2 place = vec2(0.5 + uCrop.w * (vUv.x - 0.5), vUv.y);
  if (uAround > 0.0) {
    vec3 d = vDirection;
    float turn = atan(d.x, d.z + 1e-9) / PI + 2.0 * uCrop.x;
    place = vec2(abs(mod(turn, 2.0) - 1.0), 0.5 + atan(d.y, length(d.xz)) / PI);
    span = vec2(1.0);
  }
  vec4 texel = texture(uPicture, uCrop.xy * (1.0 - span) + place * span);
  vec3 shown = mix(vec3(1.0), texel.rgb, texel.a);
  outColor = outputColor(vec4(mix(shown / 12.92, pow((shown + 0.055) / 1.055, vec3(2.4)), step(0.04045, shown)), 1.0));
}
