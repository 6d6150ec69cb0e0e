// What a scene may say of its titles and its sound.
import { z } from "zod";
import { quote, suggest } from "../../../../plugin.ts";
import { strict } from "../file/strict.ts";
import * as is from "../file/values.ts";
import { ANCHORS } from "../overlays/anchors.ts";

const MOST_OVERLAYS = 256;
const MOST_TRACKS = 32;

const OF_SIZE = "it takes a factor of the text's size, and not pixels";

const seconds = z.number().min(0).optional();
const share = z.number().min(0, "it cannot be below 0").max(
  4,
  "it takes a fraction of the frame, such as 0.1, and not pixels",
);
const fraction = share.optional();
const keyedPair = is.keyed(is.pair, "Pair", "2 numbers");
const keyedFraction = is.keyed(share, "Fraction", "0 to 4");
const { keyedColor } = is;
const font = z.union([is.file, z.array(is.file).min(1).max(8)], "it takes a font's file, or a list").optional()
  .describe("A TTF, OTF or WOFF2 file. Of several, each character takes the first that has it.");
const anchor = z.enum(ANCHORS, {
  error: ({ input }) => `${quote(input)} is no anchor. ${suggest(`${input}`, ANCHORS)}`,
});

const SHOWN = {
  opacity: is.keyed(z.number().min(0, "it takes 0 to 1").max(1, "it takes 0 to 1"), "Opacity", "0 to 1"),
  start: seconds.describe("When it appears."),
  end: seconds.describe("When it is gone."),
  fade: seconds.describe("The seconds in which it appears, and those in which it goes."),
};
const PLACED = {
  anchor: anchor.optional().describe("Which point of it is placed, by default at that side of the frame."),
  position: keyedPair.describe("In fractions of the frame's width and height, from its top left."),
  offset: keyedPair.describe("Is added to its position, in fractions of the frame's shorter side."),
  rotation: is.keyedNumber.describe("In degrees, anticlockwise."),
  scale: is.keyed(z.number().min(0).max(16), "Zoom", "0 to 16"),
  ...SHOWN,
};
const SIZED = {
  size: keyedFraction.describe("Its longer side, as a fraction of the frame's shorter one."),
  width: keyedFraction.describe("As a fraction of the frame's."),
  height: keyedFraction.describe("As a fraction of the frame's."),
};
const LETTERED = {
  font,
  size: fraction.describe("The font's, as a fraction of the frame's shorter side."),
  weight: z.number().min(1).max(1000).optional().describe("Of a variable font, such as the default one."),
  color: keyedColor,
  background: keyedColor.describe("The colour of a box behind it."),
};
const SHAPE = {
  ...PLACED,
  ...SIZED,
  color: keyedColor,
  stroke: fraction.describe("Draws its outline alone, as thick as this fraction of the frame's shorter side."),
};

const KINDS = [
  strict({
    type: z.literal("text"),
    text: z.string("it takes text"),
    ...PLACED,
    ...LETTERED,
    width: fraction.describe("The fraction of the frame's width at which it wraps."),
    align: z.enum(["left", "center", "right"]).optional(),
    lineHeight: z.number().min(0).max(16, OF_SIZE).optional().describe("As a factor of its size; 1.2 by default."),
    letterSpacing: z.number().min(-1, OF_SIZE).max(4, OF_SIZE).optional().describe("As a factor of its size."),
  }).meta({ id: "TextOverlay" }),
  strict({ type: z.literal("image"), file: is.file, ...PLACED, ...SIZED }).meta({ id: "ImageOverlay" }),
  strict({ type: z.literal("rectangle"), ...SHAPE, radius: fraction }).meta({ id: "RectangleOverlay" }),
  strict({ type: z.literal("ellipse"), ...SHAPE }).meta({ id: "EllipseOverlay" }),
  strict({
    type: z.literal("line"),
    from: keyedPair.unwrap(),
    to: keyedPair.unwrap(),
    color: keyedColor,
    stroke: fraction,
    ...SHOWN,
  }).meta({ id: "LineOverlay" }),
  strict({
    type: z.literal("callout"),
    node: z.string("it takes a node's name"),
    text: z.string().optional().describe("The node's name by default."),
    offset: keyedPair.describe("From the node to the text, in fractions of the frame's shorter side."),
    ...LETTERED,
    ...SHOWN,
  }).meta({ id: "CalloutOverlay" }),
] as const;
const TYPES = KINDS.map(({ shape }) => shape.type.value);

const endsLater = ({ start = 0, end = Infinity }: { start?: number; end?: number }): boolean => end > start;
const ENDS_LATER = 'its "end" must come after its "start"';

const overlay = z.discriminatedUnion("type", KINDS, {
  error: ({ code, input }) =>
    code === "invalid_union" ? `it needs one of the types. ${suggest(String(Object(input).type), TYPES)}` : undefined,
}).refine(endsLater, ENDS_LATER).meta({ id: "Overlay" });

const track = strict({
  file: is.file,
  start: seconds.describe("When it begins, in the film."),
  from: seconds.describe("How much of its own beginning is left out."),
  end: seconds.describe("When it stops, in the film."),
  loop: z.boolean().optional(),
  volume: z.number().min(0).max(100).optional().describe("A factor of its amplitude."),
  fadeIn: seconds,
  fadeOut: seconds,
}).refine(endsLater, ENDS_LATER).meta({ id: "Track" });

export const FILM_FIELDS = {
  overlays: z.array(overlay).max(MOST_OVERLAYS).optional().describe("Text, logos and shapes. A later one lies on top."),
  font,
  audio: z.union(
    [is.file, track, z.array(z.union([is.file, track])).max(MOST_TRACKS)],
    "it takes a sound's file, a track, or a list",
  ).optional(),
};

export type WrittenOverlay = z.output<typeof overlay>;
export type WrittenFilm = z.output<z.ZodObject<typeof FILM_FIELDS>>;
