// Finds an overlay that was placed in pixels.
import { quote } from "../../../../plugin.ts";
import type { Overlay } from "../film/fetch.ts";
import { hasKeys, type Keyed } from "../keys/keys.ts";

/** The least and the most of each field that can leave an overlay in the frame. */
const RANGES = { position: [-0.5, 1.5], from: [-4, 5], to: [-4, 5], offset: [-4, 4] };

type Field = keyof typeof RANGES;

/** Gives what is wrong with a place that is far outside the frame at all times, as one in pixels is. */
export function farPlaceOf(overlay: Overlay): string | undefined {
  const places = overlay as Partial<Record<Field, Keyed<readonly number[]>>>;
  for (const [field, [least, most]] of Object.entries(RANGES)) {
    const given = places[field as Field];
    if (given === undefined) continue;
    const points = (hasKeys(given) ? given.keys.map(([, point]) => point) : [given]) as (readonly number[])[];
    const isFar = [0, 1].some((axis) =>
      points.every((point) => point[axis] < least) || points.every((point) => point[axis] > most)
    );
    if (isFar) return `its ${quote(field)} lies far outside the frame. It takes fractions of the frame, not pixels.`;
  }
}
