// Sums pictures from across a lens, and over the poses of an open shutter.
import {
  boundsOf,
  catchesShadows,
  type Gpu,
  type GpuTexture,
  mirrorsScene,
  multiply,
  type PassContext,
  PerScene,
  refuse,
  Shader,
  type Technique,
  thinLensOf,
} from "../../../plugin.ts";
import { settingsOf } from "./settings.ts";

const ADD = new Shader({
  name: "add",
  fragment: `
    uniform sampler2D uSource;
    uniform float uWeight;
    out vec4 outColor;
    void main() { outColor = uWeight * texelFetch(uSource, ivec2(gl_FragCoord.xy), 0); }`,
});
/** In a whole frame. A shutter's poses share them. */
const SAMPLES = 64;
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));

/** The mean of this pose's share of the samples. */
function drawPose({ view, sum, drawScene, progress }: PassContext): Promise<GpuTexture> {
  const { supersample = 1, fStop, focus: given } = settingsOf(view);
  const { index: pose, count: poses } = view.pose ?? { index: 0, count: 1 };
  const samples = view.live ? 1 : Math.ceil(SAMPLES * supersample ** 2 / poses);
  const solid = view.drawables.filter((drawable) => !catchesShadows(drawable) && !mirrorsScene(drawable));
  const { center, isEmpty } = boundsOf(solid);
  const { radius, focus } = thinLensOf(view.viewpoint, fStop, given ?? (isEmpty ? [0, 0, 0] : center));
  return sum({ samples }, async ({ target, viewpoint, sample }) => {
    // A spiral covers the lens evenly, and each pose has some of its middle and some of its rim.
    const turn = sample * poses + pose;
    const away = view.live ? 0 : radius * Math.sqrt((turn + 0.5) / (samples * poses));
    const x = away * Math.cos(GOLDEN_ANGLE * turn);
    const y = away * Math.sin(GOLDEN_ANGLE * turn);
    const shear = [1, 0, 0, 0, 0, 1, 0, 0, -x / focus, -y / focus, 1, 0, -x, -y, 0, 1];
    const uEyeFromCamera = [0, 4, 8].map((at) => x * viewpoint.view[at] + y * viewpoint.view[at + 1]);
    const projection = multiply(viewpoint.projection, shear);
    drawScene({ output: "light", color: target, viewpoint: { ...viewpoint, projection }, values: { uEyeFromCamera } });
    await progress(sample / samples);
  });
}

/** The sum of a frame's poses so far, and which frame and pose it waits for. */
class OpenShutter implements Disposable {
  sums: GpuTexture | undefined;
  awaits: string | undefined;

  [Symbol.dispose](): void {
    this.sums?.dispose();
    this.sums = this.awaits = undefined;
  }
}

export function blurred(gpu: Gpu): Technique {
  const shutters = new PerScene(() => new OpenShutter());
  return {
    reads: (view) => view.inputs({ output: "light" }),
    writes: ["light"],
    // An open shutter keeps one sum of the whole.
    reach: ({ pose }) => pose ? undefined : 0,
    async run(context) {
      const { view: { pose, size, frame }, blit, target, write } = context;
      const uSource = await drawPose(context);
      if (!pose) return write("light", uSource);
      const open = shutters.of(context.view);
      if (pose.index === 0) {
        open[Symbol.dispose]();
        open.sums = gpu.texture({ label: "open shutter", size, format: "rgba32f" });
      } else if (open.awaits !== `${size} ${frame} ${pose.index}`) {
        refuse("a scene's motion is blurred in one run at a time");
      }
      blit(ADD, open.sums!, { uSource, uWeight: 1 / pose.count }, { blend: pose.index > 0 ? "add" : "none" });
      open.awaits = `${size} ${frame} ${pose.index + 1}`;
      const light = target({ format: "rgba32f" });
      light.copy(open.sums!);
      write("light", light);
      if (pose.index === pose.count - 1) open[Symbol.dispose]();
    },
  };
}
