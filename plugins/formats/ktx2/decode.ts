import { BacklotError, type DecodeContext, invalid, type Pixels } from "../../../plugin.ts";
import { startTranscoder } from "./basis.ts";

interface Ktx2File {
  isValid(): boolean;
  startTranscoding(): boolean;
  transcodeImage(
    into: Uint8Array,
    level: number,
    layer: number,
    face: number,
    format: number,
    alphaAsColor: number,
    firstChannel: number,
    secondChannel: number,
  ): boolean;
  close(): void;
  delete(): void;
}

interface Transcoder {
  KTX2File: new (bytes: Uint8Array) => Ktx2File;
}

/** Places in the header, and in the index entry of the largest level, which follows it. */
const AT = { format: 12, width: 20, height: 24, depth: 28, faces: 36, start: 80, length: 88, inflated: 96, end: 104 };
const RGBA32 = 13;
const DEFAULT_CHANNEL = -1;
const BLOCK_SIDE = 4;
const BLOCK_BYTES = 16;

let starting: Promise<Transcoder> | undefined;

/** The transcoder allocates what the file claims, so the claims are checked first. */
function readHeader(bytes: Uint8Array): { width: number; height: number; format: number } {
  if (bytes.length < AT.end) invalid("it is truncated within its header");
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const [format, width, height, depth, faces] = [AT.format, AT.width, AT.height, AT.depth, AT.faces]
    .map((at) => view.getUint32(at, true));
  const [start, length, inflated] = [AT.start, AT.length, AT.inflated].map((at) => Number(view.getBigUint64(at, true)));
  if (height === 0 || depth > 0 || faces !== 1) {
    throw new BacklotError(
      "UNSUPPORTED",
      "it is a line, a volume or a cube map, and only flat KTX2 images can be read",
    );
  }
  if (start + length > bytes.length) invalid(`it is truncated: it has ${bytes.length} of its ${start + length} bytes`);
  const blocks = Math.ceil(width / BLOCK_SIDE) * Math.ceil(height / BLOCK_SIDE);
  if (format === 0 && inflated > blocks * BLOCK_BYTES) {
    invalid(`it claims ${inflated} bytes of data, which is more than one image of ${width}x${height} has`);
  }
  return { width, height, format };
}

/** Only the largest level is read: mipmaps are made afresh, as for any other image. */
export async function decodeKtx2(bytes: Uint8Array, { reserve }: DecodeContext): Promise<Pixels> {
  const { width, height, format } = readHeader(bytes);
  if (format !== 0) {
    throw new BacklotError("UNSUPPORTED", `it has the Vulkan format ${format}. KTX2 is read as ETC1S or UASTC only.`);
  }
  reserve(width, height, 4);
  const { KTX2File } = await (starting ??= startTranscoder<Transcoder>());
  const data = new Uint8Array(4 * width * height);
  let transcoded = false;
  try {
    const file = new KTX2File(bytes);
    transcoded = file.isValid() && file.startTranscoding() &&
      file.transcodeImage(data, 0, 0, 0, RGBA32, 0, DEFAULT_CHANNEL, DEFAULT_CHANNEL);
    file.close();
    file.delete();
  } catch {
    starting = undefined; // A trap leaves its memory in no known state.
  }
  return transcoded ? { width, height, data } : invalid("its KTX2 data is damaged, or is neither ETC1S nor UASTC");
}
