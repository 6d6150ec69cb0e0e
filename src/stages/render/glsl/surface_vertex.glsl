// Attribute names are those of MeshData, which is how their buffers are found.
in vec3 positions;
in vec3 normals;
in vec4 tangents;
in vec2 uvs;
in vec2 uvs1;
in vec2 uvs2;
in vec2 uvs3;
in vec4 colors;

// Per instance: the rows of the model matrix, relative to the camera.
in vec4 instanceRow0;
in vec4 instanceRow1;
in vec4 instanceRow2;
in vec4 instanceColor;
in vec2 instanceLayerAndId;

// A blended surface is drawn once for depth and once for colour, and the two must agree exactly.
invariant gl_Position;
#ifdef TILED
uniform vec4 uTileZoom;
#endif

#ifdef HAS_MORPH
layout(std430) readonly buffer MorphOffsets { vec4 morphOffsets[]; };
// A target's index and weight, for each target whose weight is not zero.
layout(std430) readonly buffer MorphWeights { vec2 morphWeights[]; };
uniform int uMorphSlots[6];
uniform int uMorphStride;
uniform int uMorphCount;
uniform int uVertexCount;

vec4 morphOffset(int attribute_) {
  vec4 sum = vec4(0.0);
  int slot = uMorphSlots[attribute_];
  for (int i = 0; slot >= 0 && i < uMorphCount; i++) {
    int vertex = int(morphWeights[i].x) * uVertexCount + gl_VertexID;
    sum += morphWeights[i].y * morphOffsets[vertex * uMorphStride + slot];
  }
  return sum;
}
#endif

#ifdef HAS_SKIN
// A joint's index and weight, for each influence on each vertex.
layout(std430) readonly buffer SkinInfluences { vec2 influences[]; };
layout(std430) readonly buffer SkinJoints { mat4 joints[]; };
uniform int uInfluenceCount;
#endif

#ifdef OUTPUT_SHAPE
// With vFromCamera, these are the vertex that `shapeOf` gives.
out vec3 shapeNormal;
out vec4 shapeTangent, shapeUvs, shapeColor;
#endif

mat4x3 modelMatrix() {
#if defined(HAS_SKIN) && defined(HAS_DUALSHARES)
  JointBlend blend = NO_JOINTS;
  for (int i = 0; i < uInfluenceCount; i++) {
    vec2 influence = influences[gl_VertexID * uInfluenceCount + i];
    addJoint(blend, mat4x3(joints[int(influence.x)]), influence.y);
  }
  return blendedMatrix(blend);
#elif defined(HAS_SKIN)
  mat4 sum = mat4(0.0);
  for (int i = 0; i < uInfluenceCount; i++) {
    vec2 influence = influences[gl_VertexID * uInfluenceCount + i];
    sum += influence.y * joints[int(influence.x)];
  }
  return mat4x3(sum);
#else
  return transpose(mat3x4(instanceRow0, instanceRow1, instanceRow2));
#endif
}

Vertex readVertex() {
  Vertex v = Vertex(positions, vec3(0.0, 0.0, 1.0), vec4(1.0, 0.0, 0.0, 1.0), vec2(0.0), vec2(0.0), vec4(1.0));
#ifdef HAS_NORMALS
  v.normal = normals;
#endif
#ifdef HAS_TANGENTS
  v.tangent = tangents;
#endif
#ifdef HAS_UVS
  v.uv = uvs;
#endif
#ifdef HAS_UVS1
  v.uv1 = uvs1;
#endif
#ifdef HAS_COLORS
  v.color = colors;
#endif
#ifdef HAS_MORPH
  v.position += morphOffset(0).xyz;
  v.normal += morphOffset(1).xyz;
  v.tangent.xyz += morphOffset(2).xyz;
  v.uv += morphOffset(3).xy;
  v.uv1 += morphOffset(4).xy;
  if (uMorphSlots[5] >= 0) v.color = clamp(v.color + morphOffset(5), 0.0, 1.0);
#endif
  return v;
}

#ifdef HAS_MOTION
#include <motion/vertex>
#endif

void main() {
  Vertex v = readVertex();
#ifdef HAS_DISPLACE
  displace(v);
#endif
  mat4x3 model = modelMatrix();
  vFromCamera = model * vec4(v.position, 1.0);
  gl_Position = uCameraRelativeToClip * vec4(vFromCamera, 1.0);
#ifdef TILED
  gl_Position.xy = gl_Position.xy * uTileZoom.xy + gl_Position.w * uTileZoom.zw;
#endif
#ifdef HAS_MOTION
  vMotions[NEXT] = motionOf(v.position, mat3(model), NEXT);
  vMotions[PREVIOUS] = motionOf(v.position, mat3(model), PREVIOUS);
#endif
  vScale = vec3(length(model[0]), length(model[1]), length(model[2]));
  vAxes = mat3(model);
  vLocalPosition = v.position;
  vLayerAndId = instanceLayerAndId;

#ifdef HAS_NORMALS
  // The cofactors are the inverse transpose up to a scale, and exist even where a scale is zero.
  mat3 axes = mat3(model) / max(vScale.x, max(vScale.y, vScale.z));
  mat3 cofactors = mat3(cross(axes[1], axes[2]), cross(axes[2], axes[0]), cross(axes[0], axes[1]));
  float handedness = dot(axes[0], cofactors[0]) < 0.0 ? -1.0 : 1.0;
  vNormal = safeNormalize(handedness * (cofactors * v.normal), vec3(0.0));
#ifdef HAS_TANGENTS
  vTangent = safeNormalize(axes * v.tangent.xyz, vec3(0.0));
  vHandedness = v.tangent.w * handedness;
  vBitangent = cross(vNormal, vTangent) * vHandedness;
#endif
#endif
#ifdef HAS_UVS
  vUv = v.uv;
#endif
#ifdef HAS_UVS1
  vUv1 = v.uv1;
#endif
#ifdef HAS_UVS2
  vUv2 = uvs2;
#endif
#ifdef HAS_UVS3
  vUv3 = uvs3;
#endif
#ifdef IS_COLORED
  vColor = v.color * instanceColor;
#endif
#ifdef OUTPUT_SHAPE
  shapeNormal = vec3(0.0);
  shapeTangent = vec4(0.0);
  shapeUvs = vec4(v.uv, v.uv1);
  shapeColor = v.color;
#ifdef HAS_NORMALS
  shapeNormal = vNormal;
#endif
#ifdef HAS_TANGENTS
  shapeTangent = vec4(vTangent, vHandedness);
#endif
#endif
#ifdef IS_POINTS
  float clipPerUnit = length(vec3(uCameraRelativeToClip[0].y, uCameraRelativeToClip[1].y, uCameraRelativeToClip[2].y));
  gl_PointSize = max(1.0, _PointSize * vScale.x * clipPerUnit * 0.5 * uResolution.y / gl_Position.w);
#endif
}
