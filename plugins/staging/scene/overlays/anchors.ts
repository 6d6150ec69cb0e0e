export const ANCHORS = [
  ...["top-left", "top", "top-right"] as const,
  ...["left", "center", "right"] as const,
  ...["bottom-left", "bottom", "bottom-right"] as const,
] as const;

/** In fractions of a box's width and height, from its top left. */
export function pointOf(anchor: (typeof ANCHORS)[number]): [number, number] {
  const index = ANCHORS.indexOf(anchor);
  return [index % 3 / 2, Math.floor(index / 3) / 2];
}
