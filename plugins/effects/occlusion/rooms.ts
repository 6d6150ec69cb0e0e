// How far a scene is a room, and what follows from that. A product needs no further rays. A room is lit by a few small
// bright things, which a patch's first rays mostly miss.
import {
  LONGEST_ROOM_STEP,
  LONGEST_STEP,
  MOST_FURTHER_SAMPLES,
  PRODUCT_SHARE,
  ROOM_SHARE,
  ROOM_TOLERANCE,
  SAMPLES_INDOORS,
  TOLERANCE,
} from "./tuning.ts";

/** The hollow of a shoe or a jug is not a room. This grows evenly from 0 to 1, so that an animation does not jump. */
export function roomnessOf(indoors: number, active: number): number {
  const share = indoors / (active + 1);
  return Math.min(1, Math.max(0, (share - PRODUCT_SHARE) / (ROOM_SHARE - PRODUCT_SHARE)));
}

/** How many further samples all the patches may take. */
export function budgetOf(indoors: number, active: number): number {
  return Math.min(MOST_FURTHER_SAMPLES, roomnessOf(indoors, active) * SAMPLES_INDOORS * indoors);
}

export function smoothingOf(roomness: number): { tolerance: number; longest: number } {
  return {
    tolerance: TOLERANCE + roomness * (ROOM_TOLERANCE - TOLERANCE),
    longest: LONGEST_STEP + roomness * (LONGEST_ROOM_STEP - LONGEST_STEP),
  };
}
