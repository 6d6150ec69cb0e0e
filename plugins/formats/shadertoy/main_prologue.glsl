// What a shader with its own main() is given. Its declarations are rewritten to read these.
out vec4 playerColor;
float playerTime = uTime;
float playerDelta = 1.0 / uFrameRate;
int playerFrame = uFrame;
vec4 playerSize = vec4(uResolution, 0.0);
vec4 playerDate = vec4(2000.0, 0.0, 1.0, uTime);
vec2 playerUv = gl_FragCoord.xy / uResolution.xy;

// WebGL 1's names.
#define texture2D texture
#define texture2DProj textureProj
#define texture2DLod textureLod
#define texture2DLodEXT textureLod
#define texture2DGradEXT textureGrad
