// A grid of small quads, as a scene for the renderer and as the plain way's GL calls.
import { GL, gl } from "../../ffi/gl.ts";
import { Instances, Material, Node, type Pixels, quad, Scene, Texture, Unlit, type Vec3 } from "../../mod.ts";
import { GlBuffer } from "../../src/gpu/buffer.ts";
import { GlTexture } from "../../src/gpu/texture.ts";
import type { PlainGl } from "./plain_gl.ts";

export interface Quads {
  count: number;
  /** How many textures they take in turn. */
  looks: number;
  /** Whether each texture belongs to a material of its own, or is a layer of one material's array. */
  by: "material" | "layer";
}

const ACROSS = 32;
const TEXTURE_SIDE = 16;
const SCALE = 1 / ACROSS;
const TINT = [0.9, 0.8, 0.7, 1] as const;

const positionOf = (
  index: number,
): Vec3 => [(2 * (index % ACROSS) + 1) / ACROSS - 1, (2 * Math.floor(index / ACROSS) + 1) / ACROSS - 1, 0];

function picturesOf({ looks }: Quads): Pixels[] {
  return Array.from({ length: looks }, (_, look) => {
    const texel = [255 * look / looks, 255 - 255 * look / looks, 255 * (look % 2), 255];
    const data = Uint8Array.from({ length: 4 * TEXTURE_SIDE ** 2 }, (_, i) => texel[i % 4]);
    return { width: TEXTURE_SIDE, height: TEXTURE_SIDE, data };
  });
}

export function quadScene(quads: Quads): Scene {
  const { count, looks, by } = quads;
  const scene = new Scene({ environment: null, toneMapping: "none" });
  const mesh = quad();
  const textures = picturesOf(quads).map((pixels) => Texture.fromPixels(pixels));
  if (by === "layer") {
    const instances = new Instances(count, (i) => ({ position: positionOf(i), scale: SCALE, layer: i % looks }));
    scene.add(new Node({ mesh, instances, material: new Material(Unlit, { _Color: TINT, _MainTexArray: textures }) }));
  } else {
    const materials = textures.map((texture) => new Material(Unlit, { _Color: TINT, _MainTex: texture }));
    for (let i = 0; i < count; i++) {
      scene.add(new Node({ mesh, material: materials[i % looks], position: positionOf(i), scale: SCALE }));
    }
  }
  return scene;
}

/** `INSTANCED` takes each quad's place from a buffer and not from a uniform. `LAYERED` reads a texture array. */
function sources(...keywords: string[]): [string, string] {
  const head = ["#version 450 core", ...keywords.map((keyword) => `#define ${keyword}`)].join("\n");
  return [
    `${head}
    #ifdef INSTANCED
    layout(location = 0) in vec4 place;
    #else
    layout(location = 0) uniform vec4 place;
    #endif
    layout(location = 1) uniform vec4 tiling;
    out vec3 vUv;
    void main() {
      vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1);
      vUv = vec3(corner * tiling.xy + tiling.zw, place.w);
      gl_Position = vec4((place.xy + place.z * (corner - 0.5)) * vec2(1.0, -1.0), 0.0, 1.0);
    }`,
    `${head}
    layout(location = 2) uniform vec4 tint;
    in vec3 vUv;
    out vec4 color;
    #ifdef LAYERED
    uniform sampler2DArray picture;
    void main() { color = tint * texture(picture, vUv); }
    #else
    uniform sampler2D picture;
    void main() { color = tint * texture(picture, vUv.xy); }
    #endif`,
  ];
}

/** Two ways to submit the quads with one lean shader: a draw for each, and as few draws as can be. */
export function plainSubmitters(plain: PlainGl, quads: Quads): { oneByOne(): void; together(): void } {
  const { context } = plain;
  const { count, looks, by } = quads;
  const pictures = picturesOf(quads);
  const textures = pictures.map((pixels) => GlTexture.fromPixels(context, "look", pixels, true).name);
  const size = [TEXTURE_SIDE, TEXTURE_SIDE] as const;
  const array = GlTexture.create(context, { label: "looks", size, format: "srgb8", layers: looks, mipmaps: true });
  array.upload(Uint8Array.from(pictures.flatMap(({ data }) => [...data])));
  array.generateMipmaps();

  const places = Array.from(
    { length: count },
    (_, i) => Float32Array.of(...positionOf(i).slice(0, 2), SCALE, i % looks),
  );
  const records = Float32Array.from(places.toSorted((a, b) => a[3] - b[3]).flatMap((place) => [...place]));
  const buffer = GlBuffer.holding(context, records);
  const single = plain.program(...sources()).name;
  const instanced = plain.program(...sources("INSTANCED", ...by === "layer" ? ["LAYERED"] : [])).name;
  plain.attribute(0, buffer.name, 4, 1);

  function applyMaterial(program: number, texture: number): void {
    gl.glUseProgram(program);
    gl.glUniform4f(1, 1, 1, 0, 0);
    gl.glUniform4f(2, ...TINT);
    gl.glBindTextureUnit(0, texture);
  }

  return {
    oneByOne(): void {
      plain.clear();
      if (by === "layer") applyMaterial(single, textures[0]);
      for (let i = 0; i < count; i++) {
        if (by === "layer") gl.glBindTextureUnit(0, textures[i % looks]);
        else applyMaterial(single, textures[i % looks]);
        gl.glUniform4fv(0, 1, places[i]);
        gl.glDrawArrays(GL.TRIANGLE_STRIP, 0, 4);
      }
    },
    together(): void {
      plain.clear();
      buffer.write(records);
      const batches = by === "layer" ? [array.name] : textures;
      const each = count / batches.length;
      batches.forEach((texture, batch) => {
        applyMaterial(instanced, texture);
        gl.glDrawArraysInstancedBaseInstance(GL.TRIANGLE_STRIP, 0, 4, each, batch * each);
      });
    },
  };
}
