// Reads the network's weights from their .tza file.
import { BacklotError } from "../../../../plugin.ts";
import packaged from "./packaged.json" with { type: "json" };
import { CHECKOUT_FOLDER, WEIGHTS } from "./source.ts";

/** A convolution's weights are by output, input, row and column. */
export interface Tensor {
  shape: number[];
  values: Float16Array;
}

/** The file ends in a table of its tensors: each one's name, shape, layout, type and place. */
function tensorsIn(file: Uint8Array<ArrayBuffer>): Map<string, Tensor> {
  const view = new DataView(file.buffer, file.byteOffset);
  let at = view.getUint32(4, true);
  const skip = (bytes: number): number => (at += bytes) - bytes;
  const tensors = new Map<string, Tensor>();
  for (let left = view.getUint32(skip(4), true); left > 0; left--) {
    const length = view.getUint16(skip(2), true);
    const name = new TextDecoder().decode(file.subarray(skip(length), at));
    const shape = Array.from({ length: file[skip(1)] }, () => view.getUint32(skip(4), true));
    skip(shape.length + 1);
    const start = view.getUint32(skip(8), true);
    const count = shape.reduce((product, side) => product * side);
    tensors.set(name, { shape, values: new Float16Array(file.slice(start, start + 2 * count).buffer) });
  }
  return tensors;
}

export async function readWeights(): Promise<Map<string, Tensor>> {
  const packed = (packaged as Record<string, string>)[WEIGHTS.name];
  if (packed) return tensorsIn(Uint8Array.fromBase64(packed));
  const file = await Deno.readFile(new URL(WEIGHTS.name, CHECKOUT_FOLDER)).catch((cause) => {
    const fix = "Run `./dev deno run -A build.ts weights` in the checkout, or turn `denoise` off.";
    throw new BacklotError("MISSING_DEPENDENCY", `the denoiser's weights are not installed. ${fix}`, { cause });
  });
  return tensorsIn(file);
}
