// Walks outwards from a point of the ground along several spokes. On each, what stands between its lowest and highest
// surface hides a band of elevations, and the band from a to b is sin²b − sin²a of the light of an even sky.
uniform sampler2D uFromAbove;
uniform sampler2D uFromBelow;
#ifdef SHEER
// The sums of sheer.glsl.
uniform sampler2D uSheerFromAbove;
uniform sampler2D uSheerFromBelow;
#endif
uniform float uSide;
uniform float uTop;
uniform float uReach;
// How much more the sky's light slants than it does.
uniform float uSoftness;
in vec2 vUv;
out float outHidden;

#ifdef CONTACT
const int SPOKES = 2, STEPS = 4;
#else
const int SPOKES = 12, STEPS = 12;
#endif

// The lowest and highest surface over a place, in sides of the ground; negative if there is none.
vec2 heightsAt(vec2 uv) {
  float above = textureLod(uFromAbove, uv, 0.0).r, below = textureLod(uFromBelow, vec2(1.0 - uv.x, uv.y), 0.0).r;
  vec2 heights = max(vec2(below - uSide, uTop - above) / uSide, 1e-4);
  return above > 0.0 ? (below > 0.0 ? heights : heights.yy) : (below > 0.0 ? heights.xx : vec2(-1.0));
}

#ifdef SHEER
// The same for what light passes through, with its opacity. Heights are weighted, so a drink counts for more than its
// glass; for two like faces, the mean less and plus the deviation are their heights.
vec3 sheerAt(vec2 uv) {
  vec4 sums = textureLod(uSheerFromAbove, uv, 0.0) + textureLod(uSheerFromBelow, vec2(1.0 - uv.x, uv.y), 0.0);
  vec2 means = sums.yz / max(sums.x, 1e-9);
  float deviation = sqrt(max(means.y - means.x * means.x, 0.0));
  // With unlike faces that would reach far below the lowest, which a mean of a high negative power stays near.
  float lowest = max(sqrt(sqrt(0.5 * sums.x / max(sums.w, 1e-9))), 1e-4);
  return vec3(max(means.x + vec2(-deviation, deviation), lowest), 1.0 - exp(-sums.x));
}
#endif

float sineSquared(float height, float away) { return height * height / (height * height + away * away); }

// Widens a band of the sky to hold some heights, which stand between the distances t.x and t.z.
vec2 widened(vec2 band, vec2 heights, vec3 t) {
  heights *= uSoftness;
  return vec2(min(band.x, sineSquared(heights.x, uReach * t.z)), max(band.y, sineSquared(heights.y, uReach * t.x)));
}

void main() {
  // Each pixel of a 4 by 4 block has its own spokes and steps, and the blur averages them.
  ivec2 cell = ivec2(gl_FragCoord.xy) & 3;
  float turn = (float(4 * cell.x + cell.y) + 0.5) / 16.0, shift = (float((4 * cell.y + 7 * cell.x) & 15) + 0.5) / 16.0;
  float hidden = 0.0;
  for (int spoke = 0; spoke < SPOKES; spoke++) {
    float angle = 6.2831853 * (float(spoke) + turn) / float(SPOKES);
    vec2 along = uReach * vec2(cos(angle), sin(angle));
    vec2 solid = vec2(1.0, 0.0), sheer = solid;
    float most = 0.0, mostSheer = 0.0;
    for (int i = 0; i < STEPS; i++) {
      // Steps crowd near the point, where contact needs detail.
      vec3 t = (float(i) + vec3(0.0, shift, 1.0)) / float(STEPS);
      t *= t;
      // What is further counts for less, so that the shadow ends smoothly within its reach.
      float weight = (1.0 - t.y * t.y) * (1.0 - t.y * t.y);
#ifdef SHEER
      vec3 veil = sheerAt(vUv + t.y * along);
      if (veil.z > 0.0) sheer = widened(sheer, veil.xy, t);
      mostSheer = max(mostSheer, (sheer.y - sheer.x) * weight * veil.z);
#endif
      vec2 heights = heightsAt(vUv + t.y * along);
      if (heights.x < 0.0) continue;
      solid = widened(solid, heights, t);
      most = max(most, (solid.y - solid.x) * weight);
    }
    hidden += most + (1.0 - most) * mostSheer;
  }
  outHidden = hidden / float(SPOKES);
}
