// Gaussian splats, which are handed to the plugin that draws them as the PLY file that training would write.
import { Buffer } from "node:buffer";
import { type AssetData, type AssetPart, BacklotError, invalid, quote } from "../../../../plugin.ts";
import { allocate } from "../../mesh_tools/mod.ts";
import type { Context } from "../context.ts";
import type { Numbers } from "../layer/specs.ts";
import type { Prim } from "../stage/prim.ts";

/** The splats plugin draws no more. */
const HIGHEST_DEGREE = 3;

const numbered = (prefix: string, length: number): string[] => Array.from({ length }, (_, i) => `${prefix}_${i}`);

/** Each attribute has a twin in half precision. */
function valuesOf(prim: Prim, name: string, least = 0): Numbers | undefined {
  const values = [name, `${name}h`].map((twin) => prim.numbers(twin)).find((values) => values?.length);
  if (values && values.length < least) invalid(`${quote(prim.path)} has fewer ${name} than its positions need`);
  return values;
}

export const hasSplats = (prim: Prim): boolean =>
  prim.type === "ParticleField3DGaussianSplat" && valuesOf(prim, "positions") !== undefined;

function toPly(prim: Prim, context: Context): Uint8Array {
  const positions = valuesOf(prim, "positions")!;
  const count = Math.floor(positions.length / 3);
  const scales = valuesOf(prim, "scales", 3 * count);
  const orientations = valuesOf(prim, "orientations", 4 * count);
  const opacities = valuesOf(prim, "opacities", count);
  const harmonics = valuesOf(prim, "radiance:sphericalHarmonicsCoefficients", 3 * count);
  const stored = harmonics ? Math.floor(harmonics.length / 3 / count) : 1;
  const degree = Math.floor(Math.sqrt(stored)) - 1;
  if (degree > HIGHEST_DEGREE) context.warn(`ignoring spherical harmonics above degree ${HIGHEST_DEGREE}`);
  const kept = (Math.min(degree, HIGHEST_DEGREE) + 1) ** 2;

  const names = ["x", "y", "z", ...numbered("scale", 3), ...numbered("rot", 4), "opacity", ...numbered("f_dc", 3)];
  names.push(...numbered("f_rest", 3 * (kept - 1)));
  const rows = allocate(Float32Array, count * names.length, context);
  for (let splat = 0, at = 0; splat < count; splat++) {
    for (let i = 0; i < 3; i++) rows[at++] = positions[3 * splat + i];
    for (let i = 0; i < 3; i++) rows[at++] = Math.log(Math.abs(scales?.[3 * splat + i] ?? 1));
    // PLY has w first.
    for (let i = 0; i < 4; i++) rows[at++] = orientations?.[4 * splat + (i + 3) % 4] ?? Number(i === 0);
    const opacity = Math.min(Math.max(opacities?.[splat] ?? 1, 0), 1);
    rows[at++] = Math.log(opacity / (1 - opacity));
    for (let color = 0; color < 3; color++) rows[at++] = harmonics?.[3 * stored * splat + color] ?? 0;
    for (let color = 0; color < 3; color++) {
      for (let i = 1; i < kept; i++) rows[at++] = harmonics![3 * (stored * splat + i) + color];
    }
  }
  const properties = names.map((name) => `property float ${name}\n`).join("");
  const header = `ply\nformat binary_little_endian 1.0\nelement vertex ${count}\n${properties}end_header\n`;
  context.reserve(rows.byteLength);
  return Buffer.concat([Buffer.from(header), new Uint8Array(rows.buffer)]);
}

/** Adds each prim's splats to the asset's lists, and points its part at them. */
export async function addSplats(
  asset: Required<Pick<AssetData, "meshes" | "materials" | "images">>,
  parts: ReadonlyMap<Prim, AssetPart>,
  context: Context,
): Promise<void> {
  for (const [prim, part] of parts) {
    if (!context.extensions.includes(".splat")) {
      throw new BacklotError("UNSUPPORTED", `${quote(prim.path)} holds Gaussian splats, which need the splats plugin`);
    }
    const cloud = await context.parse({ name: `${prim.name}.ply`, bytes: toPly(prim, context) });
    const [material] = cloud.materials;
    const first = asset.images.length;
    const textures = Object.entries(material.textures ?? {})
      .map(([name, use]) => [name, { ...use, image: first + use.image }]);
    asset.images.push(...cloud.images ?? []);
    part.mesh = asset.meshes.push(cloud.meshes[0]) - 1;
    part.material = asset.materials.push({ ...material, textures: Object.fromEntries(textures) }) - 1;
  }
}
