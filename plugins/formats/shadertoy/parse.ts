import { dirname, join } from "node:path";
import {
  type AssetData,
  BacklotError,
  decodeText,
  includedFiles,
  type LoadContext,
  quote,
  Shader,
} from "../../../plugin.ts";
import epilogue from "./epilogue.glsl" with { type: "text" };
import { initialiseVariables } from "./initialise.ts";
import { adaptToMain, hasEntry, mainWrapper, unsetSamplers } from "./main_style.ts";
import prologue from "./prologue.glsl" with { type: "text" };

const CHANNELS = ["iChannel0", "iChannel1", "iChannel2", "iChannel3"];
const CHANNEL_HINT = "`channel` gives the pictures, in order.";
/** What other players call the time and the size. */
const FOREIGN_UNIFORM = /^(u_?)?(time|resolution)$/i;
/** The way that editors' Shadertoy extensions name a channel's picture. Comments match too, to be passed over. */
const CHANNEL_LINE = /\/\/.*|\/\*[^]*?\*\/|^[ \t]*#[ \t]*(iChannel[0-3])[ \t]+"(?:file:\/\/)?([^"\r\n]+)"[^\r\n]*/gm;
/** Files from other players declare these themselves. */
const OWN_DECLARATION =
  /\buniform\s+(?:\w+\s+)+i(Time|TimeDelta|Frame|FrameRate|Resolution|Mouse|Date|Channel[0-3])\s*;/g;
const MOST_FILES = 256;

export async function parseShader(bytes: Uint8Array, { name, read, warn }: LoadContext): Promise<AssetData> {
  const includes: Record<string, string> = {};
  const channels = new Map<string, string>();
  async function collect(file: string, bytes: Uint8Array): Promise<void> {
    if (Object.keys(includes).length === MOST_FILES) {
      throw new BacklotError("LIMIT_EXCEEDED", `it includes over ${MOST_FILES} files`);
    }
    const text = decodeText(bytes)
      .replace(CHANNEL_LINE, (comment, channel, path) => {
        if (!channel) return comment;
        channels.set(channel, /^([a-z]+:)?\//i.test(path) ? path : join(dirname(file), path));
        return "";
      });
    includes[file] = initialiseVariables(text);
    for (const included of includedFiles(includes[file], file)) {
      if (!(included in includes)) await collect(included, await read(included));
    }
  }
  const file = name.replace(/["\\]|\/\*/g, "_");
  await collect(file, bytes);
  const whole = Object.values(includes).join("\n");
  const usesMain = hasEntry(whole);
  if (!usesMain && !/\bmainImage\b/.test(whole)) {
    const problem = "it has neither `void mainImage(out vec4 color, in vec2 pixel)` nor `void main()`";
    throw new BacklotError("INVALID_INPUT", problem);
  }
  for (const [path, text] of Object.entries(includes)) {
    includes[path] = (usesMain ? adaptToMain(text, whole) : text)
      .replace(OWN_DECLARATION, (declaration) => declaration.replace(/[^\r\n]/g, ""));
  }

  const [before, after] = usesMain
    ? mainWrapper(prologue, whole, Object.values(includes).join("\n"))
    : [prologue, epilogue];
  const unset = usesMain ? unsetSamplers(whole) : [];
  const { data: shader } = new Shader({
    name,
    fragment: `${before}\n#include "${file}"\n${after}`,
    includes,
    properties: Object.fromEntries([
      ...unset.map((sampler) => [sampler, { type: "texture", default: [0, 0, 0, 1] }]),
      ...CHANNELS.map((channel) => [channel, { type: "texture", required: CHANNEL_HINT }]),
    ]),
  });
  for (const sampler of unset) warn(`nothing sets ${quote(sampler)}, so it is black. Channels are u_tex0 to u_tex3.`);
  for (const [uniform, { default: given }] of Object.entries(shader.properties)) {
    if (!given && FOREIGN_UNIFORM.test(uniform) && !["uTime", "uResolution"].includes(uniform)) {
      warn(`nothing sets ${quote(uniform)}. The time is iTime, and the size is iResolution.`);
    }
  }
  return {
    nodes: [{ name, parts: [{ mesh: 0, material: 0 }] }],
    meshes: [{ positions: new Float32Array() }],
    images: [...channels.values()].map((uri) => ({ name: uri, uri, srgb: false })),
    materials: [{
      name,
      shader,
      textures: Object.fromEntries([...channels.keys()].map((channel, image) => [channel, { image }])),
    }],
  };
}
