import { BacklotError, type JobFeature, type Options, Texture } from "../../../plugin.ts";

/** @internal */
export const SHADER_OPTIONS = {
  channel: {
    group: "Model",
    type: "list",
    of: { type: "path", sequence: true },
    most: 4,
    value: "image|video",
    help: "a shader's next iChannel; may be repeated",
  },
} as const satisfies Options;

const SECONDS = 5;
const VIDEO_FILE = /\.(mp4|m4v|mov|webm|mkv|avi|gif)$/i;

function channelTexture(path: string, fps: number): Texture {
  if (path.includes("{frame}")) return Texture.fromSequence(path, { fps });
  return VIDEO_FILE.test(path) ? Texture.fromVideo(path) : Texture.fromFile(path);
}

export const shaderFeature: JobFeature<typeof SHADER_OPTIONS, Texture[]> = {
  options: SHADER_OPTIONS,
  prepare: ({ channel = [], fps }, { use }) => channel.map((path) => use(channelTexture(path, fps))),
  dress(shot, _, channels) {
    if (shot.materials.some(({ shader }) => shader.data.kind === "screen")) shot.duration ??= SECONDS;
    channels.forEach((texture, index) => {
      const users = shot.materials.filter((material) => material.hasProperty(`iChannel${index}`));
      if (users.length === 0) {
        throw new BacklotError("INVALID_INPUT", "channels are for shaders, and this input has none");
      }
      for (const user of users) user.setTexture(`iChannel${index}`, texture);
    });
  },
};
