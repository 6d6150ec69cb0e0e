// The materials that can be asked for by name.
import { Material, noise, Texture } from "../../../../plugin.ts";
import { Standard } from "../../../shading/standard/shaders.ts";
import { projectMaps } from "./projection.ts";

/** The metals' colours are their measured reflectances. Glass is dense enough to be a solid where its mesh is closed. */
const VALUES = {
  gold: { _Color: [1, 0.77, 0.34], _Metallic: 1, _Smoothness: 0.88 },
  silver: { _Color: [0.97, 0.96, 0.92], _Metallic: 1, _Smoothness: 0.88 },
  steel: { _Color: [0.6, 0.59, 0.58], _Metallic: 1, _Smoothness: 0.7 },
  glass: { _Transmission: 1, _Ior: 1.55, _Smoothness: 1 },
  diamond: { _Transmission: 1, _Ior: 2.42, _Dispersion: 0.36, _Smoothness: 1 },
  plastic: { _Color: [0.8, 0.8, 0.8], _Smoothness: 0.72 },
  rubber: { _Color: [0.03, 0.03, 0.03], _Smoothness: 0.25, _Specular: 0.6 },
  fabric: { _Color: [0.5, 0.48, 0.45], _Smoothness: 0.1, _SheenColor: [0.12, 0.12, 0.12], _SheenRoughness: 0.6 },
};

export const READY_MATERIALS: readonly string[] = Object.keys(VALUES);

/** The weave's picture has this many threads a side, each so many texels and metres wide. */
const THREADS = 32;
const THREAD_TEXELS = 8;
const THREAD_WIDTH = 0.002;

let weave: { shade: Texture; normals: Texture } | undefined;

/** A plain weave: each thread is round, and goes over one and under the next. */
function weaveMaps(): NonNullable<typeof weave> {
  const side = THREADS * THREAD_TEXELS;
  const shade = new Uint8Array(3 * side * side);
  const normals = new Uint8Array(3 * side * side);
  for (let at = 0; at < side * side; at++) {
    const [x, y] = [at % side, Math.floor(at / side)].map((texel) => (texel + 0.5) / THREAD_TEXELS);
    const isWarp = (Math.floor(x) + Math.floor(y)) % 2 === 0;
    const [across, along] = (isWarp ? [x, y] : [y, x]).map((place) => 2 * (place % 1) - 1);
    const slopes = isWarp ? [0.7 * across, -0.3 * along] : [0.3 * along, -0.7 * across];
    const length = Math.hypot(...slopes, 1);
    normals.set([...slopes, 1].map((value) => 128 + 127 * value / length), 3 * at);
    const yarn = noise(0, Math.floor(isWarp ? x : THREADS + y));
    shade.fill(255 * (1 - 0.2 * across ** 4 - 0.08 * yarn), 3 * at, 3 * at + 3);
  }
  const textureOf = (data: Uint8Array): Texture => Texture.fromPixels({ width: side, height: side, data }, "weave");
  return { shade: textureOf(shade), normals: textureOf(normals) };
}

/** Undefined for any other name. Its textures are shared, and never disposed. */
export function readyMaterial(name: unknown): Material | undefined {
  if (typeof name !== "string" || !Object.hasOwn(VALUES, name)) return undefined;
  const material = new Material(Standard, { name, ...VALUES[name as keyof typeof VALUES] });
  if (name !== "fabric") return material;
  weave ??= weaveMaps();
  material.setTexture("_MainTex", weave.shade).setTexture("_BumpMap", weave.normals);
  projectMaps(material, THREADS * THREAD_WIDTH);
  return material;
}
