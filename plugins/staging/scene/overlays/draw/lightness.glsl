// The lightness that is as far from black as from white, by WCAG's ratio of contrast.
const float MIDDLE = 0.46;

// How light a finished pixel looks, from 0 to 1. A clear one is taken to lie on white, as on most pages.
float lightnessOf(vec4 color) {
  vec3 shown = mix(vec3(1.0), clamp(color.rgb, 0.0, 1.0), color.a);
  return pow(dot(pow(shown, vec3(2.2)), vec3(0.2126, 0.7152, 0.0722)), 1.0 / 2.2);
}
