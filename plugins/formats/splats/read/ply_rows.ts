// Reads a PLY a row at a time, since its columns would take twice the memory of the splats that they make.
import { invalid, quote } from "../../../../plugin.ts";
import type { PlyElement, PlyHeader } from "../../mesh_tools/kit.ts";
import type { Scanner } from "../../mesh_tools/mod.ts";

/** Starts on an element. Each call of the result gives the next row, in the same array. */
export type Rows = (element: PlyElement) => () => Float64Array;

const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);
const rowBytes = ({ properties }: PlyElement): number => sum(properties.map(({ type }) => type.bytes));

function checkLength({ name, count }: PlyElement, held: boolean): void {
  if (!held) invalid(`the file ends before the ${count} ${quote(name)} rows in its header`);
}

function textRows(bytes: Uint8Array, text: Scanner, elements: PlyElement[]): Rows {
  const start = { offset: text.offset, line: text.line };
  return (element) => {
    const row = new Float64Array(element.properties.length);
    checkLength(element, element.count * row.length <= bytes.length);
    Object.assign(text, start);
    const before = sum(elements.slice(0, elements.indexOf(element)).map(({ count }) => count));
    for (let line = 0; line < before && text.findWord(); line++) text.skipLine();
    return () => {
      checkLength(element, text.findWord());
      for (let i = 0; i < row.length; i++) row[i] = text.number();
      text.skipLine();
      return row;
    };
  };
}

function binaryRows(bytes: Uint8Array, start: number, elements: PlyElement[], little: boolean): Rows {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  return (element) => {
    const before = elements.slice(0, elements.indexOf(element));
    const listed = [...before, element].find(({ count, properties }) =>
      count > 0 && properties.some(({ lengthType }) => lengthType)
    );
    if (listed) invalid(`its ${quote(listed.name)} rows hold a list, which splats do not have`);
    let at = start + sum(before.map((each) => each.count * rowBytes(each)));
    checkLength(element, at + element.count * rowBytes(element) <= bytes.length);
    const types = element.properties.map(({ type }) => type);
    const row = new Float64Array(types.length);
    const allFloats = types.every(({ bytes, largest }) => bytes === 4 && !largest);
    return () => {
      if (allFloats) { for (let i = 0; i < row.length; i++, at += 4) row[i] = view.getFloat32(at, little); }
      else for (let i = 0; i < row.length; at += types[i++].bytes) row[i] = types[i].read(view, at, little);
      return row;
    };
  };
}

/** `text` is at the end of the header. */
export function rowsOf(bytes: Uint8Array, text: Scanner, { format, elements }: PlyHeader): Rows {
  return format === "ascii"
    ? textRows(bytes, text, elements)
    : binaryRows(bytes, text.offset, elements, format.includes("little"));
}
