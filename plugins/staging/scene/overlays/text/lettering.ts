// Sets text in lines, and makes layers of its outlines.
import * as harfbuzz from "harfbuzzjs";
import { invalid, quote, type Size } from "../../../../../plugin.ts";
import type { Attachment } from "../../file/fetch.ts";
import type { Overlay } from "../../film/fetch.ts";
import { pointOf } from "../anchors.ts";
import { type Figure, type Paint, type Placing, type PlainLayer, pointIn } from "../layers.ts";
import { labelPaintsAt, MARGIN, placeAt, scaleAt } from "../placing.ts";
import { type Typeface, typefaceOf, usualTypeface } from "./fonts.ts";
import { type Font, type Glyph, Paragraph } from "./paragraph.ts";

/** Lengths are in ems. */
interface Style {
  weight?: number;
  /** What it wraps at. */
  width?: number;
  /** 0 for the left and 1 for the right. By default, each paragraph starts at its own side. */
  align?: number;
  lineHeight?: number;
  letterSpacing?: number;
}

const LONGEST_TEXT = 4000;
const USUAL_SIZE = 0.06;
const USUAL_WEIGHT = 600;
/** Text shrinks as far as this before a word is broken. */
const LEAST_SHRINK = 0.5;
/** Around text on a box, in ems. */
const PADDING: Size = [0.5, 0.25];
const ALIGNMENTS = { left: 0, center: 0.5, right: 1 };
/** A window that is resized asks for ever new widths. */
const KEPT_FIGURES = 16;

/** A glyph's outline as cubic curves. */
function curvesOf(
  { font: { font, face: { upem } }, id }: Glyph,
  left: number,
  baseline: number,
  scale: number,
): number[] {
  const curves: number[] = [];
  let first = [0, 0];
  let pen = first;
  const lineTo = (end: number[]): number => curves.push(...pen, ...pen, ...end, ...end);
  for (const { type, values } of font.glyphToJson(id)) {
    const points = values.map((value, at) => scale * (at % 2 ? baseline - value / upem : left + value / upem));
    const end = type === "Z" ? first : points.slice(-2);
    const towardControl = (from: number[]): number[] => from.map((value, axis) => (value + 2 * points[axis]) / 3);
    if (type === "M") first = end;
    else if (type === "C") curves.push(...pen, ...points);
    else if (type === "Q") curves.push(...pen, ...towardControl(pen), ...towardControl(end), ...end);
    else lineTo(end);
    pen = end;
  }
  return curves;
}

export class Lettering {
  readonly #typefaces: Typeface[];
  readonly #warn: (message: string) => void;
  readonly #figures = new Map<string, Figure>();

  private constructor(typefaces: Typeface[], warn: (message: string) => void) {
    this.#typefaces = typefaces;
    this.#warn = warn;
  }

  /** The default font comes after any that are given. */
  static async open(fonts: Attachment[] | undefined, warn: (message: string) => void): Promise<Lettering> {
    return new Lettering([...await Array.fromAsync(fonts ?? [], typefaceOf), await usualTypeface()], warn);
  }

  /** Refuses text that is too long, and warns of what the fonts lack. */
  check(text: string): void {
    this.figureOf(text, {});
  }

  /** Its size is in ems. */
  figureOf(text: string, style: Style): Figure {
    if (this.#figures.size > KEPT_FIGURES) this.#figures.clear();
    return this.#figures.getOrInsertComputed(JSON.stringify([text, style]), () => this.#set(text, style));
  }

  #fontsAt(weight: number | undefined): Font[] {
    return this.#typefaces.map((typeface, index) => {
      const font = new harfbuzz.Font(typeface.face);
      const own = weight ?? (index === 0 && this.#typefaces.length === 1 ? USUAL_WEIGHT : undefined);
      font.setVariations([new harfbuzz.Variation("opsz", 32), ...own ? [new harfbuzz.Variation("wght", own)] : []]);
      return { ...typeface, font };
    });
  }

  #set(text: string, { weight, width = Infinity, align, lineHeight = 1.2, letterSpacing = 0 }: Style): Figure {
    if (text.length > LONGEST_TEXT) invalid(`its text has ${text.length} characters, and may have ${LONGEST_TEXT}`);
    const fonts = this.#fontsAt(weight);
    const paragraphs = text.replaceAll("\t", " ").split(/\r\n|[\n\r\u2028\u2029]/)
      .map((each) => new Paragraph(each, fonts, letterSpacing));
    const shrink = Math.max(LEAST_SHRINK, Math.min(1, ...paragraphs.map(({ narrowest }) => width / narrowest)));
    const lines = paragraphs.flatMap((paragraph) =>
      paragraph.lines(width / shrink).map((glyphs) => {
        const length = glyphs.reduce((sum, { advance }) => sum + advance, 0) - (glyphs.length > 0 ? letterSpacing : 0);
        return { paragraph, glyphs, length };
      })
    );
    const widest = Math.max(...lines.map(({ length }) => length));
    const { ascender, descender } = fonts[0].font.hExtents();
    const firstBaseline = lineHeight / 2 + (ascender + descender) / 2 / fonts[0].face.upem;
    const missing = new Set<string>();
    const curves = lines.flatMap(({ paragraph, glyphs, length }, line) => {
      const left = (widest - length) * (align ?? Number(paragraph.isRightToLeft));
      return glyphs.flatMap((glyph) => {
        const own = curvesOf(glyph, left + glyph.x, firstBaseline + line * lineHeight + glyph.y, shrink);
        const character = String.fromCodePoint(paragraph.text.codePointAt(glyph.at)!);
        // An emoji may be there only as a picture.
        if (glyph.id === 0 || (own.length === 0 && /\p{Emoji_Presentation}/u.test(character))) missing.add(character);
        return own;
      });
    });
    if (missing.size > 0) this.#report([...missing]);
    const size: Size = [shrink * widest, shrink * lines.length * lineHeight];
    return { id: crypto.randomUUID(), curves: Float32Array.from(curves), size };
  }

  #report(missing: string[]): void {
    const codeOf = (character: string): string => character.codePointAt(0)!.toString(16).toUpperCase().padStart(4, "0");
    const some = missing.slice(0, 5).map((character) => `${quote(character)} (U+${codeOf(character)})`).join(", ");
    const fonts = this.#typefaces.map(({ name }) => quote(name)).join(" or ");
    const more = missing.length > 5 ? ` and ${missing.length - 5} more` : "";
    this.#warn(`there is no glyph for ${some}${more} in ${fonts}. Give a \`font\` that has one.`);
  }
}

/** Text at `em` pixels, on a box if that has a paint. It is the box that is then placed. */
export function labelLayers(
  figure: Figure,
  em: number,
  place: Omit<Placing, "size">,
  { text, box }: { text: Paint; box?: Paint },
): PlainLayer[] {
  if (figure.curves.length === 0) return [];
  const size: Size = [em * figure.size[0], em * figure.size[1]];
  if (!box) return [{ kind: "figure", figure, ...place, size, ...text }];
  const outer: Placing = { ...place, size: [size[0] + 2 * em * PADDING[0], size[1] + 2 * em * PADDING[1]] };
  const at = pointIn(outer, [em * PADDING[0], em * PADDING[1]]);
  return [
    { kind: "box", ...outer, radius: em / 4, ...box },
    { kind: "figure", figure, at, anchor: [0, 0], angle: place.angle, size, ...text },
  ];
}

export function textSource(
  overlay: Extract<Overlay, { type: "text" }>,
  lettering: Lettering,
  text: () => string,
): (time: number, viewing: { size: Size }) => PlainLayer[] {
  const { size = USUAL_SIZE, weight, lineHeight, letterSpacing, anchor = "center", position } = overlay;
  const [across] = pointOf(anchor);
  const align = overlay.align ? ALIGNMENTS[overlay.align] : across || undefined;
  return (time, { size: frame }) => {
    const paints = labelPaintsAt(overlay, time);
    if (paints.text.opacity === 0 && !paints.box?.opacity) return [];
    const em = size * Math.min(...frame);
    const margin = MARGIN * Math.min(...frame);
    // Text that stays put wraps before it would leave the frame.
    const x = Array.isArray(position) ? position[0] * frame[0] : margin + across * (frame[0] - 2 * margin);
    const room = Math.min((x - margin) / across || Infinity, (frame[0] - margin - x) / (1 - across) || Infinity);
    const width = (overlay.width === undefined ? Math.max(room, frame[0] / 8) : overlay.width * frame[0]) / em -
      (paints.box ? 2 * PADDING[0] : 0);
    const figure = lettering.figureOf(text(), { weight, width, align, lineHeight, letterSpacing });
    return labelLayers(figure, em * scaleAt(overlay, time), placeAt(overlay, time, frame), paints);
  };
}
