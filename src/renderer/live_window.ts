import type { BacklotError } from "../base/errors.ts";
import type { Size } from "../base/math.ts";
import type { Camera } from "../scene/camera.ts";
import type { Scene } from "../scene/scene.ts";

/** A frame that has been published and presented. */
export interface ShownFrame {
  /** How many were shown before it. */
  frame: number;
  /** In pixels. */
  size: Size;
  /** Meshes that it left out because they were still loading. */
  pending: number;
  /** Milliseconds of the caller's thread that Backlot took for it: describing the scene, polling and handing over. */
  callerMs: number;
  /** Milliseconds of the caller's thread that the driver took to draw the quad and swap. */
  driverMs: number;
}

/** A move of the pointer with a button down. Distances are in the picture's pixels, rightwards and downwards. */
export interface Drag {
  /** Which button is down. */
  button: "left" | "right" | "middle";
  /** Whether Shift was down when the button was pressed. */
  shift: boolean;
  /** Since the last event. */
  dx: number;
  /** Since the last event. */
  dy: number;
}

/** What each kind of listener receives. */
export interface WindowEvents {
  /** Comes `fps` times a second, with the seconds since the last: the place to move things. */
  tick: number;
  /** A new picture is on the screen. */
  frame: ShownFrame;
  /** The character that was typed, or `"Escape"`, `"Enter"`, `"ArrowLeft"` and the like. */
  key: string;
  /** The pointer moved with a button down. */
  drag: Drag;
  /** The left button went down and up in one place, given in the picture's pixels from the top left. */
  click: { x: number; y: number };
  /** Notches of the wheel; positive is away from the user. */
  scroll: number;
  /** The new size in pixels. */
  resize: Size;
  /** A frame failed, and the last good one stays. With no listener it is a warning. */
  error: BacklotError;
}

/** A renderer's window. It keeps the process alive until it or the renderer is closed, which closes both. */
export interface LiveWindow {
  /** In the screen's real pixels, which is the size that frames are drawn at. */
  size: Size;
  /** In its title bar. */
  title: string;
  /** What shaders get as `uTime`, and what picks a video texture's frame. It moves only when it is set. */
  time: number;
  /** Settles once everything has stopped. It rejects with the cause if the context was lost or a Worker died. */
  readonly closed: Promise<void>;
  /** Shows a scene from now on. It is drawn again whenever it, the camera, the time or the size has changed. */
  show(scene: Scene, camera: Camera, options?: { antialias?: boolean }): void;
  /** Adds a listener, and gives the function that removes it. */
  on<Type extends keyof WindowEvents>(type: Type, listener: (event: WindowEvents[Type]) => void): () => void;
}
