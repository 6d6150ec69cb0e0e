// How far a vertex moves by a neighbouring frame. It is a sum of differences, so that what stands still gives just 0.
#include <motion/table>

// Where this mesh's joints and its morph targets are in the table, and how many targets it has.
uniform ivec3 uMotionPlaces;
uniform vec2 uNeighbourTimes;

vec3 motionOf(vec3 position, mat3 axes, int to) {
  Vertex then = readVertex();
#ifdef HAS_MORPH
  for (int target = 0; uMorphSlots[0] >= 0 && target < uMotionPlaces.z; target++) {
    vec3 offset = morphOffsets[(target * uVertexCount + gl_VertexID) * uMorphStride + uMorphSlots[0]].xyz;
    then.position += motionAt(uMotionPlaces.y + target)[to] * offset;
  }
#endif
#ifdef HAS_DISPLACE
  float now = uTime;
  uTime = uNeighbourTimes[to];
  displace(then);
  uTime = now;
#endif
#if defined(HAS_SKIN) && defined(HAS_DUALSHARES)
  JointBlend still = NO_JOINTS, moved = NO_JOINTS;
  bool moves = false;
  for (int i = 0; i < uInfluenceCount; i++) {
    vec2 influence = influences[gl_VertexID * uInfluenceCount + i];
    mat4x3 joint = mat4x3(joints[int(influence.x)]);
    mat4x3 jointChange = transpose(changeAt(uMotionPlaces.x + 6 * int(influence.x), to));
    addJoint(still, joint, influence.y);
    addJoint(moved, joint + jointChange, influence.y);
    moves = moves || influence.y * jointChange != mat4x3(0.0);
  }
  mat3x4 change = moves ? transpose(blendedMatrix(moved) - blendedMatrix(still)) : mat3x4(0.0);
#elif defined(HAS_SKIN)
  mat3x4 change = mat3x4(0.0);
  for (int i = 0; i < uInfluenceCount; i++) {
    vec2 influence = influences[gl_VertexID * uInfluenceCount + i];
    change += influence.y * changeAt(uMotionPlaces.x + 6 * int(influence.x), to);
  }
#else
  mat3x4 change = changeAt(placeOfId(int(instanceLayerAndId.y)), to);
#endif
  return vec4(then.position, 1.0) * change + axes * (then.position - position);
}
