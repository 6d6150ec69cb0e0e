// What a frame's number means. A shot is a run of moments, each seen by one camera or by several views.

/** How a job's frames are numbered. It follows from the job alone. */
export interface FrameLayout {
  /**
   * The cameras that see each moment, under the placeholder that tells them apart in the output: how many, or their
   * names, as in `{ view: 100, eye: ["left", "right"] }`. Frames count through the last of them first.
   */
  views: Readonly<Record<string, number | readonly string[]>>;
  /** How many moments there are. By default, an animation or the kind of output decides. */
  moments?: number;
  /**
   * Whether time passes from moment to moment. While it is `"running"`, a model's first animation plays unasked. With
   * `"optional"` only one that the job names does, and with `"stopped"` every frame is at the job's `time`.
   */
  clock: "running" | "optional" | "stopped";
  /** Whether there is `"one"` camera, one that is `"moving"`, or `"several"` whose pictures are separate, as data. */
  cameras: "one" | "moving" | "several";
  /** Whether cameras are given in coordinates, which then mean the file's own axes. */
  coordinates?: boolean;
}

/** Where a frame lies in its shot. */
export interface FramePlace {
  /** Its number, from 0. */
  frame: number;
  /** For a `"moving"` camera it has a fraction while a shutter is open. Flow asks for one beyond each end. */
  moment: number;
  /** The time in seconds that its pose is taken from. */
  time: number;
  /** How many moments the shot has. */
  moments: number;
  /** Which of its moment's views it is, from 0. */
  view: number;
  /** The same under each placeholder of the layout, as in `{ view: 7, eye: 1 }`. */
  views: Readonly<Record<string, number>>;
}

type Views = FrameLayout["views"];

const lengthOf = (views: Views[string]): number => typeof views === "number" ? views : views.length;

export const hasViews = ({ views }: FrameLayout): boolean => Object.keys(views).length > 0;

/** How many frames each moment has. */
export function viewCount(views: FrameLayout["views"]): number {
  return Object.values(views).reduce<number>((count, each) => count * lengthOf(each), 1);
}

/** Those that look at a moment apart. Views with names, such as eyes, belong to one rig and see the same. */
export function numberedViews(views: FrameLayout["views"]): FrameLayout["views"] {
  return Object.fromEntries(Object.entries(views).filter(([, each]) => typeof each === "number"));
}

/** How many frames there are, where the layout says. */
export function statedFrames({ views, moments }: FrameLayout): number | undefined {
  return moments === undefined ? undefined : moments * viewCount(views);
}

/** Takes a whole frame's number apart. */
export function splitFrame(views: Views, frame: number): Pick<FramePlace, "moment" | "view" | "views"> {
  const moment = Math.floor(frame / viewCount(views));
  const view = frame - moment * viewCount(views);
  const indices: Record<string, number> = {};
  let rest = view;
  for (const [placeholder, each] of Object.entries(views).reverse()) {
    indices[placeholder] = rest % lengthOf(each);
    rest = Math.floor(rest / lengthOf(each));
  }
  return { moment, view, views: indices };
}

/** What a frame's views are called, under the placeholders that give names. */
export function namesOfViews(views: Views, place: Pick<FramePlace, "views">): Record<string, string> {
  const names: Record<string, string> = {};
  for (const [placeholder, each] of Object.entries(views)) {
    if (typeof each !== "number") names[placeholder] = each[place.views[placeholder]];
  }
  return names;
}

/** The number that a frame has where only some of its layout's views count. */
export function joinFrame(views: FrameLayout["views"], place: Pick<FramePlace, "moment" | "views">): number {
  let frame = Math.round(place.moment);
  for (const [placeholder, each] of Object.entries(views)) frame = frame * lengthOf(each) + place.views[placeholder];
  return frame;
}
