// Says which device failed to open, why, and what to do. Runs on the caller's thread.
import { basename } from "node:path";
import type { Shim } from "../../ffi/shim.ts";
import type { ListedDevice } from "./devices.ts";

/** The steps of opening a device, in the order of the shim's enum. */
const STEPS = ["display", "context", "sharing", "binding"] as const;

/** From 0x3000 on. */
const EGL_ERRORS = [
  "SUCCESS",
  "NOT_INITIALIZED",
  "BAD_ACCESS",
  "BAD_ALLOC",
  "BAD_ATTRIBUTE",
  "BAD_CONFIG",
  "BAD_CONTEXT",
  "BAD_CURRENT_SURFACE",
  "BAD_DISPLAY",
  "BAD_MATCH",
  "BAD_NATIVE_PIXMAP",
  "BAD_NATIVE_WINDOW",
  "BAD_PARAMETER",
  "BAD_SURFACE",
  "CONTEXT_LOST",
];
const FIRST_EGL_ERROR = 0x3000;
const EPERM = 1;
const ENOENT = 2;
const EACCES = 13;
const NVIDIA_NODE = "/dev/nvidiactl";
const VERSION_BYTES = 256;

/** PCI's numbers for the makers of cards, for where EGL names none. */
const PCI_VENDORS: Record<string, string> = { "0x1002": "AMD", "0x10de": "NVIDIA", "0x8086": "Intel" };

/** The memory of the shim's `Failure`, which a failed `createGroup` fills. */
export const newFailureRecord = (): Int32Array => new Int32Array(2 + VERSION_BYTES / 4);

function readFailure(record: Int32Array): { step: typeof STEPS[number]; error: string; version: string } {
  const [step, code] = record;
  const name = EGL_ERRORS[code - FIRST_EGL_ERROR];
  const [version] = new TextDecoder().decode(record.subarray(2)).split("\0");
  return { step: STEPS[step], error: name ? `EGL_${name}` : `EGL error 0x${code.toString(16)}`, version };
}

function textAt(pointer: Deno.PointerValue): string | undefined {
  return pointer ? Deno.UnsafePointerView.getCString(pointer) : undefined;
}

function nodeOf(shim: Shim, { index }: ListedDevice): string | undefined {
  return index < 0 ? undefined : textAt(shim.deviceNode(index));
}

function pciVendorOf(node: string): string | undefined {
  try {
    return PCI_VENDORS[Deno.readTextFileSync(`/sys/class/drm/${basename(node)}/device/vendor`).trim()];
  } catch {
    return undefined; // It is not on PCI, or the program may not look.
  }
}

/** Such as `device 1 (AMD, /dev/dri/renderD128)`. */
function labelOf(shim: Shim, device: ListedDevice): string {
  if (device.index < 0) return "the display's device";
  const node = nodeOf(shim, device);
  const vendor = textAt(shim.deviceVendor(device.index)) ?? (device.nvidia ? "NVIDIA" : node && pciVendorOf(node));
  const facts = device.software ? ["software"] : [vendor, node].filter(Boolean);
  return facts.length > 0 ? `device ${device.index} (${facts.join(", ")})` : `device ${device.index}`;
}

/** What keeps this process from the card's node, and the fix. Undefined if nothing does. */
function accessProblem(shim: Shim, device: ListedDevice): string | undefined {
  // NVIDIA's driver works without its DRM node, which containers often lack.
  const node = device.nvidia ? NVIDIA_NODE : nodeOf(shim, device);
  if (!node) return undefined;
  const errno = shim.accessError(new TextEncoder().encode(`${node}\0`));
  const passIn = device.nvidia ? "--gpus all" : `--device ${node}`;
  if (errno === EACCES) {
    return `this user may not open ${node}. Join the group that owns it, usually with "usermod -aG render,video ` +
      `$USER", and log in again. A container needs --group-add with that group's number`;
  }
  if (errno === EPERM) return `the container or the service may not open ${node}. Start it with ${passIn}`;
  if (errno === ENOENT) return `there is no ${node}. Load the card's kernel driver, or give a container ${passIn}`;
  return undefined;
}

function driverFix({ software, nvidia }: ListedDevice): string {
  if (software) return "Install llvmpipe: apt install libgl1-mesa-dri";
  if (nvidia) {
    return "Check that nvidia-smi works, and that NVIDIA's libraries are of its kernel module's version. " +
      "In a container, set NVIDIA_DRIVER_CAPABILITIES=all";
  }
  return "Install a Mesa that is newer than the card: apt install libgl1-mesa-dri. EGL_LOG_LEVEL=debug says more";
}

function isTooOld(version: string): boolean {
  const [, major, minor] = version.match(/^(\d+)\.(\d+)/) ?? [];
  return Number(major) < 4 || (Number(major) === 4 && Number(minor) < 5);
}

/** Whole sentences about a device whose contexts could not be made. */
export function explainFailure(shim: Shim, device: ListedDevice, record: Int32Array): string {
  const label = labelOf(shim, device);
  const { step, error, version } = readFailure(record);
  if (step === "display") {
    const access = accessProblem(shim, device);
    return `${label} did not start (${error})${access ? `: ${access}` : `. ${driverFix(device)}`}.`;
  }
  if (isTooOld(version)) {
    return `${label} has OpenGL ${version}, and Backlot needs 4.5. Update its driver, or choose another device.`;
  }
  const problem = {
    context: "gave no OpenGL 4.5 context",
    sharing: "gave too few contexts that share their objects",
    binding: "would not make a context current with no window",
  }[step];
  const isFull = error === "EGL_BAD_ALLOC";
  const fix = isFull ? "It may be out of memory: end other programs that use it, or lower --jobs" : driverFix(device);
  return `${label} ${problem} (${error}). ${fix}.`;
}

/** The same about a card on which Mesa fell back to a software renderer, such as llvmpipe. */
export function explainStandIn(shim: Shim, device: ListedDevice, renderer: string): string {
  const access = accessProblem(shim, device);
  const rest = access ? `: ${access}` : `, since Mesa has no driver for it. ${driverFix(device)}`;
  return `${labelOf(shim, device)} gave only ${renderer}${rest}.`;
}
