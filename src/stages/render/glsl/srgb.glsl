vec3 encodeSrgb(vec3 linear) {
  vec3 curved = 1.055 * pow(max(linear, 0.0031308), vec3(1.0 / 2.4)) - 0.055;
  return mix(curved, 12.92 * linear, lessThan(linear, vec3(0.0031308)));
}
