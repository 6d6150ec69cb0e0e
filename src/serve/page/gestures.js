// Turns dragging, scrolling, pinching and keys over the picture into the camera's options.
import { part } from "./dom.js";

/** Where the automatic camera usually is. */
const USUAL = { azimuth: 35, elevation: 20, zoom: 1 };
const DEGREES_PER_PIXEL = 0.4;
const ZOOM_PER_PIXEL = 0.0015;
const ZOOMS = [0.2, 20];
/** Wheels and keys do not say when a gesture is over. */
const END_MS = 250;
/** The height of a video's own controls. */
const CONTROLS_PIXELS = 70;
/** @type {Record<string, [across: number, down: number, factor: number]>} */
const KEYS = {
  ArrowLeft: [-25, 0, 1],
  ArrowRight: [25, 0, 1],
  ArrowUp: [0, -25, 1],
  ArrowDown: [0, 25, 1],
  "+": [0, 0, 1.15],
  "=": [0, 0, 1.15],
  "-": [0, 0, 1 / 1.15],
};

/** @type {(value: number, range: number[]) => number} */
const clamp = (value, [least, most]) => Math.min(most, Math.max(least, value));

/** @param {number[]} towards From what the camera looks at to the camera. */
function anglesOf([x, y, z]) {
  const degrees = (/** @type {number} */ radians) => radians * 180 / Math.PI;
  return { azimuth: degrees(Math.atan2(x, z)), elevation: degrees(Math.atan2(y, Math.hypot(x, z))) };
}

/**
 * @param {import("./settings.js").Settings} settings
 * @param {() => number[] | undefined} shownFrom The direction to the camera of the picture in view.
 */
export function followGestures(settings, shownFrom) {
  const view = part("view");
  /** @type {Map<number, PointerEvent>} */
  const pointers = new Map();
  /** Unrounded, so that slow motion adds up. */
  let camera = USUAL;
  let ending = 0;

  /** A gesture goes on from where the camera is, whoever put it there. A film's first frame is already part of its move. */
  function presentCamera() {
    const towards = settings.isOn("move") ? undefined : shownFrom();
    const shown = { ...USUAL, ...towards && anglesOf(towards) };
    if (settings.isOn("angle")) return { ...shown, zoom: Number(settings.get("zoom")) || 1 };
    /** @param {keyof USUAL} name */
    const given = (name) => Number.isFinite(Number(settings.get(name))) ? Number(settings.get(name)) : shown[name];
    return { azimuth: given("azimuth"), elevation: given("elevation"), zoom: given("zoom") };
  }

  /** @type {(across: number, down: number, factor: number) => void} */
  function move(across, down, factor) {
    if (!settings.isMoving) camera = presentCamera();
    camera = {
      azimuth: (camera.azimuth - DEGREES_PER_PIXEL * across + 540) % 360 - 180,
      elevation: clamp(camera.elevation + DEGREES_PER_PIXEL * down, [-90, 90]),
      zoom: clamp(camera.zoom * factor, ZOOMS),
    };
    const zoom = Number(camera.zoom.toFixed(2));
    const turned = { azimuth: `${Math.round(camera.azimuth)}`, elevation: `${Math.round(camera.elevation)}` };
    settings.change(
      factor === 1 ? { ...turned, angle: undefined } : { zoom: zoom === 1 ? undefined : `${zoom}` },
      true,
    );
  }

  function endSoon() {
    clearTimeout(ending);
    ending = setTimeout(() => pointers.size === 0 && settings.endGesture(), END_MS);
  }

  const spread = () => {
    const [first, second] = pointers.values();
    return Math.hypot(first.clientX - second.clientX, first.clientY - second.clientY);
  };
  const isGallery = () => view.classList.contains("several");

  view.onpointerdown = (event) => {
    const { target, offsetY, button } = event;
    const isOnControls = target instanceof HTMLVideoElement && offsetY > target.clientHeight - CONTROLS_PIXELS;
    if (button !== 0 || isOnControls || isGallery()) return;
    view.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, event);
  };
  view.onpointermove = (event) => {
    const last = pointers.get(event.pointerId);
    if (!last || (event.clientX === last.clientX && event.clientY === last.clientY)) return;
    const before = pointers.size === 2 && spread();
    pointers.set(event.pointerId, event);
    if (before) move(0, 0, spread() / before);
    else move(event.clientX - last.clientX, event.clientY - last.clientY, 1);
  };
  view.onpointerup = view.onpointercancel = ({ pointerId }) => {
    pointers.delete(pointerId);
    if (pointers.size === 0) settings.endGesture();
  };
  view.addEventListener("wheel", (event) => {
    if (isGallery() || event.deltaY === 0) return;
    event.preventDefault();
    move(0, 0, Math.exp(-ZOOM_PER_PIXEL * event.deltaY));
    endSoon();
  }, { passive: false });
  view.onkeydown = (event) => {
    if (!Object.hasOwn(KEYS, event.key) || event.target !== view || event.ctrlKey || event.metaKey || isGallery()) {
      return;
    }
    event.preventDefault();
    move(...KEYS[event.key]);
    endSoon();
  };
}
