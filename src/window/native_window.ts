// One GLFW window and its input. Everything here runs on the caller's thread.
import { GLFW, type Glfw, GLFW_LIBRARY, openGlfw } from "../../ffi/glfw.ts";
import { BacklotError } from "../base/errors.ts";
import type { Size } from "../base/math.ts";
import { quote } from "../base/names.ts";
import { libraryProblem } from "../gpu/devices.ts";
import type { Drag, WindowEvents } from "../renderer/live_window.ts";

type Input = "key" | "drag" | "click" | "scroll" | "resize";
export type NativeEvent = { [Type in Input]: [Type, WindowEvents[Type]] }[Input] | ["damage"] | ["close"];

const BUTTONS: Drag["button"][] = ["left", "right", "middle"];
/** GLFW's codes for the keys that type no character. */
const KEY_NAMES: Record<number, string> = {
  256: "Escape",
  257: "Enter",
  258: "Tab",
  259: "Backspace",
  262: "ArrowRight",
  263: "ArrowLeft",
  264: "ArrowDown",
  265: "ArrowUp",
  268: "Home",
  269: "End",
};
/** A hand moves this many pixels in a click. */
const CLICK_SLACK = 3;
const OFFLINE = '"backlot render" and renderer.save need none.';

const cString = (text: string): Uint8Array => new TextEncoder().encode(`${text.replace(/\p{Cc}/gu, " ")}\0`);

/** Connects to the X server, once per process. Under Wayland that is XWayland. */
export function openDisplay(): Deno.PointerValue {
  const name = Deno.env.get("DISPLAY");
  if (!name) throw new BacklotError("NO_DEVICE", `there is no display for a window: DISPLAY is not set. ${OFFLINE}`);
  const problem = libraryProblem(GLFW_LIBRARY);
  if (problem) {
    throw new BacklotError(
      "MISSING_DEPENDENCY",
      `a window needs GLFW, but ${problem}. Install it: apt install libglfw3`,
    );
  }
  const glfw = openGlfw();
  const minor = new Int32Array(1);
  glfw.glfwGetVersion(null, minor, null);
  if (minor[0] >= 4) glfw.glfwInitHint(GLFW.PLATFORM, GLFW.PLATFORM_X11);
  if (!glfw.glfwInit()) {
    throw new BacklotError("NO_DEVICE", `there is no display for a window: ${quote(name)} does not answer. ${OFFLINE}`);
  }
  return glfw.glfwGetX11Display();
}

export class NativeWindow {
  /** Of the framebuffer. */
  size: Size;
  readonly #glfw: Glfw = openGlfw();
  readonly #window: Deno.PointerValue;
  readonly #callbacks: { close(): void }[] = [];
  /** Any window's poll runs every window's callbacks, so those only collect. */
  #events: NativeEvent[] = [];
  #pointer = { x: 0, y: 0 };
  #press: { button: Drag["button"]; shift: boolean; travel: number } | undefined;

  constructor([width, height]: Size, title: string) {
    const glfw = this.#glfw;
    glfw.glfwWindowHint(GLFW.CLIENT_API, GLFW.NO_API);
    glfw.glfwWindowHint(GLFW.SCALE_TO_MONITOR, 1);
    this.#window = glfw.glfwCreateWindow(width, height, cString(title), null, null);
    if (!this.#window) throw new BacklotError("NO_DEVICE", "the display refused a window");
    this.size = this.#measure(glfw.glfwGetFramebufferSize);

    this.#listen(glfw.glfwSetWindowCloseCallback, [], () => this.#events.push(["close"]));
    this.#listen(glfw.glfwSetWindowRefreshCallback, [], () => this.#events.push(["damage"]));
    this.#listen(glfw.glfwSetFramebufferSizeCallback, ["i32", "i32"], (width, height) => {
      if (width > 0 && height > 0) this.#events.push(["resize", this.size = [width, height]]);
    });
    this.#listen(glfw.glfwSetCharCallback, ["u32"], (point) => this.#events.push(["key", String.fromCodePoint(point)]));
    this.#listen(glfw.glfwSetKeyCallback, ["i32", "i32", "i32", "i32"], (key, _, action) => {
      if (action !== GLFW.RELEASE && KEY_NAMES[key]) this.#events.push(["key", KEY_NAMES[key]]);
    });
    this.#listen(glfw.glfwSetScrollCallback, ["f64", "f64"], (_, notches) => this.#events.push(["scroll", notches]));
    this.#listen(glfw.glfwSetCursorPosCallback, ["f64", "f64"], (x, y) => this.#move(x, y));
    this.#listen(glfw.glfwSetMouseButtonCallback, ["i32", "i32", "i32"], (button, action, modifiers) => {
      if (action !== GLFW.RELEASE) {
        this.#press = BUTTONS[button] &&
          { button: BUTTONS[button], shift: (modifiers & GLFW.MOD_SHIFT) !== 0, travel: 0 };
      } else this.#lift();
    });
  }

  /** The X11 window. */
  get id(): bigint {
    return this.#glfw.glfwGetX11Window(this.#window);
  }

  /** What has happened since the last call. */
  poll(): NativeEvent[] {
    this.#glfw.glfwPollEvents();
    return this.#events.splice(0);
  }

  setTitle(title: string): void {
    this.#glfw.glfwSetWindowTitle(this.#window, cString(title));
  }

  /** The new size arrives as an event, if the window manager grants it. On X11, windows are measured in pixels. */
  resize([width, height]: Size): void {
    this.#glfw.glfwSetWindowSize(this.#window, width, height);
  }

  destroy(): void {
    this.#glfw.glfwDestroyWindow(this.#window);
    for (const callback of this.#callbacks) callback.close();
  }

  #measure(get: Glfw["glfwGetFramebufferSize"]): Size {
    const width = new Int32Array(1);
    const height = new Int32Array(1);
    get(this.#window, width, height);
    return [width[0], height[0]];
  }

  #listen(
    set: Glfw["glfwSetKeyCallback"],
    parameters: ("i32" | "u32" | "f64")[],
    handle: (...values: number[]) => unknown,
  ): void {
    const callback = new Deno.UnsafeCallback(
      { parameters: ["pointer", ...parameters], result: "void" },
      (_, ...values) => {
        handle(...values);
      },
    );
    this.#callbacks.push(callback);
    set(this.#window, callback.pointer);
  }

  #move(x: number, y: number): void {
    const dx = x - this.#pointer.x;
    const dy = y - this.#pointer.y;
    this.#pointer = { x, y };
    if (!this.#press) return;
    const { button, shift } = this.#press;
    this.#press.travel += Math.hypot(dx, dy);
    this.#events.push(["drag", { button, shift, dx, dy }]);
  }

  #lift(): void {
    if (this.#press?.button === "left" && this.#press.travel <= CLICK_SLACK) {
      this.#events.push(["click", this.#pointer]);
    }
    this.#press = undefined;
  }
}
