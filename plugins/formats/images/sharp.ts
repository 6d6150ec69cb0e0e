import type sharp from "sharp";

let loading: Promise<typeof sharp> | undefined;

/** Imported on first use, since that takes as long as opening the device. */
export function loadSharp(): Promise<typeof sharp> {
  return loading ??= import("sharp").then(({ default: sharp }) => {
    sharp.cache(false); // Its cache would hold on to input memory that is about to be freed.
    return sharp;
  });
}
