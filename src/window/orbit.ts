import { RADIANS_PER_DEGREE, toVec3, type Vec3, vec3 } from "../base/math.ts";
import { intrinsicsOf } from "../data/viewpoint.ts";
import type { Camera } from "../scene/camera.ts";
import { directionOf } from "../scene/framing.ts";
import type { LiveWindow } from "../renderer/live_window.ts";

/** For a drag as long as the window is high. */
const DEGREES_PER_HEIGHT = 240;
const ZOOM_PER_NOTCH = 0.9;
/** Short of the pole, where up would be undefined. */
const STEEPEST = 89.9;

/**
 * Steers a camera that has no parent around a target: the left button orbits, the others or Shift pan, and the wheel
 * zooms. `dispose()` lets go.
 */
export class Orbit implements Disposable {
  /** What the camera circles and looks at. */
  target: Vec3;
  readonly #camera: Camera;
  readonly #removers: (() => void)[];

  /** The camera stays where it is until the user moves it. */
  constructor(window: LiveWindow, camera: Camera, target: Vec3 = [0, 0, 0]) {
    this.target = target;
    this.#camera = camera;
    this.#removers = [
      window.on("scroll", (notches) => this.#move(0, 0, ZOOM_PER_NOTCH ** notches)),
      window.on("drag", ({ button, shift, dx, dy }) => {
        const degrees = DEGREES_PER_HEIGHT / window.size[1];
        if (button === "left" && !shift) this.#move(-dx * degrees, dy * degrees, 1);
        else this.#pan(dx, dy, intrinsicsOf(camera.lens, window.size).fy);
      }),
    ];
  }

  /** Stops steering. */
  dispose(): void {
    for (const remove of this.#removers) remove();
  }

  /** Calls `dispose()`. */
  [Symbol.dispose](): void {
    this.dispose();
  }

  #move(turn: number, rise: number, zoom: number): void {
    const camera = this.#camera;
    const [x, y, z] = vec3.subtract([0, 0, 0], camera.position, this.target) as number[];
    const azimuth = Math.atan2(x, z) / RADIANS_PER_DEGREE + turn;
    const elevation = Math.max(
      -STEEPEST,
      Math.min(STEEPEST, Math.atan2(y, Math.hypot(x, z)) / RADIANS_PER_DEGREE + rise),
    );
    const position = vec3.scaleAndAdd(
      [0, 0, 0],
      this.target,
      directionOf({ azimuth, elevation }),
      zoom * Math.hypot(x, y, z),
    );
    if (vec3.distance(position, this.target) === 0) return;
    camera.position = toVec3(position);
    camera.lookAt(this.target);
    if (camera.lens.type === "orthographic") camera.lens = { ...camera.lens, height: zoom * camera.lens.height };
  }

  /** What lies at the target's depth follows the pointer. */
  #pan(dx: number, dy: number, focal: number): void {
    const camera = this.#camera;
    const unitsPerPixel = (camera.lens.type === "orthographic" ? 1 : vec3.distance(camera.position, this.target)) /
      focal;
    const shift = vec3.transformQuat([0, 0, 0], [-dx * unitsPerPixel, dy * unitsPerPixel, 0], camera.rotation);
    camera.position = toVec3(vec3.add([0, 0, 0], camera.position, shift));
    this.target = toVec3(vec3.add([0, 0, 0], this.target, shift));
  }
}
