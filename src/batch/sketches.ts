// Has datasets draw their labels over some of their pictures, and turns that into SVG for the report.
import { htmlText as text } from "../base/text.ts";
import { type Dataset, type Mark, type Sketch, writerOf } from "../plugin/datasets.ts";

/** As parts of a picture's longer side. */
const LINE = 1 / 400;
const LETTERS = 1 / 40;

/** `outputs` are the files of one input. A run of only some frames has their numbers before the extension. */
export async function sketchesOf(outputs: readonly string[], datasets: readonly Dataset[]): Promise<Sketch[]> {
  const all = new Map<string, Sketch>();
  for (const dataset of datasets) {
    for (const path of outputs.filter((path) => path.replace(/\.\d+-\d+(?=\.\w+$)/, "").endsWith(dataset.file))) {
      for await (const sketch of (await writerOf(dataset)).sketch?.(path, [...all.values()]) ?? []) {
        all.set(sketch.picture, { ...sketch, marks: [...sketch.marks, ...all.get(sketch.picture)?.marks ?? []] });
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
    return `<circle cx="${x}" cy="${y}" r="${3 * LINE * side}" stroke="${color}" fill="${
      mark.isFilled ? color : "none"
    }"/>`;
  }
  const path = mark.lines.map((line) => `M${line.flatMap(place).join(" ")}`).join("");
  return `<path d="${path}" ${mark.isFilled ? `fill="${color}" fill-opacity=".35"` : `stroke="${color}"`}/>`;
}

export function svgOf({ size: [width, height], marks }: Sketch, href: string): string {
  const side = Math.max(width, height);
  const style = `fill="none" fill-rule="evenodd" stroke-width="${LINE * side}" font-size="${LETTERS * side}"`;
  const picture = `<image href="${href}" width="${width}" height="${height}"/>`;
  return `<svg viewBox="0 0 ${width} ${height}" ${style}>${picture}${
    marks.map((mark) => elementOf(mark, side)).join("")
  }</svg>`;
}
