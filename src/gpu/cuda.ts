// EGL's order of devices is not CUDA's, and CUDA_VISIBLE_DEVICES does not apply to it. So CUDA itself is asked.

const SYMBOLS = {
  cuInit: { parameters: ["u32"], result: "i32", nonblocking: true },
  cuDeviceGetCount: { parameters: ["buffer"], result: "i32" },
  cuDeviceGet: { parameters: ["buffer", "i32"], result: "i32" },
  cuDeviceGetUuid: { parameters: ["buffer", "i32"], result: "i32" },
} as const;

const CUDA_ERROR_NO_DEVICE = 100;

export function formatUuid(bytes: Uint8Array): string {
  return bytes.toHex().replace(/^(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");
}

/** The UUIDs of the cards that CUDA sees, in its order; undefined where CUDA is missing or does not work. */
export async function cudaUuids(): Promise<string[] | undefined> {
  let cuda: Deno.DynamicLibrary<typeof SYMBOLS>["symbols"];
  try {
    cuda = Deno.dlopen("libcuda.so.1", SYMBOLS).symbols;
  } catch {
    return undefined;
  }
  const count = new Int32Array(1);
  const device = new Int32Array(1);
  const status = await cuda.cuInit(0) || cuda.cuDeviceGetCount(count);
  // Any other failure, such as a mismatch of versions, is CUDA's own, and says nothing of what OpenGL can use.
  if (status !== 0) return status === CUDA_ERROR_NO_DEVICE ? [] : undefined;
  return Array.from({ length: count[0] }, (_, ordinal) => {
    const uuid = new Uint8Array(16);
    cuda.cuDeviceGet(device, ordinal);
    cuda.cuDeviceGetUuid(uuid, device[0]);
    return formatUuid(uuid);
  });
}
