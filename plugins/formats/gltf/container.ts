// From a file's bytes to its JSON and its buffer views, with every length checked against what is really there.
import { Buffer } from "node:buffer";
import { BacklotError, invalid, type Limits, type LoadContext, quote } from "../../../plugin.ts";
import { at, type Gltf, item } from "./json.ts";
import { checkJsonSize } from "./json_size.ts";

const GLB_MAGIC = 0x46546c67;
const JSON_CHUNK = 0x4e4f534a;
const BINARY_CHUNK = 0x004e4942;
const GLB_HEADER_BYTES = 12;
const CHUNK_HEADER_BYTES = 8;
const FILTER_STRIDES: Record<string, number[]> = { OCTAHEDRAL: [4, 8], QUATERNION: [8], COLOR: [4, 8] };

interface Span {
  buffer: number;
  byteOffset?: number;
  byteLength: number;
}

interface MeshoptSpan extends Span {
  byteStride: number;
  count: number;
  mode: string;
  filter?: string;
}

function readChunks(bytes: Uint8Array): Map<number, Uint8Array> {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  if (bytes.length < GLB_HEADER_BYTES) invalid("the file is truncated within its header");
  const version = view.getUint32(4, true);
  const length = view.getUint32(8, true);
  if (version !== 2) throw new BacklotError("UNSUPPORTED", `it is glTF ${version}, and only glTF 2 can be read`);
  if (length > bytes.length) invalid(`the file is truncated: it has ${bytes.length} of its ${length} bytes`);
  const chunks = new Map<number, Uint8Array>();
  for (let start = GLB_HEADER_BYTES + CHUNK_HEADER_BYTES; start <= length;) {
    const end = start + view.getUint32(start - 8, true);
    if (end > bytes.length) invalid(`a chunk ends at byte ${end}, past the file's ${bytes.length}`);
    chunks.getOrInsert(view.getUint32(start - 4, true), bytes.subarray(start, end));
    start = end + CHUNK_HEADER_BYTES;
  }
  return chunks;
}

/** A GLB is known by its content, since files are often given the wrong one of the two extensions. */
export function openContainer(bytes: Uint8Array, limits: Limits): { json: Gltf; binary?: Uint8Array } {
  const isBinary = bytes.length >= 4 && new DataView(bytes.buffer, bytes.byteOffset).getUint32(0, true) === GLB_MAGIC;
  const chunks = isBinary ? readChunks(bytes) : new Map([[JSON_CHUNK, bytes]]);
  // Some exporters pad the JSON with zeros in place of spaces.
  const padded = chunks.get(JSON_CHUNK) ?? invalid("it has no JSON chunk");
  checkJsonSize(padded, limits);
  const text = new TextDecoder().decode(padded.subarray(0, padded.findLastIndex((byte) => byte !== 0) + 1));
  if (text.startsWith("version https://git-lfs")) {
    invalid("it is a Git LFS pointer, not the model. Run `git lfs pull`.");
  }
  let json: Gltf;
  try {
    json = JSON.parse(text);
  } catch (error) {
    invalid(`it is not glTF, or is truncated: ${(error as Error).message.replace(/\s+/g, " ")}`);
  }
  const version = at<string>(json, "asset/version");
  if (version === undefined || typeof version === "object") invalid("it is not glTF: it has no asset.version");
  if (!/^2(\.|$)/.test(version)) {
    throw new BacklotError("UNSUPPORTED", `it is glTF ${quote(version)}, and only glTF 2 can be read`);
  }
  const needed = at(json, "asset/minVersion");
  if (typeof needed === "string" && Number(needed) > 2) {
    throw new BacklotError("UNSUPPORTED", `it needs glTF ${quote(needed)}, and only glTF 2.0 can be read`);
  }
  return { json, binary: chunks.get(BINARY_CHUNK) };
}

/** The bytes of a `data:` URI, or undefined for any other. */
export function dataOf(uri: string): Uint8Array | undefined {
  if (!/^data:/i.test(uri)) return undefined;
  const comma = uri.indexOf(",");
  if (comma < 0) invalid("a data URI has no comma before its data");
  const text = uri.slice(comma + 1).replace(/%([\da-f]{2})/gi, (_, hex) => String.fromCharCode(parseInt(hex, 16)));
  const { buffer, byteOffset, length } = Buffer.from(text, /;base64$/i.test(uri.slice(0, comma)) ? "base64" : "latin1");
  return new Uint8Array(buffer, byteOffset, length);
}

/** The decoder assumes these, and would otherwise write over memory that later loads use. */
function fitsCodec({ mode, byteStride, count, filter = "NONE" }: MeshoptSpan): boolean {
  if (FILTER_STRIDES[filter]?.includes(byteStride) === false) return false;
  if (mode === "ATTRIBUTES") return byteStride > 0 && byteStride <= 256 && byteStride % 4 === 0;
  return filter === "NONE" && [2, 4].includes(byteStride) && (mode === "INDICES" || count % 3 === 0);
}

/** Every buffer view's bytes, decompressed. A buffer is read only if a view needs it, so a fallback buffer is not. */
export async function readBufferViews(
  json: Gltf,
  binary: Uint8Array | undefined,
  context: LoadContext,
): Promise<Uint8Array[]> {
  const buffers = new Map<number, Promise<Uint8Array>>();
  const files = new Map<string, Promise<Uint8Array>>();
  async function readBuffer(index: number): Promise<Uint8Array> {
    const { uri } = item(json.buffers, index, "buffer");
    if (uri !== undefined) return dataOf(uri) ?? await files.getOrInsertComputed(uri, () => context.read(uri));
    return index === 0 && binary ? binary : invalid(`buffer ${index} has no data`);
  }

  async function slice({ buffer, byteOffset = 0, byteLength }: Span, index: number): Promise<Uint8Array> {
    const bytes = await buffers.getOrInsertComputed(buffer, readBuffer);
    if (byteOffset + byteLength <= bytes.length) return bytes.subarray(byteOffset, byteOffset + byteLength);
    const { uri = "" } = json.buffers![buffer];
    const name = uri && !/^data:/i.test(uri) ? quote(uri) : `buffer ${buffer}`;
    return invalid(
      `${name} is truncated: it has ${bytes.length} bytes, and buffer view ${index} ends at ${byteOffset + byteLength}`,
    );
  }

  return await Promise.all((json.bufferViews ?? []).map(async (view, index) => {
    const packed = at<MeshoptSpan>(view, "extensions/KHR_meshopt_compression") ??
      at<MeshoptSpan>(view, "extensions/EXT_meshopt_compression");
    if (!packed) return await slice(view, index);
    const { count, byteStride, mode, filter } = packed;
    context.reserve(count * byteStride);
    const { MeshoptDecoder } = await import("meshoptimizer/decoder");
    await MeshoptDecoder.ready;
    const source = await slice(packed, index);
    const damaged = (): never => invalid(`buffer view ${index} has damaged meshopt data`);
    if (!fitsCodec(packed)) damaged();
    try {
      const bytes = new Uint8Array(count * byteStride);
      MeshoptDecoder.decodeGltfBuffer(bytes, count, byteStride, source, mode, filter);
      return bytes;
    } catch {
      return damaged();
    }
  }));
}
