// Small scenes and shaders that the tests of materials, scenes and plugins share.
import { Material, Node, quad, Shader, Standard, Texture, Unlit } from "../../mod.ts";
import { assertNear, frontCamera, pixel, plainScene } from "../support/mod.ts";

export const RED = [255, 0, 0];
export const GREEN = [0, 255, 0];
export const BLUE = [0, 0, 255];
export const WHITE = [255, 255, 255];
export const UPRIGHT = [RED, GREEN, BLUE, WHITE];

export const unlit = (color, options = {}) => new Material(Unlit, { _Color: color, ...options });

/** A white Lambertian surface, whose light is the irradiance over π. */
export const matte = (options = {}) => new Material(Standard, { _Specular: 0, _Smoothness: 0, ...options });

export const solid = (...channels) => Texture.fromPixels({ width: 1, height: 1, data: Uint8Array.from(channels) });

/** Red and green above blue and white, each a square of `side` pixels. */
export function quadrantPixels(side = 8) {
  const colorAt = (i) => UPRIGHT[2 * Math.floor(i / (2 * side * side)) + Math.floor(i / side) % 2];
  const data = Uint8Array.from(Array.from({ length: 4 * side * side }, (_, i) => colorAt(i)).flat());
  return { width: 2 * side, height: 2 * side, data };
}

export async function encodePicture({ width, height, data }, format = "png") {
  const { default: sharp } = await import("sharp");
  return await sharp(data, { raw: { width, height, channels: data.length / (width * height) } }).toFormat(format)
    .toBuffer();
}

/** Asserts the colours in the middle of a frame's four quarters, in reading order. */
export function assertQuadrants(frame, expected, tolerance = 1) {
  const found = [1, 3].flatMap((y) =>
    [1, 3].flatMap((x) => pixel(frame, x * frame.width >> 2, y * frame.height >> 2).slice(0, 3))
  );
  assertNear(found, expected.flat(), tolerance);
}

/** A square that fills the view of `frontCamera`. */
export const wall = (material, options = {}) => new Node({ mesh: quad(), material, scale: 2, ...options });

export function sceneOf(nodes, options) {
  const scene = plainScene(options);
  for (const node of nodes) scene.add(node);
  return scene;
}

/** Renders a material on a square that fills the picture. */
export const swatch = (renderer, material, options) =>
  renderer.render(sceneOf([wall(material)]), frontCamera(), options);

/** The linear light in the middle of a swatch. */
export const lightOf = async (renderer, material) =>
  pixel(await swatch(renderer, material, { passes: ["light"] }), undefined, undefined, "light");

/** A surface shader from the statements of its function. */
export const surfaceShader = (body, { head = "", ...options } = {}) =>
  new Shader({ surface: `${head}\nvoid surface(inout Surface s) { ${body} }`, ...options });

export const PLAIN_VERTEX = `#version 330 core
layout(location = 0) in vec3 aPos;
layout(location = 1) in vec2 aTexCoord;
uniform mat4 uModelViewProjection;
out vec2 uv;
void main() {
  uv = aTexCoord;
  gl_Position = uModelViewProjection * vec4(aPos, 1.0);
}`;

/** A plain pair from its declarations and the expression of its colour. */
export const plainShader = (head, color, vertex = PLAIN_VERTEX) =>
  new Shader({
    vertex,
    fragment: `#version 330 core\nin vec2 uv;\nout vec4 color;\n${head}\nvoid main() { color = ${color}; }`,
  });

/** Every order of some items. */
export const permutations = (items) =>
  items.length < 2
    ? [items]
    : items.flatMap((item, i) => permutations(items.toSpliced(i, 1)).map((rest) => [item, ...rest]));

/** The least and greatest columns and rows that are not transparent. */
export function coverage({ width, height, color }) {
  const box = { left: width, right: -1, top: height, bottom: -1 };
  for (let i = 0; i < width * height; i++) {
    if (color[4 * i + 3] === 0) continue;
    const x = i % width;
    const y = Math.floor(i / width);
    Object.assign(box, {
      left: Math.min(box.left, x),
      right: Math.max(box.right, x),
      top: Math.min(box.top, y),
      bottom: y,
    });
  }
  return box;
}
