// Skinning that keeps its volume: Kavan, Collins, Žára and O'Sullivan 2008, "Geometric Skinning with Approximate Dual
// Quaternion Blending". A joint's stretch is blended linearly, and acts first. src/scene/dual_skin.ts does the same.
in float dualShares;

struct JointBlend {
  mat4x3 linear;
  mat3 stretch;
  vec4 real;
  vec4 dual;
};

const JointBlend NO_JOINTS = JointBlend(mat4x3(0.0), mat3(0.0), vec4(0.0), vec4(0.0));

mat3 jointRotation(vec4 q) {
  vec3 twice = 2.0 * q.xyz, w = q.w * twice;
  return mat3(2.0 * q.w * q.w - 1.0) + outerProduct(twice, q.xyz) + mat3(0.0, w.z, -w.y, -w.z, 0.0, w.x, w.y, -w.x, 0.0);
}

// That of a joint's axes, without their lengths or a mirroring.
vec4 jointQuaternion(mat3 m) {
  for (int i = 0; i < 3; i++) m[i] = safeNormalize(m[i], vec3(0.0));
  if (determinant(m) < 0.0) m = -m;
  // Each row is the quaternion times one of its parts. The largest part gives the most precise.
  float trace = m[0].x + m[1].y + m[2].z;
  vec4 squares = vec4(1.0 + 2.0 * vec3(m[0].x, m[1].y, m[2].z) - trace, 1.0 + trace);
  vec3 sums = vec3(m[1].z + m[2].y, m[2].x + m[0].z, m[0].y + m[1].x);
  vec3 differences = vec3(m[1].z - m[2].y, m[2].x - m[0].z, m[0].y - m[1].x);
  float largest = max(max(squares.x, squares.y), max(squares.z, squares.w));
  if (largest == squares.w) return normalize(vec4(differences, squares.w));
  if (largest == squares.x) return normalize(vec4(squares.x, sums.z, sums.y, differences.x));
  if (largest == squares.y) return normalize(vec4(sums.z, squares.y, sums.x, differences.y));
  return normalize(vec4(sums.y, sums.x, squares.z, differences.z));
}

void addJoint(inout JointBlend blend, mat4x3 joint, float weight) {
  vec4 q = jointQuaternion(mat3(joint));
  blend.linear += weight * joint;
  blend.stretch += weight * (transpose(jointRotation(q)) * mat3(joint));
  // The short way round.
  if (dot(q, blend.real) < 0.0) q = -q;
  blend.real += weight * q;
  blend.dual += 0.5 * weight * vec4(q.w * joint[3] + cross(joint[3], q.xyz), -dot(joint[3], q.xyz));
}

mat4x3 blendedMatrix(JointBlend blend) {
  vec4 q = normalize(blend.real), d = blend.dual / length(blend.real);
  mat4x3 screw = mat4x3(jointRotation(q) * blend.stretch);
  screw[3] = 2.0 * (q.w * d.xyz - d.w * q.xyz + cross(q.xyz, d.xyz));
  return (1.0 - dualShares) * blend.linear + dualShares * screw;
}
