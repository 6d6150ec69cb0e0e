import type { Size } from "../base/math.ts";
import type { LiveWindow } from "./live_window.ts";
import type { RendererOptions } from "./start.ts";
import type { Submitter } from "./submit.ts";
import type { Workers } from "./workers.ts";

/** What gives a renderer a window. It is loaded only when one is asked for. */
export interface WindowSystem {
  openDisplay(): Deno.PointerValue;
  /** `close` closes the renderer, and with it the window. */
  openWindow(
    workers: Workers,
    submitter: Submitter,
    options: RendererOptions & { size: Size },
    close: () => void,
  ): LiveWindow;
}
