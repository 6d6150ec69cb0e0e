// To the picture's own camera, a cloud is two rectangles that show the blended layers. To any other, such as a light's,
// it is a sample of its splats as solid discs.
in vec3 positions;
in float discRadius;

uniform mat4 uModel;
uniform mat4 uModelView;
uniform mat4 uProjection;
uniform mat4 uView;
uniform mat4 uCameraRelativeToClip;
uniform vec3 uCameraPosition;
uniform uint uObjectId;

uniform vec3 uSplatEye;
// The pixels that splats reach: left, bottom, right and top.
uniform vec4 uSplatArea;
uniform int uSplatLayers;
// From a pixel to where its ray starts, and to how far that goes for each unit of depth.
uniform mat3 uSplatOrigins;
uniform mat3 uSplatRays;
// The layers hold every cloud, so only the object with this id draws their colour.
uniform float uSplatPainter;

// On a disc, vPixel is within a circle of radius 1, and vOrigin is the point itself.
out vec2 vPixel;
out vec3 vOrigin;
out vec3 vRay;
flat out int vLayer;
flat out float vId;

const int CANVAS_VERTICES = 12, DISC = -1;
const vec4 NOWHERE = vec4(2.0, 2.0, 2.0, 1.0);

void placeCanvas() {
  int corner = gl_VertexID % 6;
  // The layer behind comes first.
  vLayer = 1 - gl_VertexID / 6;
  vPixel = mix(uSplatArea.xy, uSplatArea.zw, bvec2(0x16 >> corner & 1, 0x34 >> corner & 1));
  vOrigin = uSplatOrigins * vec3(vPixel, 1.0);
  vRay = uSplatRays * vec3(vPixel, 1.0);
  gl_Position = uCameraRelativeToClip * vec4(vOrigin + vRay, 1.0);
  gl_Position.z = 0.0;
  if (vLayer >= uSplatLayers) gl_Position = NOWHERE;
#ifndef OUTPUT_DATA
  if (float(uObjectId) != uSplatPainter) gl_Position = NOWHERE;
#endif
}

void placeDisc() {
  int corner = gl_VertexID % 3;
  vLayer = DISC;
  vPixel = corner == 0 ? vec2(0.0, 2.0) : vec2(corner == 1 ? -sqrt(3.0) : sqrt(3.0), -1.0);
  vec4 point = uModelView * vec4(positions, 1.0) + vec4(vPixel * discRadius * length(uModel[0].xyz), 0.0, 0.0);
  vOrigin = point.xyz * mat3(uView);
  vRay = vec3(0.0, 0.0, -1.0) * mat3(uView);
  gl_Position = uProjection * point;
}

void main() {
  vId = float(uObjectId);
  gl_Position = NOWHERE;
#if defined(OUTPUT_SHADOW)
  if (gl_VertexID >= CANVAS_VERTICES) placeDisc();
#else
  bool own = uCameraPosition == uSplatEye;
  if (own && gl_VertexID < CANVAS_VERTICES) placeCanvas();
#ifdef OUTPUT_DATA
  if (!own && gl_VertexID >= CANVAS_VERTICES) placeDisc();
#endif
#endif
}
