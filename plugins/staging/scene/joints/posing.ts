// Lets what places a robot see it as a job bends it in some other frame.
import type { Node } from "../../../../plugin.ts";

/** Poses the joints for a moment, until the result is disposed. */
export type Poser = (moment: number) => Disposable;

/** By a shot's model, for those whose job changes its joints from frame to frame. */
export const posers: WeakMap<Node, Poser> = new WeakMap();
