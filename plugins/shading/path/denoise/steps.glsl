// What comes before the network and after it. It denoises light, and under COVER a grey picture of what shows behind.
layout(local_size_x = 32) in;

uniform sampler2D uNormals;
layout(rgba32f) uniform image2DArray uFeatures;
uniform ivec2 uCorner;
layout(rgba32f) uniform image2D uDenoised;
layout(rgba32f) writeonly uniform image2D uEvidence;
const float GREY = 0.5;
// A squared error that only rounding makes.
const float NO_ERROR = 1e-10;

// The perceptual curve that the network was trained with. It takes 65504 to 1.
const float CURVE_END = 3.1351233;

vec3 encode(vec3 light) {
  light = clamp(light, 0.0, 65504.0);
  vec3 dim = mix(1412.83765 * light, 1.64593172 * pow(light, vec3(0.431384981)) - 0.00294139609, greaterThan(light, vec3(1.5794576e-6)));
  return mix(dim, 0.192653254 * log(light + 0.00626026094) + 0.998620152, greaterThan(light, vec3(0.0322087631))) / CURVE_END;
}

vec3 decode(vec3 code) {
  code = min(code, 1.0) * CURVE_END;
  vec3 dim = mix(code / 1412.83765, pow((code + 0.00294139609) / 1.64593172, vec3(1.0 / 0.431384981)), greaterThan(code, vec3(0.00223151711)));
  return mix(dim, exp((code - 0.998620152) / 0.192653254) - 0.00626026094, greaterThan(code, vec3(0.370974749)));
}

#ifdef SURVEY
// Around the pixels whose light is noisy, and those whose alpha is. Their least x and y are negated.
layout(std430) buffer Noisy { int noisy[8]; };

void enclose(int at, ivec2 pixel) {
  ivec4 edges = ivec4(-pixel, pixel);
  for (int side = 0; side < 4; side++) {
    if (edges[side] > noisy[at + side]) atomicMax(noisy[at + side], edges[side]);
  }
}

void survey(ivec2 pixel) {
  vec4 error = pictureErrorAt(pixel);
  if (dot(error.rgb, error.rgb) > NO_ERROR) enclose(0, pixel);
  if (error.a * error.a > NO_ERROR) enclose(4, pixel);
  imageStore(uDenoised, pixel, pictureAt(pixel));
}
#endif

// Two bright samples in different halves would pass for no error, so the spread of bounced light counts too.
vec3 lightErrorAt(ivec2 pixel) {
  vec3 light = meanAt(pixel).rgb;
  float spread = sqrt(texelFetch(uNormals, pixel, 0).w) / countAt(pixel);
  return max(abs(errorAt(pixel).rgb), light * min(spread / max(dot(light, vec3(1.0 / 3.0)), 1e-20), 1.0));
}

// The network takes a lone bright pixel for a glint. What it has over all its neighbours goes, as far as it is noise.
vec3 withoutSpeck(ivec2 pixel, vec3 light) {
  vec3 around = vec3(0.0);
  for (int tap = 0; tap < 9; tap++) {
    ivec2 other = onFilm(pixel + ivec2(tap % 3, tap / 3) - 1);
    if (other != pixel) around = max(around, meanAt(other).rgb);
  }
  return min(light, max(1.5 * around, light - lightErrorAt(pixel)));
}

void fill(ivec2 within) {
  ivec2 pixel = within + uCorner, at = onFilm(pixel);
  vec4 picture = pictureAt(at), albedo = texelFetch(uAlbedos, at, 0) / countAt(at);
  vec3 normal = 0.5 + 0.5 * clamp(texelFetch(uNormals, at, 0).xyz / countAt(at), -1.0, 1.0);
#ifdef COVER
  picture.rgb = vec3(GREY * (1.0 - picture.a));
  albedo.rgb = vec3(1.0 - albedo.a);
#else
  // In a gem, such a pixel is a sparkle.
  picture.rgb = mix(picture.rgb, withoutSpeck(at, picture.rgb), roughShareAt(at));
#endif
  albedo = clamp(albedo, 0.0, 1.0);
  imageStore(uFeatures, ivec3(within, 0), vec4(encode(picture.rgb), albedo.r));
  imageStore(uFeatures, ivec3(within, 1), vec4(albedo.gb, normal.xy));
  imageStore(uFeatures, ivec3(within, 2), vec4(normal.z, 0.0, 0.0, 0.0));
}

void take(ivec2 within) {
  if (within.x >= imageSize(uFeatures).x) return;
  vec4 denoised = imageLoad(uDenoised, within + uCorner);
  vec3 light = decode(imageLoad(uFeatures, ivec3(within, 0)).rgb);
#ifdef COVER
  denoised.a = clamp(1.0 - (light.r + light.g + light.b) / (3.0 * GREY), 0.0, 1.0);
#else
  denoised.rgb = light;
#endif
  imageStore(uDenoised, within + uCorner, denoised);
}

// The squares of the noise that was measured and of the change that was made: in light as it is shown, and in alpha.
void compare(ivec2 pixel) {
  vec4 picture = pictureAt(pixel), error = pictureErrorAt(pixel), denoised = imageLoad(uDenoised, pixel);
  // It is measured downwards, where a lone bright sample accounts for all of its own removal.
  vec3 noise = shown(picture.rgb) - shown(picture.rgb - lightErrorAt(pixel));
  vec3 change = shown(denoised.rgb) - shown(picture.rgb);
  vec2 measured = vec2(dot(error.rgb, error.rgb) > NO_ERROR ? dot(noise, noise) : 0.0, error.a * error.a > NO_ERROR ? error.a * error.a : 0.0);
  // The measure is itself noisy, so it has the benefit of the doubt; but not in a gem, whose facets the network blurs.
  // The more samples there are, the more the halves overstate the error of the stratified whole.
  measured *= vec2(mix(0.5 * min(128.0 / countAt(pixel), 1.0), 2.0, roughShareAt(pixel)), 2.0);
  imageStore(uEvidence, pixel, vec4(measured, dot(change, change), (denoised.a - picture.a) * (denoised.a - picture.a)));
}

void main() {
  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
#if defined(FILL)
  fill(pixel);
#elif defined(TAKE)
  take(pixel);
#elif defined(SURVEY)
  if (pixel == onFilm(pixel)) survey(pixel);
#else
  if (pixel == onFilm(pixel)) compare(pixel);
#endif
}
