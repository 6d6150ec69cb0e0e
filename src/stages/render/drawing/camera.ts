import type { Box } from "../../../base/box.ts";
import { identity, invert, mat3, type Matrix, multiply, type Size, translationOf } from "../../../base/math.ts";
import type { Region } from "../../../data/output.ts";
import type { Lens, Viewpoint, ViewRequest } from "../../../data/view.ts";
import { createViewpoint } from "../../../data/viewpoint.ts";
import type { ScenePart } from "../objects/scene.ts";

/** Reversed float depth is precise with any near plane. Plain shaders compute it forwards, and need more room. */
const NEAR_OVER_FAR = { surface: 1e-6, plain: 1e-4 };
/** In pixels: room for the width of a line, and for rounding. */
const REGION_MARGIN = 2;
const ORTHOGRAPHIC_SKY_ZOOM = 3;
const AT_CAMERA = [0, 0, 0];
/** Takes reversed clip depth, from w down to 0, to the usual -w up to w. */
const TO_FORWARD_DEPTH = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, -2, 0, 0, 0, 1, 1];

/** Fills in the near and far planes that the user left out, so that they cut nothing off. */
export function viewpointFor({ cameraMatrix, lens, size }: ViewRequest, parts: ScenePart[]): Viewpoint {
  const [x, y, z] = translationOf(cameraMatrix);
  let nearest = Infinity;
  let furthest = 0;
  let ratio = NEAR_OVER_FAR.surface;
  for (const { bounds: { min, max }, material: { shader } } of parts) {
    if (shader.kind === "screen") continue;
    if (shader.kind === "plain") ratio = NEAR_OVER_FAR.plain;
    const gap = Math.hypot(
      Math.max(min[0] - x, x - max[0], 0),
      Math.max(min[1] - y, y - max[1], 0),
      Math.max(min[2] - z, z - max[2], 0),
    );
    const reach = Math.hypot(
      Math.max(x - min[0], max[0] - x),
      Math.max(y - min[1], max[1] - y),
      Math.max(z - min[2], max[2] - z),
    );
    if (gap > 0) nearest = Math.min(nearest, gap);
    furthest = Math.max(furthest, reach);
  }
  furthest ||= 1;
  const near = lens.near ??
    (lens.type === "orthographic" ? 0 : Math.min(ratio * furthest, nearest / 4, (lens.far ?? Infinity) / 2));
  // Twice the reach leaves room for vertices that a shader moves.
  const far = lens.far ?? (lens.type === "orthographic" ? Math.max(near, 0) + 2 * furthest : Infinity);
  return createViewpoint(cameraMatrix, { ...lens, near, far } as Lens & { near: number }, size);
}

/** A viewpoint with the camera moved to the origin, and what shaders are told of it. */
export class RelativeCamera {
  readonly toClip: Matrix;
  readonly back: number[];
  /** The sides, near and far of its view, as x, y, z and w that give a positive distance inside. */
  readonly #planes: number[][];

  constructor(readonly viewpoint: Viewpoint) {
    const { view, projection } = viewpoint;
    const m = this.toClip = multiply(projection, [...view.slice(0, 12), 0, 0, 0, 1]);
    this.back = [view[2], view[6], view[10]];
    const plane = (row: number, sign: number, w: number): number[] =>
      [0, 4, 8, 12].map((at) => w * m[at + 3] + sign * m[at + row]);
    this.#planes = [plane(0, 1, 1), plane(0, -1, 1), plane(1, 1, 1), plane(1, -1, 1), plane(2, -1, 1), plane(2, 1, 0)];
  }

  sees({ min, max }: Box, how: "some" | "all" = "some"): boolean {
    const { position } = this.viewpoint;
    const inner = how === "some" ? max : min;
    const outer = how === "some" ? min : max;
    for (const plane of this.#planes) {
      let reach = plane[3];
      for (let axis = 0; axis < 3; axis++) {
        reach += plane[axis] * ((plane[axis] > 0 ? inner : outer)[axis] - position[axis]);
      }
      if (reach < 0) return false;
    }
    return true;
  }

  /**
   * The pixels that some boxes may cover, counted from the bottom left. Each lies in the world, or else has a matrix.
   * Undefined if one reaches behind the camera.
   */
  regionOf(boxes: Iterable<[Box, ArrayLike<number>?]>, [width, height]: Size): Region | undefined {
    const [x, y, z] = this.viewpoint.position;
    let left = 1;
    let right = -1;
    let bottom = 1;
    let top = -1;
    for (const [{ min, max }, model = identity()] of boxes) {
      const m = multiply(this.toClip, Array.from(model, (value, i) => value - ([x, y, z][i - 12] ?? 0)));
      for (let corner = 0; corner < 8; corner++) {
        const a = (corner & 1 ? max : min)[0];
        const b = (corner & 2 ? max : min)[1];
        const c = (corner & 4 ? max : min)[2];
        const w = m[3] * a + m[7] * b + m[11] * c + m[15];
        if (!(w > 0)) return undefined;
        const across = (m[0] * a + m[4] * b + m[8] * c + m[12]) / w;
        const up = (m[1] * a + m[5] * b + m[9] * c + m[13]) / w;
        left = Math.min(left, across);
        right = Math.max(right, across);
        bottom = Math.min(bottom, up);
        top = Math.max(top, up);
      }
    }
    const pixel = (place: number, side: number, margin: number): number =>
      Math.round(Math.max(0, Math.min(side, side * (0.5 + 0.5 * place) + margin)));
    const corner = { x: pixel(left, width, -REGION_MARGIN), y: pixel(bottom, height, -REGION_MARGIN) };
    const across = pixel(right, width, REGION_MARGIN) - corner.x;
    const up = pixel(top, height, REGION_MARGIN) - corner.y;
    return { ...corner, width: Math.max(0, across), height: Math.max(0, up) };
  }

  /** How far the middle of a box lies along the view axis. */
  depthOf({ min, max }: Box): number {
    const { back, viewpoint: { position } } = this;
    let depth = 0;
    for (let axis = 0; axis < 3; axis++) depth += back[axis] * (position[axis] - (min[axis] + max[axis]) / 2);
    return depth;
  }

  uniforms(size: Size): Record<string, ArrayLike<number> | number> {
    const { position, view, orthographic } = this.viewpoint;
    const projection = this.#forwardProjection();
    return {
      uCameraPosition: position,
      uCameraBack: this.back,
      uEyeFromCamera: AT_CAMERA,
      uOrthographic: Number(orthographic),
      uCameraRelativeToClip: this.toClip,
      uResolution: [...size, 1],
      uScreenToDirection: this.#screenToDirection(),
      uView: view,
      uProjection: projection,
      uViewProjection: multiply(projection, view),
      // These have names of their own, since they are added to plain shaders, which may declare the others.
      uClipToCameraRelative: invert(this.toClip),
      uDataCameraBack: this.back,
      uDepthAxis: [...this.back.map((value) => -value), 0],
      uDataCameraPosition: position,
      uDataResolution: size,
    };
  }

  /** What a plain shader is told of one object. They are multiplied in float64, so they are precise anywhere. */
  objectUniforms(model: Matrix): Record<string, ArrayLike<number>> {
    const modelView = multiply(this.viewpoint.view, model);
    return {
      uModel: model,
      uModelView: modelView,
      uModelViewProjection: multiply(this.#forwardProjection(), modelView),
      uDataToLocal: multiply(invert(model), [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, ...this.viewpoint.position, 1]),
      uNormalMatrix: mat3.normalFromMat4(Array(9).fill(0), model) ?? mat3.identity([]),
    };
  }

  /** The projection as OpenGL usually has it, from -1 at the near plane to 1 at the far one. */
  #forwardProjection(): Matrix {
    return multiply(TO_FORWARD_DEPTH, this.viewpoint.projection);
  }

  #screenToDirection(): ArrayLike<number> {
    const { view, projection: p, orthographic } = this.viewpoint;
    // Parallel rays would see one point of the sky, so an orthographic camera borrows a modest perspective.
    const zoom = orthographic ? ORTHOGRAPHIC_SKY_ZOOM / p[5] : 1;
    const toScreen = [zoom * p[0], 0, 0, zoom * p[4], zoom * p[5], 0, p[8], p[9], -1];
    return mat3.invert(toScreen, mat3.multiply(toScreen, toScreen, mat3.fromMat4([], view)))!;
  }
}
