import { checkArgument } from "../base/errors.ts";
import { addScaled, finiteNumbers, invert, type Size, toVec3, transformPoint, type Vec3, vec3 } from "../base/math.ts";
import { checkChoice, checkKeys } from "../base/names.ts";
import { decompose } from "../base/transform.ts";
import { COEFFICIENTS, Optics } from "../data/optics.ts";
import type { Lens } from "../data/view.ts";
import { openCvViewOf, viewMatrixOf } from "../data/viewpoint.ts";
import { fit, type ViewAngles } from "./framing.ts";
import { Node, type NodeOptions, PLACEMENT_OPTIONS } from "./node.ts";
import { fromOpenCv, type OpenCvCamera, toOpenCv } from "./opencv.ts";
import { findSubject, type Subject } from "./subject.ts";

/** What a camera starts as. */
export interface CameraOptions extends Pick<NodeOptions, "name" | "position" | "rotation" | "target"> {
  /** The vertical field of view in degrees; 30 by default. */
  fov?: number;
  /** Makes it orthographic, spanning this much of the scene from bottom to top. */
  height?: number;
  /** Nothing nearer is drawn. By default nothing is cut off. */
  near?: number;
  /** Nothing further is drawn. By default nothing is cut off. */
  far?: number;
}

/** How to frame a subject. */
export interface FramingOptions extends Partial<ViewAngles> {
  /** The picture's width over its height; 1 by default. The subject also stays whole in a picture of another shape. */
  aspect?: number;
  /** The vertical field of view in degrees; 30 by default. */
  fov?: number;
  /** The part of the picture left clear on each side; 0.05 by default, or 0.1 over a ground shadow. */
  margin?: number;
  /** The part of the picture's height left clear along the bottom, as for a title, where that is more than the margin. */
  footer?: number;
  /** Gives an orthographic camera. */
  orthographic?: boolean;
}

/** One camera and one size of picture. (0, 0) is the centre of the top left pixel. Where the lens cannot see, each gives undefined. */
export interface Projector {
  /** Where a point of the world shows, which may be outside the picture. */
  toPixel(point: Vec3): [number, number] | undefined;
  /** The point of the world at a pixel, from its value in the depth pass. */
  toWorld(x: number, y: number, depth: number): Vec3 | undefined;
}

export const DEFAULT_FOV = 30;

function checkLens(lens: Lens): void {
  const positive = (name: string, value: number | undefined): void =>
    checkArgument(
      value === undefined || (value > 0 && value < Infinity),
      `a camera's ${name} must be above 0, not ${value}`,
    );
  if (lens.type === "perspective") {
    checkArgument(lens.fov > 0 && lens.fov < 180, `fov must lie between 0 and 180, not ${lens.fov}`);
  } else if (lens.type === "orthographic") positive("height", lens.height ?? NaN);
  else if (lens.type !== "equirectangular") {
    checkChoice("a type of lens", lens.type, ["perspective", "orthographic", "pinhole", "fisheye", "equirectangular"]);
    const { length } = finiteNumbers("a lens's dist", lens.dist ?? []);
    const most = COEFFICIENTS[lens.type];
    checkArgument(length <= most, `a ${lens.type} lens has ${most} coefficients of distortion at most, not ${length}`);
    positive("fx", lens.fx ?? NaN);
    positive("fy", lens.fy ?? NaN);
    checkArgument(Number.isFinite(lens.cx + lens.cy + (lens.skew ?? 0)), "a camera's cx, cy and skew must be numbers");
  }
  if (lens.type !== "orthographic") positive("near", lens.near);
  const { near = lens.type === "orthographic" ? -Infinity : 0, far = Infinity } = lens;
  checkArgument(near < far, `a camera's far (${far}) must lie beyond its near (${near})`);
}

/**
 * A point of view. It looks along its -Z, and need not be in the scene.
 *
 * ```ts
 * const camera = new Camera({ position: [3, 2, 4], target: [0, 0, 0], fov: 40 });
 * ```
 */
export class Camera extends Node {
  #lens!: Lens;

  /** Makes a perspective camera, or an orthographic one if `height` is given. */
  constructor(options: CameraOptions = {}) {
    checkKeys("a Camera", options, [...PLACEMENT_OPTIONS, "fov", "height", "near", "far"]);
    const { fov, height, near, far, ...placement } = options;
    super(placement);
    checkArgument(fov === undefined || height === undefined, "a camera takes `fov` or `height`, not both");
    this.lens = height === undefined
      ? { type: "perspective", fov: fov ?? DEFAULT_FOV, near, far }
      : { type: "orthographic", height, near, far };
  }

  /**
   * A camera that just holds what a node now shows, less any ground shadow and far strays. Unless angles are given, it
   * takes a three-quarter view, or else the side from which a flat or one-sided subject shows.
   */
  static framing(subject: Node, options: FramingOptions = {}): Camera {
    checkKeys("framing", options, ["aspect", "fov", "margin", "footer", "orthographic", "azimuth", "elevation"]);
    return frameSubject(findSubject(subject), options);
  }

  /** A camera from OpenCV's K, R and t. K is in pixels, so it goes with one size of picture. */
  static fromOpenCV(parameters: OpenCvCamera): Camera {
    return Object.assign(new Camera(), fromOpenCv(parameters));
  }

  /** A camera with no parent that sees just what this one now does. */
  clone(): Camera {
    const { rotation } = decompose(invert(viewMatrixOf(this.worldMatrix)));
    return Object.assign(new Camera({ position: this.worldPosition, rotation }), { lens: this.#lens });
  }

  /** Moves it along its own axes: +X is to its right, +Y up and +Z backwards. */
  moveBy(offset: Vec3): this {
    this.position = addScaled(this.position, toVec3(vec3.transformQuat([0, 0, 0], offset, this.rotation)), 1);
    return this;
  }

  /** Its K, R and t for a size of picture. An orthographic camera's K gives pixels per unit, with no division by z. */
  toOpenCV(size: Size): OpenCvCamera {
    return toOpenCv(this.worldMatrix, this.#lens, size);
  }

  /** Takes points between the world and a picture of some size, through any lens, as the camera now stands. */
  projector(size: Size): Projector {
    const optics = new Optics(this.#lens, size);
    const view = openCvViewOf(this.worldMatrix);
    const toWorld = invert(view);
    return {
      toPixel: (point) => optics.project(transformPoint(point, view)),
      toWorld(x, y, depth) {
        const point = optics.unproject(x, y, depth);
        return point && transformPoint(point, toWorld);
      },
    };
  }

  /** Its projection. Set it whole: `camera.lens = { ...camera.lens, far: 100 }`. */
  get lens(): Readonly<Lens> {
    return this.#lens;
  }
  set lens(lens: Lens) {
    checkLens(lens);
    this.#lens = Object.freeze(structuredClone(lens));
  }
}

export function frameSubject({ points, box, angles: best, margin: usual }: Subject, options: FramingOptions): Camera {
  const { aspect = 1, fov = DEFAULT_FOV, margin = usual, footer = 0, orthographic = false } = options;
  checkArgument(
    aspect > 0 && margin >= 0 && Math.max(margin, footer) < 0.5,
    "framing needs an aspect above 0 and a margin from 0 to below 0.5",
  );
  const camera = new Camera({ fov });
  const angles = { azimuth: options.azimuth ?? best.azimuth, elevation: options.elevation ?? best.elevation };
  const bottom = Math.max(margin, footer);
  const { position, rotation, height } = fit(
    points,
    box,
    angles,
    aspect,
    margin,
    orthographic ? undefined : fov,
    bottom,
  );
  const lens: Lens = orthographic ? { type: "orthographic", height, aspect } : { type: "perspective", fov, aspect };
  return Object.assign(camera, { position, rotation, lens });
}
