// Addresses are typed `usize`, not `pointer`, because a BigInt can be sent to another thread and a pointer cannot.
const SYMBOLS = {
  deviceCount: { name: "backlot_device_count", parameters: [], result: "i32", nonblocking: true },
  deviceIsSoftware: { name: "backlot_device_is_software", parameters: ["i32"], result: "i32" },
  deviceCudaIndex: { name: "backlot_device_cuda_index", parameters: ["i32"], result: "i32" },
  deviceUuid: { name: "backlot_device_uuid", parameters: ["i32", "buffer"], result: "i32" },
  deviceNode: { name: "backlot_device_node", parameters: ["i32"], result: "pointer" },
  deviceVendor: { name: "backlot_device_vendor", parameters: ["i32"], result: "pointer" },
  accessError: { name: "backlot_access_error", parameters: ["buffer"], result: "i32" },
  glLogCallback: { name: "backlot_gl_log_callback", parameters: [], result: "pointer" },
  createGroup: {
    name: "backlot_group_create",
    parameters: ["i32", "pointer", "i32", "i32", "buffer", "buffer"],
    result: "usize",
    nonblocking: true,
  },
  destroyGroup: { name: "backlot_group_destroy", parameters: ["usize"], result: "void", nonblocking: true },
  groupRenderer: { name: "backlot_group_renderer", parameters: ["usize"], result: "pointer" },
  groupVersion: { name: "backlot_group_version", parameters: ["usize"], result: "pointer" },
  bindContext: { name: "backlot_group_bind", parameters: ["usize", "i32"], result: "i32" },
  attachWindow: { name: "backlot_group_attach_window", parameters: ["usize", "i32", "usize"], result: "i32" },
  swap: { name: "backlot_group_swap", parameters: ["usize"], result: "i32" },
  insertFence: { name: "backlot_fence_insert", parameters: ["usize"], result: "u32" },
  pollFence: { name: "backlot_fence_wait", parameters: ["usize", "u32", "u32"], result: "i32" },
  // Runs on another thread, which is fine for an EGL fence and never for a GL call.
  waitFence: { name: "backlot_fence_wait", parameters: ["usize", "u32", "u32"], result: "i32", nonblocking: true },
  takeTurn: { name: "backlot_turn_take", parameters: [], result: "void" },
  endTurn: { name: "backlot_turn_end", parameters: [], result: "void" },
  deferToWaker: { name: "backlot_defer_to_waker", parameters: [], result: "void" },
  allocate: { name: "backlot_allocate", parameters: ["usize"], result: "pointer" },
  free: { name: "backlot_free", parameters: ["pointer"], result: "void" },
  trim: { name: "backlot_trim", parameters: [], result: "void" },
  limitMemory: { name: "backlot_limit_memory", parameters: ["f64"], result: "void" },
} as const;

/** The status with which `limitMemory` ends a process. */
export const OUT_OF_MEMORY_STATUS = 86;

/** The functions of `native/`. */
export type Shim = Deno.DynamicLibrary<typeof SYMBOLS>["symbols"];

/** What waiting on a fence gives, in the order of the shim's enum. */
export const FENCE_RESULTS = ["signalled", "timed out", "failed", "unknown"] as const;

let opened: Shim | undefined;

/** Opens the shim once per thread. It is never closed, since it holds the process's displays. */
export function openShim(path: string): Shim {
  return opened ??= Deno.dlopen(path, SYMBOLS).symbols;
}
