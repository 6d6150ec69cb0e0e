// Letters the subject's sides in the finished picture, where no lens, mirror or tone mapping can alter them.
import { type Drawable, multiply, type Pass, Shader, type Size, type Vec3, vec4, type View } from "../../../plugin.ts";
import fragment from "./marks.glsl" with { type: "text" };
import { VOLUME_SHADER } from "./name.ts";

/** In the order of marks.glsl. */
const LETTERS = "LRAP";
/** An axis of the volume's own space, with the letters at its positive and negative ends. */
const AXES = [{ axis: 0, letters: "LR" }, { axis: 2, letters: "AP" }];
/** An axis is lettered only if this much of its length shows, since the ends of one that is seen end on mean nothing. */
const LEAST_SHOWN = 0.5;
const SMALLEST_LETTER = 7;
/** A letter's height, as a part of the picture's shorter side. */
const LETTER = 0.045;
/** In a narrower picture the letters would hide the anatomy. */
const SMALLEST_PICTURE = 32;

const fitsMarks = (size: Size): boolean => Math.min(...size) >= SMALLEST_PICTURE;
const letterHeight = (size: Size): number => Math.max(SMALLEST_LETTER, Math.round(LETTER * Math.min(...size)));

/** The margin that keeps the letters off the anatomy. */
export function marginForMarks(size: Size): number | undefined {
  return fitsMarks(size) ? Math.min(1.5 * letterHeight(size) / Math.min(...size), 0.25) : undefined;
}

interface Mark {
  letter: string;
  /** In pixels from the bottom left. */
  place: number[];
}

const isMarked = ({ shader, keywords }: Drawable): boolean => shader === VOLUME_SHADER && keywords.has("MARKED");

/** A pair of letters just outside a volume's bounds, or as far out as the picture allows. */
function marksOf({ matrix, bounds }: Drawable, { viewpoint, size }: View, height: number): Mark[] {
  const toClip = multiply(viewpoint.projection, viewpoint.view);
  const project = (point: Vec3): number[] | undefined => {
    const [x, y, , w] = vec4.transformMat4([], [...point, 1], toClip);
    return w > 0 ? [(x / w + 1) / 2 * size[0], (y / w + 1) / 2 * size[1]] : undefined;
  };
  const seen = AXES.map(({ axis, letters }) => {
    const [x, y, z] = vec4.transformMat4([], [0, 1, 2].map((i) => matrix[4 * axis + i]).concat(0), viewpoint.view);
    const shown = Math.hypot(x, y);
    return { letters, direction: [x / shown, y / shown], part: shown / Math.hypot(x, y, z) };
  }).find(({ part }) => part >= LEAST_SHOWN);
  const middle = project(bounds.center);
  const corners = bounds.corners.map(project);
  const isOutside = (side: number, i: number): boolean =>
    corners.every((corner) => corner && corner[i] < 0) || corners.every((corner) => corner && corner[i] > side);
  if (!seen || !middle || size.some(isOutside)) return [];

  const edge = 0.75 * height;
  const from = middle.map((place, i) => Math.min(Math.max(place, 2 * edge), size[i] - 2 * edge));
  return [1, -1].map((sign, end) => {
    const [x, y] = seen.direction.map((part) => sign * part);
    const beyond = corners.map((corner) => corner ? (corner[0] - from[0]) * x + (corner[1] - from[1]) * y : Infinity);
    const room = [x, y].map((part, i) => ((part > 0 ? size[i] - from[i] : from[i]) - edge) / Math.abs(part));
    const reach = Math.min(Math.max(...beyond, 0) + edge, ...room);
    return { letter: seen.letters[end], place: [from[0] + reach * x, from[1] + reach * y] };
  });
}

export function marksPass(): Pass {
  let shader: Shader;
  return {
    name: "marks",
    when: ({ drawables, size }) => fitsMarks(size) && drawables.some(isMarked),
    reads: ["color"],
    writes: ["color"],
    reach: 0,
    run({ view, read, blit, write }) {
      shader ??= new Shader({ name: "marks", fragment });
      const color = read("color");
      const uHeight = letterHeight(view.size);
      for (const drawable of view.drawables.filter(isMarked)) {
        for (const { letter, place } of marksOf(drawable, view, uHeight)) {
          blit(shader, color, { uLetter: LETTERS.indexOf(letter), uPlace: place, uHeight }, { blend: "premultiplied" });
        }
      }
      write("color", color);
    },
  };
}
