// glTF gives lights in lux and candela, but no exposure. Most files count on 1, where π lux shows white as white.
// Blender and others write real amounts, for a viewer that adapts to them. The light on the model tells which it is.
import { type AssetData, type AssetLight, type LoadContext, type Track, vec3 } from "../../../plugin.ts";
import { worldMatrices } from "./nodes.ts";

/** Blender multiplies its own units by this, since version 3.4. */
const LUMENS_PER_WATT = 683;
/** In lux: over six times what shows white as white. */
const GLARE = 20;
/** In lux or candela. Lights up to this are left alone, however near they are. */
const SMALL_INTENSITY = 30;
/** In lux. Below it, dividing as for Blender would all but put the lights out. */
const DIMMEST_REAL = 170;
const SAMPLES = 256;
/** Steps through a list evenly, without falling in with its pattern. */
const GOLDEN_STEP = (Math.sqrt(5) - 1) / 2;

interface Lamp {
  light: AssetLight;
  position: number[];
  /** The greatest intensity of its brightest channel, animations included. */
  peak: number;
}

const isIntensity = ({ target }: Track): boolean => target.kind === "light" && target.property === "intensity";

/** Places on the model, as many on each mesh. */
function samplePlaces({ nodes, meshes }: AssetData, matrices: Map<number, number[]>): number[][] {
  const drawn = [...matrices].flatMap(([index, matrix]) =>
    (nodes[index].parts ?? []).map(({ mesh }) => ({ matrix, instances: nodes[index].instances, mesh: meshes[mesh] }))
  ).filter(({ mesh }) => mesh.positions.length > 0);
  if (drawn.length === 0) return [[0, 0, 0]];
  return Array.from({ length: SAMPLES }, (_, i) => {
    const { matrix, instances, mesh } = drawn[Math.floor(i / SAMPLES * drawn.length)];
    const pick = (
      values: Float32Array | Float64Array,
      size: number,
    ): number[] => [
      ...values.subarray(size * Math.floor(i * GOLDEN_STEP % 1 * values.length / size)).subarray(0, size),
    ];
    const place = pick(mesh.positions, 3);
    if (instances?.length) vec3.transformMat4(place, place, pick(instances, 16));
    return vec3.transformMat4(place, place, matrix) as number[];
  });
}

/** In lux on a surface that faces each lamp, at the place that is brighter than a share of them all. */
function illuminance(lamps: Lamp[], places: number[][], share: number): number {
  const at = (place: number[]): number =>
    lamps.reduce(
      (sum, { light, position, peak }) =>
        sum + peak / (light.type === "directional" ? 1 : vec3.squaredDistance(place, position) || 1),
      0,
    );
  return Float64Array.from(places, at).sort()[Math.floor(share * places.length)];
}

/** By node, for those that have a light. */
function peaksOf(nodes: AssetData["nodes"], tracks: Track[]): Map<number, number> {
  const peaks = new Map<number, number>();
  nodes.forEach(({ light }, index) => light && peaks.set(index, light.intensity ?? 1));
  for (const { target, values, interpolation } of tracks) {
    const isKey = (i: number): boolean => interpolation !== "cubic" || i % 3 === 1;
    peaks.set(
      target.index,
      values.reduce((most, value, i) => isKey(i) ? Math.max(most, value) : most, peaks.get(target.index)!),
    );
  }
  return peaks;
}

/** Dims lights that would show the model all white: as far as their exporter raised them, where that is known. */
export function dimLights(asset: AssetData, generator: unknown, context: LoadContext): void {
  const { nodes, clips = [] } = asset;
  const tracks = clips.flatMap(({ tracks }) => tracks.filter(isIntensity));
  const peaks = peaksOf(nodes, tracks);
  if (peaks.values().every((peak) => peak <= SMALL_INTENSITY)) return;
  const matrices = worldMatrices(asset);
  const lamps = [...peaks].filter(([index]) => matrices.has(index)).map(([index, peak]): Lamp => {
    const light = nodes[index].light!;
    return {
      light,
      position: matrices.get(index)!.slice(12, 15),
      peak: peak * Math.max(...light.color?.slice(0, 3) ?? [1]),
    };
  });
  const places = samplePlaces(asset, matrices);

  const [, major, minor] = String(generator).match(/Blender I\/O v(\d+)\.(\d+)/)?.map(Number) ?? [];
  const writesLumens = major > 3 || (major === 3 && minor >= 4);
  // From an exporter that is known to do this, a few white parts are proof enough. Otherwise most must be.
  const measured = illuminance(lamps, places, writesLumens ? 0.9 : 0.5);
  if (!(measured > GLARE)) return;
  // Blender used to write a lamp's watts as its candela, though they spread over a whole sphere.
  const unitOf = ({ type }: AssetLight): number =>
    major && !writesLumens
      ? (type === "directional" ? 1 : 4 * Math.PI)
      : (writesLumens || measured >= DIMMEST_REAL ? LUMENS_PER_WATT : 1);
  const left = illuminance(lamps.map((lamp) => ({ ...lamp, peak: lamp.peak / unitOf(lamp.light) })), places, 0.5);
  const divisorOf = (light: AssetLight): number => unitOf(light) * (left > GLARE ? left / Math.PI : 1);

  for (const track of tracks) {
    const divisor = divisorOf(nodes[track.target.index].light!);
    track.values = track.values.map((value) => value / divisor);
  }
  let most = 1;
  for (const index of peaks.keys()) {
    const light = nodes[index].light!;
    light.intensity = (light.intensity ?? 1) / divisorOf(light);
    most = Math.max(most, divisorOf(light));
  }
  context.warn(
    `its lights put ${Math.round(measured)} lux on it, which would show as white, so they are divided by ${
      Number(most.toPrecision(3))
    }`,
  );
}
