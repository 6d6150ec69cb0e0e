import { type Pass, Shader } from "@backlot/backlot/plugin";

const OUTLINE = new Shader({
  name: "outline",
  fragment: `
    uniform sampler2D uColor;
    uniform usampler2D uIds;
    uniform float uWidth;
    in vec2 vUv;
    out vec4 color;
    void main() {
      const int TAPS = 16;
      vec2 reach = uWidth / vec2(textureSize(uIds, 0));
      uint own = texture(uIds, vUv).r;
      float others = 0.0;
      for (int tap = 0; tap < TAPS; tap++) {
        float angle = radians(360.0) * float(tap) / float(TAPS);
        others += float(texture(uIds, vUv + reach * vec2(cos(angle), sin(angle))).r != own);
      }
      color = mix(texture(uColor, vUv), vec4(0.05, 0.05, 0.08, 1.0), min(2.5 * others / float(TAPS), 1.0));
    }`,
});

/** Draws a line wherever one object meets another, or the background. A scene may have a width of its own. */
export function outlinePass(width: number): Pass {
  return {
    name: "outline",
    reads: ["color", "id"],
    writes: ["color"],
    reach: ({ settings }) => Number(settings.lineWidth ?? width) + 1,
    run({ view, read, target, blit, write }) {
      const result = target();
      blit(OUTLINE, result, {
        uColor: read("color"),
        uIds: read("id"),
        uWidth: Number(view.settings.lineWidth ?? width),
      });
      write("color", result);
    },
  };
}
