// The loader Worker: reads, parses, decodes and uploads, then hands objects to the render Worker by fence.
import { LOADER_COMMANDS, type StageAbilities, type StageSettings } from "../../channel/protocol.ts";
import { GlTexture } from "../../gpu/texture.ts";
import type { Stage, StageHost } from "../stage.ts";
import { loadAsset } from "./asset.ts";
import { Images } from "./images.ts";
import { Registry } from "./registry.ts";
import { Uploader } from "./uploader.ts";

export async function createStage(
  host: StageHost,
  { owner, uploads }: StageSettings["loader"],
): Promise<Stage<typeof LOADER_COMMANDS, StageAbilities["loader"]>> {
  const registry = await Registry.open(host.plugins);
  const uploader = new Uploader(host, owner, uploads);
  const images = new Images(host.context, registry);
  const tools = { host, registry, uploader, images };
  const loads = new Map<number, { stop: AbortController; sides: PromiseWithResolvers<Map<number, number>> }>();
  return {
    commands: LOADER_COMMANDS,
    abilities: { extensions: [...registry.extensions] },
    // Neither handler is awaited, so one load decodes while the next is parsed.
    handlers: {
      loadAsset(command) {
        const { request } = command;
        const { stop: { signal }, sides } = loads.getOrInsert(request, {
          stop: new AbortController(),
          sides: Promise.withResolvers(),
        });
        signal.addEventListener("abort", () => sides.resolve(new Map()));
        host.answer(
          request,
          (replies) => loadAsset(tools, command, replies, signal, sides.promise).finally(() => loads.delete(request)),
        );
      },
      cancel: ({ load }) => loads.get(load)?.stop.abort(),
      releaseTextures: ({ load, sides }) =>
        loads.get(load)?.sides.resolve(
          new Map(Array.from({ length: sides.length / 2 }, (_, i) => [sides[2 * i], sides[2 * i + 1]])),
        ),
      closeVideo: ({ stream }) => host.background(() => images.videos.close(stream)),
      loadTexture({ request, texture, recipe, srgb, limits }) {
        host.answer(request, () =>
          uploader.deliver(texture, async () => {
            const { name, pixels, mipmaps } = await images.follow(recipe, limits);
            return GlTexture.fromPixels(host.context, name, pixels, srgb !== 0, mipmaps);
          }));
      },
    },
    interrupt() {
      for (const load of loads.values()) load.stop.abort();
      uploads.close();
    },
    stop: () => images.videos.closeAll(),
  };
}
