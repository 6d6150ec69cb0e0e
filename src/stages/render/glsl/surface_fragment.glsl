// Runs a surface function and writes what the pass wants of it. The compiler drops whatever a pass does not use.
#ifdef OUTPUT_DATA
#include <data>
#elif defined(OUTPUT_COLOR) || defined(OUTPUT_LIGHT)
#include <output>
out vec4 outColor;
#elif defined(OUTPUT_RAW)
out vec4 outColor;
#endif

Surface readSurface() {
  Surface s = blankSurface();
  s.pixel = gl_FragCoord.xy;
  s.fromCamera = vFromCamera;
  s.position = vFromCamera + uCameraPosition;
  s.toEye = uOrthographic ? uCameraBack : quickNormalize(uEyeFromCamera - vFromCamera, uCameraBack);
  s.side = gl_FrontFacing ? 1.0 : -1.0;
  s.across = dFdx(vFromCamera);
  s.up = dFdy(vFromCamera);
#if defined(IS_TRIANGLES) && defined(HAS_NORMALS)
  s.normal = quickNormalize(s.side * COVERED_NORMAL, s.toEye);
  s.normalVariance = normalVarianceOf(vNormal, s.across, s.up, s.toEye);
#elif defined(IS_TRIANGLES)
  s.normal = faceNormalOf(s, s.toEye);
#elif defined(HAS_NORMALS)
  s.normal = safeNormalize(vNormal, s.toEye);
#else
  s.normal = s.toEye;
#endif
  s.meshNormal = s.normal;
#ifdef HAS_TANGENTS
  s.tangent = vTangent;
  s.bitangent = vBitangent;
#endif
#ifdef HAS_UVS
  s.uv = vUv;
#endif
#ifdef HAS_UVS1
  s.uv1 = vUv1;
#endif
#ifdef HAS_UVS2
  s.uv2 = vUv2;
#endif
#ifdef HAS_UVS3
  s.uv3 = vUv3;
#endif
#ifdef IS_COLORED
  s.color = vColor;
#endif
  s.layer = vLayerAndId.x;
  s.localPosition = vLocalPosition;
  s.axes = vAxes;
  s.scale = vScale;
  return s;
}

void main() {
  TEST_DEPTH_LATE;
  Surface s = readSurface();
  surface(s);

#ifdef IS_POINTS
  if (_PointSize > 0.0 && distance(gl_PointCoord, vec2(0.5)) > 0.5) discard;
#endif
#if defined(MODE_CUTOUT)
  if (s.color.a < _Cutoff) discard;
#endif
#if defined(MODE_OPAQUE) || defined(MODE_CUTOUT)
  s.color.a = 1.0;
#endif
#ifdef HAS_FINISH
  finishSurface(s);
#endif
#if defined(OUTPUT_SOLID)
  if (s.color.a < 0.998) discard;
#elif defined(OUTPUT_DATA) || defined(OUTPUT_SHADOW)
  if (s.color.a < 0.5) discard;
#endif

#ifdef OUTPUT_DATA
#ifdef IS_TRIANGLES
  vec3 faceNormal = faceNormalOf(s, s.toEye);
#else
  vec3 faceNormal = s.meshNormal;
#endif
  vec3 motions[2] = vec3[2](vec3(0.0), vec3(0.0));
#ifdef HAS_MOTION
  // A shader may find its surface away from the triangle, as a volume's does.
  vec3 beyond = s.fromCamera == vFromCamera ? vec3(0.0) : inverse(vAxes) * (s.fromCamera - vFromCamera);
  for (int to = 0; to < 2; to++) motions[to] = vMotions[to] + vec4(beyond, 0.0) * changeAt(placeOfId(int(vLayerAndId.y)), to);
#endif
  writeData(SurfacePoint(
    depthOf(s.fromCamera), uint(vLayerAndId.y), s.position, s.fromCamera, s.localPosition, s.normal, s.meshNormal, faceNormal,
    s.uv, s.described ? s.albedo : s.color.rgb, s.metallic, s.roughness, s.emission, motions
  ));
#elif defined(OUTPUT_COLOR) || defined(OUTPUT_LIGHT)
  outColor = outputColor(vec4(s.color.rgb, s.color.a * (1.0 - s.clearness)));
#elif defined(OUTPUT_RAW)
  outColor = s.color;
#endif
}
