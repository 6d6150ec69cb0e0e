import { BacklotError, type LoadContext } from "../../../plugin.ts";
import { allocate, type Attribute, CLAY, decodeColors, isCoordinate } from "../mesh_tools/mod.ts";

const COUNT_OFFSET = 80;
const HEADER_BYTES = 84;
const FACET_BYTES = 50;
const NORMAL_BYTES = 12;
/** The top bit of a facet's last two bytes. The other fifteen hold a colour. */
const FLAG = 0x8000;

const viewOf = (bytes: Uint8Array): DataView => new DataView(bytes.buffer, bytes.byteOffset, bytes.length);

/** A binary header may start with "solid" too. But the count after it has a control character, which text has not. */
export function isBinary(bytes: Uint8Array): boolean {
  return bytes.subarray(COUNT_OFFSET, HEADER_BYTES).some((byte) => byte < 9);
}

/**
 * Two conventions share the same bits. Materialise's has "COLOR=" and a default in the header, red lowest, and the flag
 * set on facets that take the default. VisCAM's has blue lowest, and the flag set on facets that have a colour.
 */
function readColors(header: Uint8Array, words: Uint16Array, context: LoadContext): Attribute | undefined {
  const mark = String.fromCharCode(...header.subarray(0, COUNT_OFFSET - 3)).indexOf("COLOR=");
  const materialise = mark >= 0;
  const uniform = words.every((word) => word === words[0]);
  // The same bytes after every facet may be mere padding.
  if (!materialise && (uniform || !words.some((word) => word & FLAG))) return undefined;
  const padded = uniform && words[0] === 0;

  const values = new Float32Array(3 * (FLAG + 1));
  for (let i = 0; i < 3 * FLAG; i++) values[i] = (i / 3 >> 5 * (materialise ? i % 3 : 2 - i % 3)) & 31;
  decodeColors(values, 31);
  const fallback = header.subarray(mark + "COLOR=".length).subarray(0, 3);
  values.set(materialise ? decodeColors(Float32Array.from(fallback), 255) : CLAY, 3 * FLAG);

  const indices = allocate(Uint32Array, 3 * words.length, context);
  words.forEach((word, facet) => {
    const hasOwn = !padded && materialise === word < FLAG;
    indices.fill(hasOwn ? word % FLAG : FLAG, 3 * facet, 3 * facet + 3);
  });
  return { values, size: 3, indices };
}

export function readBinary(bytes: Uint8Array, context: LoadContext): { coordinates: Float32Array; colors?: Attribute } {
  if (bytes.length < HEADER_BYTES) throw new BacklotError("INVALID_INPUT", "the file ends within its header");
  const view = viewOf(bytes);
  const room = (bytes.length - HEADER_BYTES) / FACET_BYTES;
  // A program that writes to a stream cannot go back to fill in the count.
  const count = view.getUint32(COUNT_OFFSET, true) || (Number.isInteger(room) ? room : 0);
  if (count > room) {
    const problem = `its header counts ${count} facets, but the file has room for ${Math.floor(room)}`;
    throw new BacklotError("INVALID_INPUT", `${problem}. It is cut short, or is neither binary STL nor UTF-8 text.`);
  }
  if (room >= count + 1) context.warn(`ignoring what follows the ${count} facets that its header counts`);

  const coordinates = allocate(Float32Array, 9 * count, context);
  const words = allocate(Uint16Array, count, context);
  for (let facet = 0; facet < count; facet++) {
    const start = HEADER_BYTES + FACET_BYTES * facet + NORMAL_BYTES;
    for (let i = 0; i < 9; i++) {
      const value = coordinates[9 * facet + i] = view.getFloat32(start + 4 * i, true);
      if (!isCoordinate(value)) throw new BacklotError("INVALID_INPUT", `facet ${facet + 1} has a vertex at ${value}`);
    }
    words[facet] = view.getUint16(start + 36, true);
  }
  return { coordinates, colors: readColors(bytes, words, context) };
}
