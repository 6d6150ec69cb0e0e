// Makes what occlusion.glsl reads, and keeps it while only the camera moves.
import {
  Box,
  createViewpoint,
  type Gpu,
  type GpuBuffer,
  type GpuTexture,
  identity,
  type Matrix,
  multiply,
  type PassContext,
  type Vec3,
} from "../../../plugin.ts";
import { fieldOf, LIFT } from "./field.ts";
import { type Grid, gridOver, regionOf } from "./grid.ts";
import { lightPatches } from "./light.ts";
import { joinSurfels } from "./patches.ts";
import { isSurveyed, SUN_CASTERS } from "./selections.ts";
import { readSky, type Sky } from "./sky.ts";
import { SURFEL_BYTES, survey } from "./survey.ts";
import { Voxels } from "./voxels.ts";

/** A scene with more, such as a tree, gets larger cells, which bounds time and memory. */
const MOST_SURFELS = 900_000;
/** From clip space to a map's coordinates. */
const TO_MAP = [0.5, 0, 0, 0, 0, 0.5, 0, 0, 0, 0, 1, 0, 0.5, 0.5, 0, 1];

interface SunMap {
  depths: GpuTexture;
  /** From the world. */
  matrix: Matrix;
  /** The side of a texel in the world. */
  texel: number;
}

export class Baker {
  readonly #gpu: Gpu;
  readonly #buffer: GpuBuffer;
  #sky: { key: string; value: Sky } | undefined;
  #baked: { key: string; grid: Grid; field: GpuTexture; sun: SunMap } | undefined;

  constructor(gpu: Gpu) {
    this.#gpu = gpu;
    this.#buffer = gpu.buffer();
  }

  run(context: PassContext): void {
    const { view, view: { viewpoint: { position } }, write } = context;
    const { lighting, rotation, intensity } = view.environment!;
    const skyKey = `${lighting} ${rotation} ${intensity}`;
    if (this.#sky?.key !== skyKey) this.#sky = { key: skyKey, value: readSky(context, this.#buffer) };
    const sky = this.#sky.value;

    const time = view.drawables.some(({ displaced }) => displaced) && `${view.time} ${view.frame}`;
    const key = `${skyKey} ${view.revision} ${view.size} ${time}`;
    if (this.#baked?.key !== key) {
      this.#baked?.field.dispose();
      this.#baked?.sun.depths.dispose();
      this.#baked = undefined;
      const region = regionOf(view.drawables.filter(isSurveyed));
      this.#baked = { key, ...this.#bakeField(context, region, sky), sun: this.#drawSun(context, region, sky) };
    }

    const { grid: { corner, cell, size }, field, sun } = this.#baked;
    const scale = size.map((cells) => 1 / (cells * cell));
    write("uOcclusion", field);
    write("uOcclusionPlace", [...scale, LIFT * cell, ...corner.map((value, axis) => position[axis] - value), 0]);
    write("uSkyLight", sky.mean);
    write("uSkyShape", sky.shape);
    write("uSun", [...sky.sun?.direction ?? [0, 1, 0], sun.texel]);
    write("uSunLight", sky.sun?.light ?? [0, 0, 0]);
    write("uSunDepths", sun.depths);
    write("uToSunDepths", multiply(sun.matrix, [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, ...position, 1]));
  }

  #bakeField(context: PassContext, region: Box, sky: Sky): { grid: Grid; field: GpuTexture } {
    let grid: Grid;
    let count: number;
    let coarseness = 1;
    do {
      grid = gridOver(region, context.view.size, coarseness);
      count = survey(context, grid, this.#buffer, MOST_SURFELS);
      coarseness *= 1.2 * Math.sqrt(count / MOST_SURFELS);
    } while (count > MOST_SURFELS && Math.max(...grid.size) > 16);
    const bytes = new Uint8Array(SURFEL_BYTES * (1 + Math.min(count, MOST_SURFELS)));
    this.#buffer.read(bytes);
    const surfels = bytes.subarray(SURFEL_BYTES);
    const { size } = grid;
    const patches = joinSurfels(size, surfels);
    const texels = fieldOf(size, patches, lightPatches(size, patches, new Voxels(size, surfels), sky));
    const shape = { size: [size[0], size[1]], layers: 3 * size[2], volume: true } as const;
    const field = this.#gpu.texture({ label: "occlusion", format: "rgba32f", ...shape });
    field.upload(texels);
    return { grid, field };
  }

  #drawSun({ view, drawScene }: PassContext, region: Box, { sun }: Sky): SunMap {
    const side = sun ? Math.min(4096, Math.max(1024, 2 * Math.max(...view.size))) : 1;
    const depths = this.#gpu.texture({ label: "sun", size: [side, side], format: "depth" });
    if (!sun) return { depths, matrix: identity(), texel: 0 };
    const up = Math.abs(sun.direction[1]) < 0.9 ? [0, 1, 0] : [0, 0, 1];
    const camera = [0, 0, 0, 0, ...up, 0, ...sun.direction, 0, ...region.center, 1];
    const lens = { type: "orthographic", height: 1, near: 0, far: 1 } as const;
    const turned = createViewpoint(camera, lens, [1, 1]).view;
    const [x, y]: Vec3 = new Box().addBox(region, turned).size;
    const height = 1.02 * Math.max(x, y) || 1;
    const { min, max } = view.drawables.reduce((box, { bounds }) => box.addBox(bounds, turned), new Box());
    const viewpoint = createViewpoint(camera, { ...lens, height, near: -max[2] - height, far: height - min[2] }, [
      1,
      1,
    ]);
    drawScene({ ...SUN_CASTERS, depth: depths, viewpoint });
    return { depths, matrix: [TO_MAP, viewpoint.projection, viewpoint.view].reduce(multiply), texel: height / side };
  }
}
