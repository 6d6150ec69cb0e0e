// What both stages of a surface shader see. Positions reach the GPU relative to the camera, to keep their precision.
uniform vec3 uCameraPosition;
uniform vec3 uCameraBack;
// Where the eye is, for a pass that sees the scene in a mirror or from the side of a lens.
uniform vec3 uEyeFromCamera;
uniform bool uOrthographic;
uniform mat4 uCameraRelativeToClip;
// The same for the whole picture, when a pass draws only a tile of it.
uniform mat4 uCameraRelativeToPicture;
uniform vec2 uResolution;
uniform float uTime;
uniform int uFrame;

const float PI = 3.14159265358979;

// A vertex in the mesh's own space, after morphing and before skinning.
struct Vertex {
  vec3 position;
  vec3 normal;
  vec4 tangent;
  vec2 uv;
  vec2 uv1;
  vec4 color;
};

// Directions are unit vectors in world space.
struct Surface {
  vec3 position;
  vec3 fromCamera;
  vec3 toEye;
  // Its place in the picture, from the bottom left corner.
  vec2 pixel;
  // On the side that is seen. A shader may change `normal`; `meshNormal` keeps what the mesh gave.
  vec3 normal;
  vec3 meshNormal;
  // How much the mesh's normal varies within the pixel, as the square of a GGX alpha.
  float normalVariance;
  // 1 on a front face and -1 on a back one.
  float side;
  // The mesh's own, if it has them, for its front; `tangentFrame` works with any mesh.
  vec3 tangent;
  vec3 bitangent;
  // How the position changes from this pixel to the next across, and to the next up.
  vec3 across;
  vec3 up;
  vec2 uv;
  vec2 uv1;
  vec2 uv2;
  vec2 uv3;
  // The result: linear light with straight alpha. It starts as the vertex colour times the instance colour.
  vec4 color;
  // How much of the picture's own background shows through, as it does through glass. It starts as 0.
  float clearness;
  // What it is made of, which data passes show. `shade` fills these in; without that, the albedo is the result.
  bool described;
  vec3 albedo;
  float metallic;
  float roughness;
  vec3 emission;
  // The instance's texture array layer.
  float layer;
  // The place in the mesh's own space, the world's view of that space's axes, and their lengths.
  vec3 localPosition;
  mat3 axes;
  vec3 scale;
};

// What a surface is until its mesh says otherwise.
Surface blankSurface() {
  Surface s;
  s.side = s.roughness = 1.0;
  s.normalVariance = s.clearness = s.metallic = s.layer = 0.0;
  s.uv = s.uv1 = s.uv2 = s.uv3 = vec2(0.0);
  s.tangent = s.bitangent = s.across = s.up = s.albedo = s.emission = s.localPosition = vec3(0.0);
  s.color = vec4(1.0);
  s.described = false;
  s.axes = mat3(1.0);
  s.scale = vec3(1.0);
  return s;
}

vec3 safeNormalize(vec3 v, vec3 otherwise) {
  float largest = max(abs(v.x), max(abs(v.y), abs(v.z)));
  return largest > 0.0 ? normalize(v / largest) : otherwise;
}

// The same, and cheaper, for a vector whose length is 0 or else between 1e-9 and 1e18.
vec3 quickNormalize(vec3 v, vec3 otherwise) {
  return normalize(v + 1e-16 * otherwise);
}

VARYING vec3 vFromCamera;
#ifdef HAS_NORMALS
VARYING vec3 vNormal;
#endif
#ifdef HAS_TANGENTS
VARYING vec3 vTangent;
VARYING vec3 vBitangent;
flat VARYING float vHandedness;
#endif
#ifdef HAS_UVS
VARYING vec2 vUv;
#endif
#ifdef HAS_UVS1
VARYING vec2 vUv1;
#endif
#ifdef HAS_UVS2
VARYING vec2 vUv2;
#endif
#ifdef HAS_UVS3
VARYING vec2 vUv3;
#endif
#if defined(HAS_COLORS) || defined(HAS_INSTANCE_COLORS) || defined(HAS_DISPLACE)
#define IS_COLORED
VARYING vec4 vColor;
#endif
flat VARYING vec2 vLayerAndId;
flat VARYING vec3 vScale;
flat VARYING mat3 vAxes;
VARYING vec3 vLocalPosition;
#ifdef HAS_MOTION
VARYING vec3 vMotions[2];
#endif
