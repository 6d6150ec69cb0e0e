// One paragraph: divided into runs of one direction, script and font, which HarfBuzz shapes. Lengths are in ems.
import bidiFactory from "bidi-js";
import * as harfbuzz from "harfbuzzjs";
import { LineBreaker } from "linebreak";
import type { Typeface } from "./fonts.ts";

/** A typeface at one weight. */
export interface Font extends Typeface {
  font: harfbuzz.Font;
}

/** `y` is down from the baseline, and `at` the place in the text of what it stands for. */
export interface Glyph {
  font: Font;
  id: number;
  at: number;
  x: number;
  y: number;
  advance: number;
}

interface Run {
  start: number;
  end: number;
  /** Odd from right to left, as in Unicode's bidirectional algorithm. */
  level: number;
  font: Font;
  script?: RegExp;
}

const bidi = (bidiFactory as unknown as () => {
  getEmbeddingLevels(text: string): { levels: Uint8Array; paragraphs: { level: number }[] };
})();
// A locale is stated, so that the machine's own has no say.
const GRAPHEMES = new Intl.Segmenter("en", { granularity: "grapheme" });
const WORDS = new Intl.Segmenter("en", { granularity: "word" });
/** They are written with no spaces, so only a dictionary knows where a line may break. */
const UNSPACED = /^[\p{Script=Thai}\p{Script=Lao}\p{Script=Khmer}\p{Script=Myanmar}]{2}/u;
const INVISIBLE = /\p{Default_Ignorable_Code_Point}/u;
const NO_LIGATURES = ["-liga", "-clig"].map((feature) => harfbuzz.Feature.fromString(feature)!);

const hasAll = ({ font }: Font, text: string): boolean =>
  [...text].every((character) => INVISIBLE.test(character) || font.nominalGlyph(character.codePointAt(0)!));

/** From the highest level down, each stretch at that level or above is reversed. */
function inVisualOrder(runs: Run[]): Run[] {
  const order = [...runs];
  for (let level = Math.max(0, ...runs.map(({ level }) => level)); level > 0; level--) {
    for (let start = 0; start < order.length; start++) {
      let end = start;
      while (order[end]?.level >= level) end++;
      order.splice(start, end - start, ...order.slice(start, end).reverse());
      start = end;
    }
  }
  return order;
}

export class Paragraph {
  readonly isRightToLeft: boolean;
  readonly #runs: Run[] = [];
  /** The width of the text up to each place. */
  readonly #widths: Float64Array;
  /** Where a line may end, and where it may if a word is too long for one. */
  readonly #breaks: number[];
  readonly #graphemeEnds: number[] = [];

  /** Each character takes the first of `fonts` that has it. */
  constructor(readonly text: string, fonts: Font[], readonly letterSpacing: number) {
    const { levels, paragraphs } = bidi.getEmbeddingLevels(text);
    this.isRightToLeft = paragraphs[0]?.level % 2 === 1;
    for (const { segment, index: start } of GRAPHEMES.segment(text)) {
      const font = fonts.find((each) => hasAll(each, segment) || hasAll(each, segment.normalize())) ?? fonts[0];
      const script = font.scripts.find((each) => each.test(segment));
      const end = start + segment.length;
      const last = this.#runs.at(-1);
      const goesOn = last?.font === font && last.level === levels[start] &&
        (!script || (last.script ?? script) === script);
      if (goesOn) Object.assign(last, { end, script: last.script ?? script });
      else this.#runs.push({ start, end, level: levels[start], font, script });
      this.#graphemeEnds.push(end);
    }
    this.#widths = new Float64Array(text.length + 1);
    for (const { at, advance } of this.glyphsOf(0, text.length)) this.#widths[at + 1] += advance;
    for (let at = 1; at <= text.length; at++) this.#widths[at] += this.#widths[at - 1];
    const words = Array.from(WORDS.segment(text), ({ index }) => index).filter((at) =>
      at > 0 && UNSPACED.test(text.slice(at - 1, at + 1))
    );
    this.#breaks = [...Array.from(new LineBreaker(text), ({ position }) => position), ...words].sort((a, b) => a - b);
  }

  /** The width of its longest word. */
  get narrowest(): number {
    return Math.max(0, ...this.#breaks.map((end, index) => this.#widthOf(this.#breaks[index - 1] ?? 0, end)));
  }

  /** The glyphs of each line, from left to right. */
  lines(width: number): Glyph[][] {
    const lines: Glyph[][] = [];
    let start = 0;
    do {
      const fits = (end: number): boolean => end > start && this.#widthOf(start, end) <= width + 1e-9;
      const end = this.#breaks.findLast(fits) ?? this.#graphemeEnds.findLast(fits) ??
        this.#graphemeEnds.find((end) => end > start) ?? 0;
      lines.push(this.glyphsOf(start, this.#trimmed(start, end)));
      start = end;
    } while (start < this.text.length);
    return lines;
  }

  glyphsOf(from: number, to: number): Glyph[] {
    const glyphs: Glyph[] = [];
    let pen = 0;
    for (
      const { start, end, level, font } of inVisualOrder(
        this.#runs.filter(({ start, end }) => start < to && end > from),
      )
    ) {
      const buffer = new harfbuzz.Buffer();
      const first = Math.max(start, from);
      buffer.addText(this.text, first, Math.min(end, to) - first);
      buffer.setDirection(level % 2 ? harfbuzz.Direction.RTL : harfbuzz.Direction.LTR);
      buffer.guessSegmentProperties();
      harfbuzz.shape(font.font, buffer, this.letterSpacing ? NO_LIGATURES : []);
      const positions = buffer.getGlyphPositions();
      for (const [index, { codepoint: id, cluster: at }] of buffer.getGlyphInfos().entries()) {
        const { xAdvance, xOffset, yOffset } = positions[index];
        const { upem } = font.face;
        const advance = xAdvance / upem + (xAdvance > 0 ? this.letterSpacing : 0);
        glyphs.push({ font, id, at, x: pen + xOffset / upem, y: -yOffset / upem, advance });
        pen += advance;
      }
    }
    return glyphs;
  }

  #trimmed(start: number, end: number): number {
    while (end > start && /\s/.test(this.text[end - 1])) end--;
    return end;
  }

  #widthOf(start: number, end: number): number {
    return this.#widths[this.#trimmed(start, end)] - this.#widths[start];
  }
}
