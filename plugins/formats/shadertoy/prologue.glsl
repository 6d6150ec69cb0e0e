// Shadertoy's inputs. There is no mouse and no date, so that a frame depends on its number alone.
uniform vec3 uResolution;
uniform float uTime;
uniform int uFrame;
uniform float uFrameRate;
uniform sampler2D iChannel0, iChannel1, iChannel2, iChannel3;
uniform vec4 iMouse;

// Free names in a browser, and keywords or built-in functions here.
#define buffer buffer_
#define noise1 noise1_
#define noise2 noise2_
#define noise3 noise3_
#define noise4 noise4_
#define patch patch_
#define precise precise_
#define sample sample_
#define shared shared_

#define HW_PERFORMANCE 0
#define iSampleRate 44100.0
#define iResolution uResolution
#define iTime uTime
#define iFrame uFrame
#define iFrameRate uFrameRate
#define iTimeDelta (1.0 / uFrameRate)
#define iDate vec4(2000.0, 0.0, 1.0, uTime)
#define iChannelTime float[4](uTime, uTime, uTime, uTime)
#define CHANNEL_SIZE(channel) vec3(textureSize(channel, 0), 1.0)
#define iChannelResolution vec3[4](CHANNEL_SIZE(iChannel0), CHANNEL_SIZE(iChannel1), CHANNEL_SIZE(iChannel2), CHANNEL_SIZE(iChannel3))
