// Does what load_threaded.ts does, one step after another on this thread.
import { GL, gl } from "../../ffi/gl.ts";
import type { LoadContext } from "../../plugin.ts";
import { decodeImage } from "../../plugins/formats/images/decoder.ts";
import { DEFAULT_LIMITS } from "../../src/data/limits.ts";
import type { Pixels } from "../../src/data/image.ts";
import { UploadedMesh } from "../../src/gpu/mesh.ts";
import { GlTexture } from "../../src/gpu/texture.ts";
import type { LoadReport } from "./load.ts";
import { PlainGl } from "./plain_gl.ts";

const VERTEX = `#version 450 core
layout(location = 0) in vec3 position;
layout(location = 1) in vec2 uv;
out vec2 vUv;
void main() {
  vUv = uv;
  gl_Position = vec4(position.x, -position.yz, 1.0);
}`;
const FRAGMENT = `#version 450 core
uniform sampler2D picture;
in vec2 vUv;
out vec4 color;
void main() { color = texture(picture, vUv); }`;

async function decode(_name: string, bytes: Uint8Array): Promise<Pixels> {
  return await decodeImage(bytes, { standalone: false, reserve() {}, pinned: (bytes, use) => use(bytes) });
}

const [path, side, output] = Deno.args;
await using plain = await PlainGl.open([Number(side), Number(side)], "srgb8");
const context: LoadContext = {
  name: path,
  options: {},
  extensions: [],
  limits: DEFAULT_LIMITS,
  picture: () => Promise.resolve(undefined),
  read: (uri) => Promise.reject(new Error(`the model refers to ${uri}`)),
  decode,
  parse: ({ name }) => Promise.reject(new Error(`the model holds ${name}`)),
  load: (name) => Promise.reject(new Error(`the model holds ${name}`)),
  list: () => Promise.resolve([]),
  mention() {},
  reserve() {},
  warn: console.error,
};

const began = performance.now();
// A loader imports the parser on first use too.
const { parseGltf } = await import("../../plugins/formats/gltf/parse.ts");
const asset = await parseGltf(Deno.readFileSync(path), context);
const meshes = asset.meshes.map((mesh) => new UploadedMesh(plain.context, mesh).shared);
const textures: GlTexture[] = [];
for (const image of asset.images ?? []) {
  if (!("bytes" in image)) throw new Error(`${image.name} is not embedded`);
  textures.push(GlTexture.fromPixels(plain.context, image.name, await decode(image.name, image.bytes), true));
}

plain.program(VERTEX, FRAGMENT);
plain.clear();
gl.glEnable(GL.DEPTH_TEST);
for (const { mesh, material } of asset.nodes.flatMap(({ parts = [] }) => parts)) {
  const { attributes: { positions, uvs }, indices } = meshes[mesh];
  const texture = textures[asset.materials[material].textures!._MainTex.image];
  plain.attribute(0, positions.buffer, 3);
  plain.attribute(1, uvs.buffer, 2);
  gl.glBindBuffer(GL.ELEMENT_ARRAY_BUFFER, indices!.buffer);
  gl.glTextureParameteri(texture.name, GL.TEXTURE_MIN_FILTER, GL.LINEAR_MIPMAP_LINEAR);
  gl.glBindTextureUnit(0, texture.name);
  gl.glDrawElements(GL.TRIANGLES, indices!.count, indices!.wide ? GL.UNSIGNED_INT : GL.UNSIGNED_SHORT, null);
}
const color = plain.read();
const ended = performance.now();

Deno.writeFileSync(output, color);
console.log(JSON.stringify({ fromStart: ended, fromLoad: ended - began } satisfies LoadReport));
