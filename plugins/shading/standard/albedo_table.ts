// What each lobe of brdf.glsl reflects of even light, by the view's angle and by roughness.
import type { Gpu, GpuTexture, Pass } from "../../../plugin.ts";

const SIDE = 32;
const RINGS = 24;
const SPOKES = 8;

/** Half a turn is enough, since the lobes are symmetric about the plane of incidence. */
const SPOKE_COSINES = Array.from({ length: SPOKES }, (_, spoke) => Math.cos(Math.PI * (spoke + 0.5) / SPOKES));

/** The scale and the bias of Schlick's Fresnel term, from facets drawn in proportion to GGX's distribution. */
function ggxAlbedo(cosEye: number, alpha: number): [number, number] {
  const sinEye = Math.sqrt(1 - cosEye * cosEye);
  const square = alpha * alpha;
  const smith = (cosine: number): number => Math.sqrt(cosine * cosine * (1 - square) + square);
  let scale = 0;
  let bias = 0;
  for (let ring = 0; ring < RINGS; ring++) {
    // Rings crowd towards the lobe's tail, where the light that is lost lies.
    const step = (ring + 0.5) / RINGS;
    const tail = step * step;
    const share = 2 * step / (RINGS * SPOKES);
    const cosHalf = Math.sqrt(tail / (tail + square * (1 - tail)));
    const sinHalf = Math.sqrt(1 - cosHalf * cosHalf);
    for (const spoke of SPOKE_COSINES) {
      const cosFacet = sinEye * sinHalf * spoke + cosEye * cosHalf;
      const cosLight = 2 * cosFacet * cosHalf - cosEye;
      if (cosLight <= 0) continue;
      const weight = share * 2 * cosLight * cosFacet /
        (cosHalf * (cosLight * smith(cosEye) + cosEye * smith(cosLight)));
      const edge = 1 - cosFacet;
      const grazing = edge * edge * edge * edge * edge;
      scale += weight * (1 - grazing);
      bias += weight * grazing;
    }
  }
  return [scale, bias];
}

function fibreShadow(cosine: number, alpha: number): number {
  const mix = (rough: number, smooth: number): number => rough + (smooth - rough) * (1 - alpha) ** 2;
  const fit = (x: number): number =>
    mix(21.5473, 25.3245) / (1 + mix(3.82987, 3.32435) * x ** mix(0.19823, 0.16801)) + mix(-1.9776, -1.27393) * x +
    mix(-4.32054, -4.85967);
  return Math.exp(cosine < 0.5 ? fit(cosine) : 2 * fit(0.5) - fit(1 - cosine));
}

/** The sheen's lobe is broad, so even steps over the hemisphere serve. */
function sheenAlbedo(cosEye: number, alpha: number): number {
  const sinEye = Math.sqrt(1 - cosEye * cosEye);
  const eyeShadow = fibreShadow(cosEye, alpha);
  let sum = 0;
  for (let ring = 0; ring < RINGS; ring++) {
    const cosLight = (ring + 0.5) / RINGS;
    const sinLight = Math.sqrt(1 - cosLight * cosLight);
    const visibility = Math.min(1, 0.25 / ((1 + eyeShadow + fibreShadow(cosLight, alpha)) * cosEye * cosLight));
    for (const spoke of SPOKE_COSINES) {
      const cosHalfSquared = (cosEye + cosLight) ** 2 / (2 + 2 * (sinEye * sinLight * spoke + cosEye * cosLight));
      sum += Math.max(0, 1 - cosHalfSquared) ** (0.5 / alpha) * visibility * cosLight;
    }
  }
  return Math.min(1, sum * (2 + 1 / alpha) / (RINGS * SPOKES));
}

/** Columns go by the square root of the cosine, which gives grazing angles more of them. */
function albedoTable(withSheen: boolean): Float32Array {
  const table = new Float32Array(4 * SIDE * SIDE);
  for (let row = 0; row < SIDE; row++) {
    for (let column = 0; column < SIDE; column++) {
      const cosEye = Math.max(1e-3, (column / (SIDE - 1)) ** 2);
      const alpha = (row / (SIDE - 1)) ** 2;
      const sheen = withSheen ? sheenAlbedo(cosEye, Math.max(alpha, 0.005)) : 0;
      table.set([...ggxAlbedo(cosEye, alpha), sheen], 4 * (row * SIDE + column));
    }
  }
  return table;
}

/** By whether they include the sheen. They outlast a renderer, as the Worker does. */
const tables = new Map<boolean, Float32Array>();

export function albedoTablePass(gpu: Gpu): Pass {
  let texture: GpuTexture | undefined;
  let uploaded: Float32Array | undefined;
  return {
    name: "albedo table",
    writes: ["uAlbedoTable"],
    once: true,
    run({ view, write }) {
      const withSheen = tables.has(true) || view.drawables.some(({ keywords }) => keywords.has("SHEEN"));
      const table = tables.getOrInsertComputed(withSheen, albedoTable);
      texture ??= gpu.texture({ label: "albedo table", size: [SIDE, SIDE], format: "rgba32f" });
      if (uploaded !== table) texture.upload(uploaded = table);
      write("uAlbedoTable", texture);
    },
  };
}
