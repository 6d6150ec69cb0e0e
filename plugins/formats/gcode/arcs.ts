// The arcs of G2 and G3, in the plane of the bed, as short straight moves.

export interface Point {
  x: number;
  y: number;
  z: number;
}

/** How far a chord may stray from its arc, in millimetres. */
const GREATEST_ERROR = 0.01;
const MOST_CHORDS = 256;
const FULL_TURN = 2 * Math.PI;

/** From the start to the centre of an arc that is given by its radius. A negative one goes the long way round. */
export function centreByRadius(from: Point, to: Point, radius: number, isClockwise: boolean): [number, number] {
  const dx = to.x - from.x;
  const dy = to.y - from.y;
  const chord = Math.hypot(dx, dy);
  if (chord === 0) return [0, 0];
  const side = isClockwise === radius > 0 ? -1 : 1;
  const rise = side * Math.sqrt(Math.max(0, radius ** 2 - chord ** 2 / 4)) / chord;
  return [dx / 2 - rise * dy, dy / 2 + rise * dx];
}

/** The points between an arc's ends. Its centre lies at `i`, `j` from the start. Ends that meet make a whole circle. */
export function pointsWithinArc(from: Point, to: Point, [i, j]: [number, number], isClockwise: boolean): Point[] {
  const radius = Math.hypot(i, j);
  if (radius <= GREATEST_ERROR) return [];
  const start = Math.atan2(-j, -i);
  const end = Math.atan2(to.y - from.y - j, to.x - from.x - i);
  const direction = isClockwise ? -1 : 1;
  const angle = (direction * (end - start) + FULL_TURN) % FULL_TURN || FULL_TURN;
  const step = 2 * Math.acos(1 - GREATEST_ERROR / radius);
  const chords = Math.min(Math.ceil(angle / step), MOST_CHORDS);
  const points: Point[] = [];
  for (let chord = 1; chord < chords; chord++) {
    const share = chord / chords;
    const at = start + direction * share * angle;
    points.push({
      x: from.x + i + radius * Math.cos(at),
      y: from.y + j + radius * Math.sin(at),
      z: from.z + share * (to.z - from.z),
    });
  }
  return points;
}
