// Rectangles, ellipses and lines.
import type { Rgba } from "../../../../plugin.ts";
import type { Overlay } from "../film/fetch.ts";
import { valueAt } from "../keys/keys.ts";
import { lineBetween, type Point } from "./layers.ts";
import { MARGIN, paintAt, placeAt, scaleAt, sidesAt } from "./placing.ts";
import type { LayerSource } from "./sources.ts";

const USUAL_STROKE = 0.004;

export function shapeSource(
  overlay: Extract<Overlay, { type: "rectangle" | "ellipse" | "line" }>,
  ink: Rgba,
): LayerSource {
  return (time, { size: frame }) => {
    const shorter = Math.min(...frame);
    const isFilled = overlay.type !== "line" && !overlay.stroke;
    const paint = paintAt(overlay, overlay.color ?? (isFilled ? ink : undefined), time);
    if (overlay.type === "line") {
      const [from, to] = [overlay.from, overlay.to].map((end): Point => {
        const [x, y] = valueAt(end, time);
        return [x * frame[0], y * frame[1]];
      });
      return [lineBetween(from, to, (overlay.stroke ?? USUAL_STROKE) * shorter, paint)];
    }
    const scale = scaleAt(overlay, time);
    const [width = frame[0], height = frame[1]] = sidesAt(overlay, time, frame);
    // A band across the frame lies against its edge.
    const isBand = width >= frame[0] || height >= frame[1];
    const scaled = (fraction = 0): number => fraction * shorter * scale;
    return [{
      kind: "box",
      ...placeAt(overlay, time, frame, isBand ? 0 : MARGIN),
      size: [width * scale, height * scale],
      radius: overlay.type === "rectangle" ? scaled(overlay.radius) : undefined,
      isEllipse: overlay.type === "ellipse",
      stroke: scaled(overlay.stroke),
      ...paint,
    }];
  };
}
