// Has datasets draw their labels over some of their pictures, and turns that into SVG for the report.
import { htmlText as text } from "../base/text.ts";
import { type Dataset, type Mark, type Sketch, writerOf } from "../plugin/datasets.ts";

/** As parts of a picture's longer side. */
const LINE = 1 / 400;
const LETTERS = 1 / 40;
/** A run of only some frames has their numbers before the extension. */
const RANGE = /\.\d+-\d+(?=\.\w+$)/;

/** `outputs` are the files of one input. */
export async function sketchesOf(outputs: readonly string[], datasets: readonly Dataset[]): Promise<Sketch[]> {
  const all = new Map<string, Sketch>();
  for (const dataset of datasets) {
    const paths = outputs.filter((path) => path.replace(RANGE, "").endsWith(dataset.file));
    for (const path of paths) {
      const writer = await writerOf(dataset);
      for await (const sketch of writer.sketch?.(path, [...all.values()]) ?? []) {
        const earlier = all.get(sketch.picture)?.marks ?? [];
        all.set(sketch.picture, { ...sketch, marks: [...sketch.marks, ...earlier] });
      }
    }
  }
  return [...all.values()];
}

function elementOf(mark: Mark, side: number): string {
  const color = text(mark.color);
  const place = (point: readonly number[]): string[] => point.map((value) => `${Math.round(10 * value) / 10}`);
  if ("text" in mark) {
    const [x, y] = place([mark.at[0], Math.max(mark.at[1] - 2 * LINE * side, LETTERS * side)]);
    return `<text x="${x}" y="${y}" fill="${color}">${text(mark.text)}</text>`;
  }
  if ("dot" in mark) {
    const [x, y] = place(mark.dot);
    const fill = mark.isFilled ? color : "none";
    return `<circle cx="${x}" cy="${y}" r="${3 * LINE * side}" stroke="${color}" fill="${fill}"/>`;
  }
  const path = mark.lines.map((line) => `M${line.flatMap(place).join(" ")}`).join("");
  return `<path d="${path}" ${mark.isFilled ? `fill="${color}" fill-opacity=".35"` : `stroke="${color}"`}/>`;
}

export function svgOf({ size: [width, height], marks }: Sketch, href: string): string {
  const side = Math.max(width, height);
  const style = `fill="none" fill-rule="evenodd" stroke-width="${LINE * side}" font-size="${LETTERS * side}"`;
  const picture = `<image href="${href}" width="${width}" height="${height}"/>`;
  const elements = marks.map((mark) => elementOf(mark, side)).join("");
  return `<svg viewBox="0 0 ${width} ${height}" ${style}>${picture}${elements}</svg>`;
}
