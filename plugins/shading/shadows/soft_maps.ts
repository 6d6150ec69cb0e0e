// Draws the shadow maps of lights with a size, one for each of many points on each, and keeps them while nothing moves.
import {
  boundsOf,
  createViewpoint,
  type Drawable,
  type Gpu,
  type GpuBuffer,
  type GpuTexture,
  type LightState,
  type Matrix,
  multiply,
  type PassContext,
  RADIANS_PER_DEGREE,
  toVec3,
  transformPoint,
  vec3,
  type Viewpoint,
} from "../../../plugin.ts";
import { castsFor, CUBE_FACES, directionalViewpoint, facing, isSoft, toMapOf } from "./viewpoints.ts";

/** For a light that one map serves, and for each face of one that stands among what it lights. */
const POINTS = 64;
const POINTS_ON_A_FACE = 24;
const MOST_TEXELS = 2 ** 26;
const MOST_LAYERS = 2048;
/** The tangents of half the widest view that one map serves, and of half a cube's face with room for its shear. */
const WIDEST = 1.5;
const CUBE_FACE = 1.4;
const NEAR_OVER_FAR = 1e-5;
/** The half side of a square that blurs as a disc of radius 1 does. */
const SQUARE_FOR_DISC = Math.sqrt(3) / 2;

/** A view from a light's middle. From its edge, clip space is shifted by `outline` times `growth` of w and z. */
interface Face {
  viewpoint: Viewpoint;
  outline: number[];
  growth: [number, number];
  points: number;
}

/** Its two half sides, as a view has them. */
function outlineIn({ view }: Pick<Viewpoint, "view">, { halfSides, radius }: LightState): number[] {
  if (!halfSides) return [1, 0, 0, 1].map((value) => value * radius * SQUARE_FOR_DISC);
  return halfSides.flatMap((side) => [0, 1].map((axis) => vec3.dot(side, [0, 4, 8].map((at) => view[at + axis]))));
}

function perspectiveFace(light: LightState, camera: Matrix, slope: number, near: number, focus: number): Face {
  const fov = 2 * Math.atan(slope) / RADIANS_PER_DEGREE;
  const viewpoint = createViewpoint(camera, { type: "perspective", fov, near }, [1, 1]);
  const outline = outlineIn(viewpoint, light).map((value) => value / slope);
  return { viewpoint, outline, growth: [1 / focus, -1 / near], points: POINTS };
}

function facesOf(light: LightState, drawables: readonly Drawable[]): Face[] {
  const casters = boundsOf(drawables.filter(castsFor(light, drawables)));
  if (casters.isEmpty) return [];
  if (light.type === "directional") {
    const viewpoint = directionalViewpoint(light, drawables, 1.05, light.radius * vec3.length(casters.size));
    const { projection, view } = viewpoint;
    const middle = transformPoint(casters.center, multiply(projection, view))[2];
    const outline = outlineIn(viewpoint, light).map((value) => value * projection[0]);
    return [{ viewpoint, outline, growth: [-middle / projection[10], 1 / projection[10]], points: POINTS }];
  }
  const { position } = light;
  const focus = vec3.distance(position, casters.center);
  const near = NEAR_OVER_FAR * (focus + vec3.length(casters.size));
  const camera = facing(position, toVec3(vec3.normalize([], vec3.subtract([], casters.center, position))));
  const aimed = perspectiveFace(light, camera, 1, near, focus);
  const breadth = aimed.outline.reduce((sum, value) => sum + Math.abs(value), 0);
  const slopes = casters.corners.map((corner) => transformPoint(corner, aimed.viewpoint.view)).map(([x, y, z]) =>
    z < 0 ? Math.max(Math.abs(x), Math.abs(y)) / -z + breadth * Math.abs(1 / focus + 1 / z) : Infinity
  );
  const slope = 1.05 * Math.max(...slopes);
  if (slope < WIDEST) return [perspectiveFace(light, camera, slope, near, focus)];
  return CUBE_FACES.map((way) => ({
    ...perspectiveFace(light, facing(position, way), CUBE_FACE, near, Infinity),
    points: POINTS_ON_A_FACE,
  }));
}

/** The view from one point of a Fibonacci lattice over the light. */
function viewFrom({ viewpoint, outline, growth: [ofW, ofZ], points }: Face, point: number): Viewpoint {
  const u = 2 * (point + 0.5) / points - 1;
  const v = 2 * ((0.5 + 0.618034 * point) % 1) - 1;
  const x = outline[0] * u + outline[2] * v;
  const y = outline[1] * u + outline[3] * v;
  const shear = [1, 0, 0, 0, 0, 1, 0, 0, x * ofZ, y * ofZ, 1, 0, x * ofW, y * ofW, 0, 1];
  return { ...viewpoint, projection: multiply(shear, viewpoint.projection) };
}

export class SoftMaps implements Disposable {
  readonly #buffers: GpuBuffer[];
  /** `faces` are by light. */
  #drawn: { key: string; depth: GpuTexture; faces: Face[][] } | undefined;

  constructor(readonly gpu: Gpu) {
    this.#buffers = [gpu.buffer(), gpu.buffer()];
  }

  [Symbol.dispose](): void {
    for (const held of [...this.#buffers, this.#drawn?.depth]) held?.dispose();
  }

  run(context: PassContext): void {
    const { view, write } = context;
    const time = view.drawables.some(({ displaced }) => displaced) && [view.time, view.frame];
    const key = JSON.stringify([view.revision, time, view.lights.map((light) => ({ ...light, radiance: 0 }))]);
    if (this.#drawn?.key !== key) {
      this.#drawn?.depth.dispose();
      this.#drawn = undefined;
      this.#drawn = { key, ...this.#draw(context) };
    }
    const { depth, faces } = this.#drawn;
    const all = faces.flat();
    let layer = 0;
    const records = all.flatMap(({ viewpoint, outline, growth, points }) => [
      ...toMapOf(viewpoint, view.viewpoint.position),
      ...outline.map((value) => value / 2),
      ...[...growth, (layer += points) - points, points],
      ...[2 / viewpoint.projection[5], 0, 0, 0],
    ]);
    const [lights, table] = this.#buffers;
    lights.write(Float32Array.from(faces.flatMap((own) => [all.indexOf(own[0]), own.length])));
    table.write(Float32Array.from([...records, ...Array(28).fill(0)]));
    write("SoftShadowLights", lights);
    write("SoftShadowFaces", table);
    write("uSoftShadowMaps", depth);
  }

  #draw({ view: { lights, drawables }, drawScene }: PassContext): { depth: GpuTexture; faces: Face[][] } {
    const faces = lights.map((light) => isSoft(light) ? facesOf(light, drawables) : []);
    const countOf = (): number => faces.flat().reduce((sum, { points }) => sum + points, 0);
    const share = Math.min(1, MOST_LAYERS / countOf());
    for (const face of faces.flat()) face.points = Math.max(1, Math.floor(face.points * share));
    const layers = Math.max(1, countOf());
    const wanted = Math.max(...lights.filter(isSoft).map(({ shadow }) => shadow!.resolution));
    const side = Math.min(wanted, Math.floor(Math.sqrt(MOST_TEXELS / layers)));
    const depth = this.gpu.texture({ label: "soft shadows", format: "depth", size: [side, side], layers });
    let layer = 0;
    for (const [index, own] of faces.entries()) {
      const filter = own.length > 0 ? castsFor(lights[index], drawables) : undefined;
      for (const face of own) {
        for (let point = 0; point < face.points; point++) {
          drawScene({ output: "shadow", depth, layer: layer++, viewpoint: viewFrom(face, point), filter });
        }
      }
    }
    return { depth, faces };
  }
}
