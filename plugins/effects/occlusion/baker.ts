// Makes what occlusion.glsl reads, and keeps it while only the camera moves, or the environment turns with it.
import { type Box, type Gpu, type GpuBuffer, type GpuTexture, multiply, type PassContext } from "../../../plugin.ts";
import { type Grid, gridOver, regionOf } from "./grid.ts";
import type { Fields, Oven } from "./oven.ts";
import { isSurveyed, isTurning } from "./selections.ts";
import { levelOf, readSky, type Sky, sunInWorld, toWorld } from "./sky.ts";
import { drawSunMap, type SunMap } from "./sun_map.ts";
import { survey } from "./survey.ts";

/** A scene with more, such as a tree, gets larger cells, which bounds time and memory. */
const MOST_SURFELS = 900_000;
/** A turning environment is baked at this many rotations, and a frame blends the two on either side of its own. */
const STOPS = 8;

interface Bake {
  key: string;
  region: Box;
  grid: Grid;
  /** By their stops. A still has only stop 0. */
  fields: Map<number, GpuTexture>;
  /** Kept only for a turn, whose other stops need it. */
  source?: Fields;
}

const KEPT_SKIES = 8;

export class Baker implements Disposable {
  readonly #gpu: Gpu;
  readonly #buffer: GpuBuffer;
  readonly #skies: Map<string, Sky>;
  readonly #oven: Oven;
  #bake: Bake | undefined;
  #sunMap: { key: string; value: SunMap } | undefined;

  /** All bakers share the `skies` that have been read. */
  constructor(gpu: Gpu, skies: Map<string, Sky>, oven: Oven) {
    this.#oven = oven;
    this.#gpu = gpu;
    this.#skies = skies;
    this.#buffer = gpu.buffer();
  }

  [Symbol.dispose](): void {
    this.#oven[Symbol.dispose]();
    for (const held of [this.#buffer, this.#sunMap?.value.depths, ...this.#bake?.fields.values() ?? []]) {
      held?.dispose();
    }
  }

  run(context: PassContext): void {
    const { view, view: { viewpoint: { position } }, write } = context;
    const { lighting, rotation, intensity } = view.environment!;
    const skyKey = `${lighting} ${intensity}`;
    if (this.#skies.size > KEPT_SKIES) this.#skies.clear();
    const sky = this.#skies.getOrInsertComputed(skyKey, () => readSky(context, this.#buffer));
    const sun = sunInWorld(sky, rotation);

    const time = view.drawables.some(({ displaced }) => displaced) && `${view.time} ${view.frame}`;
    const sceneKey = `${skyKey} ${view.revision} ${view.size} ${time}`;
    const turning = isTurning(view);
    const bake = this.#bakeFor(context, sceneKey, sky, turning ? "turning" : rotation);
    const place = turning ? STOPS * (rotation / 360 - Math.floor(rotation / 360)) : 0;
    const stops = [Math.floor(place) % STOPS, Math.ceil(place) % STOPS];
    const [field, nextField] = this.#fieldsAt(context, bake, stops);
    if (!turning) bake.source = undefined;

    const sunKey = `${sceneKey} ${sun?.direction}`;
    if (this.#sunMap?.key !== sunKey) {
      this.#sunMap?.value.depths.dispose();
      this.#sunMap = undefined;
      this.#sunMap = { key: sunKey, value: drawSunMap(this.#gpu, context, bake.region, sun) };
    }
    const sunMap = this.#sunMap.value;

    const { corner, cell, size } = bake.grid;
    const scale = size.map((cells) => 1 / (cells * cell));
    const fromCorner = corner.map((value, axis) => position[axis] - value);
    write("uOcclusion", field);
    write("uNextOcclusion", nextField);
    write("uOcclusionBlend", place % 1);
    write("uOcclusionPlace", [...scale, cell, ...fromCorner, levelOf(sky)]);
    write("uSkyLight", sky.mean);
    write("uSkyShape", toWorld(sky.shape, rotation));
    write("uSun", [...sun?.direction ?? [0, 1, 0], sunMap.texel]);
    write("uSunLight", sun?.light ?? [0, 0, 0]);
    write("uSunDepths", sunMap.depths);
    write("uToSunDepths", multiply(sunMap.matrix, [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, ...position, 1]));
  }

  #bakeFor(context: PassContext, sceneKey: string, sky: Sky, rotation: number | "turning"): Bake {
    const key = `${sceneKey} ${rotation}`;
    if (this.#bake?.key === key) return this.#bake;
    for (const field of this.#bake?.fields.values() ?? []) field.dispose();
    this.#bake = undefined;
    const region = regionOf(context.view.drawables.filter(isSurveyed));
    const { grid, count } = this.#survey(context, region);
    const source = this.#oven.bake(context, { size: grid.size, surfels: this.#buffer, count, sky, rotation });
    this.#bake = { key, region, grid, fields: new Map(), source };
    return this.#bake;
  }

  /** Fields are large, so only those in use are kept. */
  #fieldsAt(context: PassContext, { fields, source }: Bake, stops: number[]): GpuTexture[] {
    for (const [stop, field] of fields) {
      if (stops.includes(stop)) continue;
      field.dispose();
      fields.delete(stop);
    }
    return stops.map((stop) => fields.getOrInsertComputed(stop, () => source!(context, 360 * stop / STOPS)));
  }

  #survey(context: PassContext, region: Box): { grid: Grid; count: number } {
    let grid: Grid;
    let count: number;
    let coarseness = 1;
    do {
      grid = gridOver(region, context.view.size, coarseness);
      count = survey(context, grid, this.#buffer, MOST_SURFELS);
      coarseness *= 1.2 * Math.sqrt(count / MOST_SURFELS);
    } while (count > MOST_SURFELS && Math.max(...grid.size) > 16);
    return { grid, count: Math.min(count, MOST_SURFELS) };
  }
}
