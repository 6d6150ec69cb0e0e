// A live window: a timer polls input and asks for frames, and the presenter shows each as it is finished.
// Nothing here waits for the renderer.
import { asBacklotError, type BacklotError, checkArgument, printWarning } from "../base/errors.ts";
import type { Size } from "../base/math.ts";
import { checkKeys } from "../base/names.ts";
import type { FrameCounters } from "../channel/protocol.ts";
import { checkSize } from "../material/texture.ts";
import type { WindowSystem } from "../renderer/window_system.ts";
import type { Workers } from "../renderer/workers.ts";
import type { Read, Submitter } from "../renderer/submit.ts";
import type { Camera } from "../scene/camera.ts";
import type { Scene } from "../scene/scene.ts";
import { NativeWindow } from "./native_window.ts";
import { Presenter } from "./presenter.ts";
import type { LiveWindow, WindowEvents } from "../renderer/live_window.ts";

export { openDisplay } from "./native_window.ts";

interface WindowSettings {
  size: Size;
  title?: string;
  fps?: number;
  onWarning(message: string): void;
}

const OPAQUE_COLOR: Read[] = [{ output: "color", channels: "rgba", type: "uint8", opaque: true }];

class Window implements LiveWindow {
  time = 0;
  readonly closed: Promise<void>;
  readonly #workers: Workers;
  readonly #submitter: Submitter;
  readonly #settings: Required<WindowSettings>;
  readonly #close: () => void;
  readonly #native: NativeWindow;
  readonly #presenter: Presenter;
  readonly #listeners = new Map<keyof WindowEvents, Set<(event: never) => void>>();
  readonly #timer: ReturnType<typeof setInterval>;
  #view: { scene: Scene; camera: Camera; antialias?: boolean } | undefined;
  /** What the last frame showed: its request, and how many commands had been written by then. */
  #drawn: { request: string; commands: number } | undefined;
  /** One frame at a time is what makes updates coalesce: the next shows whatever is newest by then. */
  #drawing: Promise<FrameCounters | undefined> | undefined;
  /** The newest wait for a loader, which takes the place of earlier ones. */
  #asking: Promise<void> | undefined;
  #lastError: string | undefined;
  #lastTick = performance.now();
  #frames = 0;
  #callerMs = 0;

  constructor(
    workers: Workers,
    submitter: Submitter,
    { title = "Backlot", fps = 60, ...settings }: WindowSettings,
    close: () => void,
  ) {
    checkArgument(fps > 0, "a window's fps must be above 0");
    this.#workers = workers;
    this.#submitter = submitter;
    this.#settings = { ...settings, title, fps };
    this.#close = close;
    const native = this.#native = new NativeWindow(settings.size, title);
    try {
      this.#presenter = new Presenter(workers.guestTicket, workers.liveChain, native.id);
    } catch (error) {
      native.destroy();
      throw error;
    }
    const { promise, resolve, reject } = Promise.withResolvers<void>();
    (this.closed = promise).catch(() => {}); // The calls that were pending get the cause too.
    workers.guest = {
      interrupt: () => clearInterval(this.#timer),
      release: () => this.#presenter.release(),
      leave() {
        native.destroy();
        if (workers.stoppedBy!.code === "DISPOSED") resolve();
        else reject(workers.stoppedBy);
      },
    };
    this.#timer = setInterval(() => this.#tick(), 1000 / fps);
    this.#consume();
  }

  get size(): Size {
    return this.#native.size;
  }
  set size(size: Size) {
    checkSize("`size`", size);
    if (!this.#workers.stoppedBy) this.#native.resize(size);
  }

  get title(): string {
    return this.#settings.title;
  }
  set title(title: string) {
    if (!this.#workers.stoppedBy) this.#native.setTitle(this.#settings.title = title);
  }

  show(scene: Scene, camera: Camera, { antialias }: { antialias?: boolean } = {}): void {
    this.#view = { scene, camera, antialias };
  }

  on<Type extends keyof WindowEvents>(type: Type, listener: (event: WindowEvents[Type]) => void): () => void {
    const listeners = this.#listeners.getOrInsert(type, new Set()).add(listener);
    return () => {
      listeners.delete(listener);
    };
  }

  /** A listener's failure is the program's, as with any event, and must not break off the window's own work. */
  #emit<Type extends keyof WindowEvents>(type: Type, event: WindowEvents[Type]): void {
    for (const listener of this.#listeners.get(type) ?? []) {
      try {
        listener(event as never);
      } catch (error) {
        reportError(error);
      }
    }
  }

  #timed<Result>(work: () => Result): Result {
    const began = performance.now();
    const result = work();
    this.#callerMs += performance.now() - began;
    return result;
  }

  #tick(): void {
    const events = this.#timed(() => this.#native.poll());
    for (const [type, event] of events) {
      if (type === "close") this.#close();
      else if (type !== "damage") this.#emit(type, event as never);
    }
    if (events.some(([type]) => type === "damage" || type === "resize")) this.#present();
    const now = performance.now();
    this.#emit("tick", (now - this.#lastTick) / 1000);
    this.#lastTick = now;
    if (!this.#view || this.#drawing || this.#workers.stoppedBy) return;
    try {
      this.#timed(() => this.#draw());
    } catch (error) {
      this.#report(asBacklotError(error));
    }
    // What an idle window spends belongs to no frame.
    if (!this.#drawing) this.#callerMs = 0;
  }

  #draw(): void {
    const { render } = this.#workers;
    const { time, size } = this;
    const moment = { time, frame: Math.max(0, Math.round(time * this.#settings.fps)) };
    const { frame } = this.#submitter.describe({ ...this.#view!, size, moment, fps: this.#settings.fps }, OPAQUE_COLOR);
    const request = JSON.stringify(frame);
    if (this.#drawn?.request === request && this.#drawn.commands === render.commands.count) return;
    this.#drawing = render.request<"draw", FrameCounters>("draw", { frame: { ...frame, live: true } })
      .catch((error) => {
        this.#report(error);
        return undefined;
      });
    this.#drawn = { request, commands: render.commands.count };
  }

  async #consume(): Promise<void> {
    try {
      for (let slot; (slot = await this.#presenter.next()) && !this.#workers.stoppedBy;) {
        const counters = await this.#drawing;
        if (this.#workers.stoppedBy) return;
        this.#drawing = undefined;
        if (!this.#timed(() => this.#presenter.take(slot!)) || !counters) continue;
        this.#lastError = undefined;
        this.#submitter.count(counters);
        if (counters.unfinished) this.#drawn = undefined;
        else if (counters.pending > 0) this.#drawAgainOnArrival();
        const driverMs = this.#present();
        const callerMs = this.#callerMs;
        this.#callerMs = 0;
        this.#emit("frame", {
          frame: this.#frames++,
          size: [slot.width, slot.height],
          pending: counters.pending,
          callerMs,
          driverMs,
        });
      }
    } catch (error) {
      this.#workers.stop(asBacklotError(error));
    }
  }

  /** Gives the milliseconds that it took. */
  #present(): number {
    const began = performance.now();
    try {
      if (!this.#workers.stoppedBy) this.#presenter.present(this.size);
    } catch (error) {
      this.#workers.stop(asBacklotError(error));
    }
    return performance.now() - began;
  }

  #drawAgainOnArrival(): void {
    const { render } = this.#workers;
    const before = render.commands.count;
    const asking: Promise<void> = this.#asking = render.request("awaitArrival", {}).then(() => {
      if (this.#asking === asking) this.#drawn = undefined;
    }, () => {});
    // Asking is no change to the scene.
    if (this.#drawn?.commands === before) this.#drawn.commands = render.commands.count;
  }

  /** A scene that stays wrong is reported once. */
  #report(error: BacklotError): void {
    if (this.#workers.stoppedBy || this.#lastError === error.message) return;
    this.#lastError = error.message;
    if (this.#listeners.get("error")?.size) this.#emit("error", error);
    else this.#settings.onWarning(error.message);
  }
}

export const openWindow: WindowSystem["openWindow"] = (workers, submitter, options, close) => {
  const { window, size, onWarning = printWarning } = options;
  const given = typeof window === "object" ? window : {};
  checkKeys("a window", given, ["title", "fps"]);
  return new Window(workers, submitter, { ...given, size, onWarning }, close);
};
