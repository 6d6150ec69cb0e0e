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
  Surface s;
  s.fromCamera = vFromCamera;
  s.position = vFromCamera + uCameraPosition;
  s.toEye = uOrthographic ? uCameraBack : quickNormalize(-vFromCamera, uCameraBack);
#if defined(IS_TRIANGLES) && defined(HAS_NORMALS)
  s.normal = quickNormalize(gl_FrontFacing ? vNormal : -vNormal, s.toEye);
#elif defined(IS_TRIANGLES)
  vec3 across = safeNormalize(dFdx(vFromCamera), vec3(0.0)), up = safeNormalize(dFdy(vFromCamera), vec3(0.0));
  s.normal = safeNormalize(cross(across, up), s.toEye);
#elif defined(HAS_NORMALS)
  s.normal = safeNormalize(vNormal, s.toEye);
#else
  s.normal = s.toEye;
#endif
  s.meshNormal = s.normal;
  s.uv = s.uv1 = s.uv2 = s.uv3 = vec2(0.0);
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
#else
  s.color = vec4(1.0);
#endif
  s.clearness = 0.0;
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
  writeData(-dot(s.fromCamera, uCameraBack), s.normal, uint(vLayerAndId.y));
#elif defined(OUTPUT_COLOR) || defined(OUTPUT_LIGHT)
  outColor = outputColor(vec4(s.color.rgb, s.color.a * (1.0 - s.clearness)));
#elif defined(OUTPUT_RAW)
  outColor = s.color;
#endif
}
