// Says in a file that its colours are sRGB. Asked to do so, sharp would convert every pixel from sRGB to sRGB.
import { Buffer } from "node:buffer";
import { loadSharp } from "./sharp.ts";

/** The signature and IHDR. */
const PNG_HEADER_BYTES = 33;
/** An sRGB chunk with the perceptual intent, and its checksum. */
const PNG_SRGB = Uint8Array.fromHex("000000017352474200aece1ce9");
const JPEG_APP0 = 0xffe0;
const JPEG_APP2 = 0xffe2;

let profile: Promise<Uint8Array> | undefined;

/** sharp's own ICC profile, of about 500 bytes. */
export function srgbProfile(): Promise<Uint8Array> {
  return profile ??= loadSharp().then(async (sharp) => {
    const pixel = sharp(new Uint8Array(3), { raw: { width: 1, height: 1, channels: 3 } });
    return (await sharp(await pixel.withIccProfile("srgb").png().toBuffer()).metadata()).icc!;
  });
}

export function taggedPng(file: Uint8Array): Uint8Array[] {
  return [file.subarray(0, PNG_HEADER_BYTES), PNG_SRGB, file.subarray(PNG_HEADER_BYTES)];
}

export async function taggedJpeg(file: Uint8Array): Promise<Uint8Array[]> {
  // The profile is part 1 of 1.
  const segment = Buffer.concat([new Uint8Array(4), Buffer.from("ICC_PROFILE\0\x01\x01"), await srgbProfile()]);
  segment.writeUint16BE(JPEG_APP2, 0);
  segment.writeUint16BE(segment.length - 2, 2);
  // A JFIF segment must stay the first.
  const view = new DataView(file.buffer, file.byteOffset);
  const at = view.getUint16(2) === JPEG_APP0 ? 4 + view.getUint16(4) : 2;
  return [file.subarray(0, at), segment, file.subarray(at)];
}
