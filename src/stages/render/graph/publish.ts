// The last pass: gives each picture the form that users receive, in the swap chain's slot.
import { linearToSrgb, premultiplied, type Rgba } from "../../../base/color.ts";
import type { OutputKind } from "../../../data/output.ts";
import type { PictureRequest } from "../../../data/view.ts";
import { within } from "../../../gpu/framebuffer.ts";
import type { GlTexture, TextureFormat } from "../../../gpu/texture.ts";
import { Shader } from "../../../material/shader.ts";
import type { Finisher, Pass, PassContext } from "../../../plugin/graph.ts";
import publishGlsl from "../glsl/publish.glsl" with { type: "text" };
import type { Copier } from "../objects/textures.ts";
import { KINDS } from "../shading/outputs.ts";
import type { RunningPass } from "./context.ts";
import type { SceneView } from "./view.ts";

const PUBLISH = new Shader({ name: "publish", fragment: publishGlsl });
const TRANSPARENT: Rgba = [0, 0, 0, 0];

/** A picture that was asked for, and the swap chain slot's texture for it. */
export interface Publication extends PictureRequest {
  /** It is set before each tile is drawn. */
  destination?: GlTexture;
  /** Whether it may keep its bottom row first. */
  mayStay?: boolean;
  /** Set once it has been drawn straight into `destination`, that way up. */
  stays?: boolean;
  /** What draws over it last. */
  finishers?: readonly Finisher[];
}

export interface PublishSettings {
  /** Whether colour is just as the default technique drew it, so that the view tells what it holds. */
  untouched: boolean;
  software: boolean;
  copier: Copier;
}

export function displayFormat(deep: boolean): TextureFormat {
  return deep ? "rgba32f" : "rgba8";
}

export function publishedFormat({ output }: PictureRequest, kind: OutputKind, deep: boolean): TextureFormat {
  return output === "color" ? displayFormat(deep) : KINDS[kind].format;
}

/** Where alpha is 1 throughout, premultiplied colour is straight already. */
export function isOpaque({ backgroundColor, drawables, screens }: SceneView): boolean {
  return backgroundColor[3] === 1 ||
    (drawables.length === 0 && backgroundColor[3] === 0 && !screens.some(({ blended }) => blended));
}

function alike({ descriptor: from }: GlTexture, { descriptor: to }: GlTexture): boolean {
  return (from.samples ?? 1) === 1 && (from.format === to.format || to.format === "srgb8");
}

export function publishPass(
  view: SceneView,
  pictures: Publication[],
  { untouched, software, copier }: PublishSettings,
): Pass {
  async function publish(
    context: PassContext,
    { output: name, display, ...place }: Publication,
  ): Promise<void> {
    const { read, blit, drawScene } = context;
    const uSource = read(name) as GlTexture;
    const destination = place.destination!;
    const { height } = view.tile;
    if (uSource === destination) return;
    if (view.outputs[name].kind !== "color") return copier.copy(uSource, destination, { flip: true });
    const plain = name === "color" && untouched && Number.isInteger(view.backgroundColor[3]);
    if (plain && software && isOpaque(view) && alike(uSource, destination)) {
      return await copier.flipRows(uSource, destination);
    }
    const covered = plain ? view.coveredRegion() : undefined;
    const region = covered && { ...covered, y: height - covered.y - covered.height };
    if (region) {
      const clear = premultiplied(view.backgroundColor, linearToSrgb);
      drawScene({ output: "color", color: destination, clear, filter: () => false });
    }
    const uBackground = name === "light" ? premultiplied(view.backgroundColor) : TRANSPARENT;
    const uBackdrop = name === "light" ? (context as RunningPass).drawBackdrop("light") : undefined;
    const keywords = [
      ...uBackdrop ? ["BACKDROP"] : [],
      ...(uSource.descriptor.samples ?? 1) > 1 ? ["MULTISAMPLED"] : [],
      ...display ? ["FOR_DISPLAY"] : [],
    ];
    within(
      region,
      () =>
        blit(PUBLISH, destination, { uSource, uBackground, ...uBackdrop && { uBackdrop }, uLastRow: height - 1 }, {
          keywords,
        }),
    );
  }
  return {
    name: "publish",
    reads: pictures.map(({ output }) => output),
    writes: [],
    reach: 0,
    async run(context) {
      for (const picture of pictures) {
        await publish(context, picture);
        const finished = { texture: picture.destination!, isBottomUp: picture.stays === true };
        for (const finish of picture.finishers ?? []) await finish(context, finished);
      }
    },
  };
}
