// Finds and opens devices. Runs on the caller's thread, and makes no GL call there.
import { loadShim } from "../../ffi/compile.ts";
import type { Shim } from "../../ffi/shim.ts";
import { cachePath } from "../base/cache.ts";
import { BacklotError, checkArgument, printWarning } from "../base/errors.ts";
import { quote } from "../base/names.ts";
import { cudaUuids, formatUuid } from "./cuda.ts";
import { explainFailure, explainStandIn, newFailureRecord } from "./failures.ts";

/** `"auto"` takes a GPU if one works and software otherwise. A number is an index as `backlot doctor` lists them. */
export type DeviceChoice = "auto" | "gpu" | "cpu" | number | `cuda:${number}` | (string & Record<never, never>);

/** Something that can draw. */
export interface Device {
  /** Its place in EGL's list, or -1 for a window's. */
  index: number;
  /** As its driver names it. */
  name: string;
  /** Its OpenGL version and driver. */
  version: string;
  /** Whether it draws on the CPU. */
  software: boolean;
  /** Whether NVIDIA's driver runs it. */
  nvidia?: boolean;
  /** Its number for CUDA, unless `CUDA_VISIBLE_DEVICES` hides it. */
  cudaIndex?: number;
  /** Its UUID, where the driver gives one. */
  uuid?: string;
  /** For each GPU that was tried before it and failed: which, why, and the fix. */
  failures?: string[];
}

export type ListedDevice = Omit<Device, "name" | "version" | "failures">;

/** One renderer's contexts. Destroy it only once no Worker has one of them current. */
export interface ContextGroup {
  device: Device;
  shimPath: string;
  address: bigint;
  destroy(): Promise<void>;
}

export const FIXES = {
  libEGL: "Install it: apt install libegl1 libopengl0",
  libOpenGL: "Install it: apt install libopengl0",
  vendor: "Install a driver: apt install libegl-mesa0 libgl1-mesa-dri. For NVIDIA in a container, set " +
    "NVIDIA_DRIVER_CAPABILITIES=all and provide /usr/share/glvnd/egl_vendor.d/10_nvidia.json",
};

const NOT_NVIDIA = -2;

/** Mesa falls back to these on a device node that it has no driver for, while still listing it as hardware. */
const SOFTWARE_NAMES = /llvmpipe|softpipe|swrast/i;

/** Why the system's loader refuses a library, or undefined if it loads. */
export function libraryProblem(name: string): string | undefined {
  try {
    Deno.dlopen(name, {}).close();
  } catch (error) {
    if (error instanceof Deno.errors.NotCapable) throw error;
    return `${name} could not be loaded`;
  }
}

function describe(shim: Shim, index: number): ListedDevice {
  const uuid = new Uint8Array(16);
  const cudaIndex = shim.deviceCudaIndex(index);
  return {
    index,
    software: shim.deviceIsSoftware(index) !== 0,
    ...(cudaIndex !== NOT_NVIDIA && { nvidia: true }),
    ...(cudaIndex >= 0 && { cudaIndex }),
    ...(shim.deviceUuid(index, uuid) && { uuid: formatUuid(uuid) }),
  };
}

/** Starting CUDA is slow, so it is asked only where its order matters. */
export async function listDevices(choice: DeviceChoice = "cuda:0"): Promise<ListedDevice[]> {
  const { shim } = await loadShim();
  const count = await shim.deviceCount();
  if (count < 0) throw new BacklotError("MISSING_DEPENDENCY", `libEGL.so.1 could not be loaded. ${FIXES.libEGL}`);
  if (count === 0) throw new BacklotError("NO_DEVICE", `EGL lists no device. ${FIXES.vendor}`);
  const devices = Array.from({ length: count }, (_, index) => describe(shim, index));
  const matters = Deno.env.has("CUDA_VISIBLE_DEVICES") || /^cuda:/i.test(String(choice));
  return matters && devices.some(({ nvidia }) => nvidia) ? inCudaOrder(devices, await cudaUuids()) : devices;
}

/** What CUDA would list, where it cannot say. The driver may not number the cards then, and EGL's order stands in. */
function guessVisible(devices: ListedDevice[]): string[] {
  const uuids = devices.filter(({ nvidia, uuid }) => nvidia && uuid)
    .sort((a, b) => (a.cudaIndex ?? a.index) - (b.cudaIndex ?? b.index)).map(({ uuid }) => uuid!);
  const named = Deno.env.get("CUDA_VISIBLE_DEVICES")?.toLowerCase().split(",").map((word) => word.trim());
  const found =
    named?.map((word) =>
      /^\d+$/.test(word) ? uuids[Number(word)] : uuids.find((uuid) => word && `gpu-${uuid}`.startsWith(word))
    ) ?? uuids;
  // CUDA's list ends at the first word that names no card.
  return found.slice(0, [...found, undefined].indexOf(undefined)) as string[];
}

/** Numbers NVIDIA's cards by CUDA's own list. For a card without a UUID, the driver's EGL attribute stands. */
function inCudaOrder(devices: ListedDevice[], uuids: string[] = guessVisible(devices)): ListedDevice[] {
  return devices.map((device) => {
    if (!device.nvidia || !device.uuid) return device;
    return { ...device, cudaIndex: uuids.includes(device.uuid) ? uuids.indexOf(device.uuid) : undefined };
  });
}

/** A choice for each of several renderers, which takes the GPUs that work in turn. */
export async function spreadOverDevices(
  choice: DeviceChoice,
  count: number,
  onWarning: (message: string) => void = printWarning,
): Promise<DeviceChoice[]> {
  const working: number[] = [];
  const problems: string[] = [];
  for (const listed of candidates(await listDevices(choice), choice).filter(({ software }) => !software)) {
    const group = await createGroup(listed, 1);
    if (typeof group === "string") {
      problems.push(group);
      continue;
    }
    if (group.device.software) problems.push(explainStandIn((await loadShim()).shim, listed, group.device.name));
    else working.push(listed.index);
    await group.destroy();
  }
  // If none works, each renderer finds that out and says why.
  for (const problem of working.length > 0 ? problems : []) onWarning(`a GPU is left idle: ${problem}`);
  return Array.from({ length: count }, (_, turn) => working[turn % working.length] ?? choice);
}

/** The devices that a choice allows, best first. */
export function candidates(
  devices: ListedDevice[],
  choice: DeviceChoice,
  restricted = Deno.env.has("CUDA_VISIBLE_DEVICES"),
): ListedDevice[] {
  const wanted = String(choice).toLowerCase();
  // NVIDIA's cards come first, in CUDA's order: another GPU beside them is usually a weak built-in one.
  const rank = ({ nvidia, cudaIndex = 0 }: ListedDevice): number => nvidia ? cudaIndex : devices.length;
  const hardware = devices.filter(({ software, nvidia, cudaIndex }) =>
    !software && !(restricted && nvidia && cudaIndex === undefined)
  )
    .sort((a, b) => rank(a) - rank(b));
  const software = devices.filter(({ software }) => software);
  if (wanted === "auto") return [...hardware, ...software];
  if (wanted === "gpu") return hardware;
  if (wanted === "cpu") return software;
  if (/^\d+$/.test(wanted)) return devices.filter(({ index }) => index === Number(wanted));
  if (/^cuda:\d+$/.test(wanted)) return devices.filter(({ cudaIndex }) => `cuda:${cudaIndex}` === wanted);
  const uuid = wanted.match(/^(?:gpu-)?([\da-f]{8}[\da-f-]*)$/)?.[1];
  checkArgument(uuid, `${quote(choice)} is not a device. Use auto, gpu, cpu, an index, cuda:N or a UUID.`);
  return devices.filter((device) => device.uuid?.startsWith(uuid));
}

/** On arm64, llvmpipe shades four pixels at a time unless it is told otherwise, and eight are a fifth faster. */
function vectorBits(): number {
  const asked = Number(Deno.env.get("LP_NATIVE_VECTOR_WIDTH"));
  return Number.isInteger(asked) && asked > 0 ? asked : 256;
}

async function createGroup(
  listed: ListedDevice,
  contexts: number,
  x11: Deno.PointerValue = null,
): Promise<ContextGroup | string> {
  const { shim, path: shimPath } = await loadShim();
  const failure = newFailureRecord();
  const bits = vectorBits();
  const cache = new TextEncoder().encode(`${cachePath(`llvmpipe-${bits}-bits`) ?? ""}\0`);
  const address = await shim.createGroup(listed.index, x11, contexts, bits, cache, failure);
  if (address === 0n) return explainFailure(shim, listed, failure);
  const name = Deno.UnsafePointerView.getCString(shim.groupRenderer(address)!);
  const version = Deno.UnsafePointerView.getCString(shim.groupVersion(address)!);
  const device = { ...listed, name, version, software: listed.software || SOFTWARE_NAMES.test(name) };
  return { device, shimPath, address, destroy: () => shim.destroyGroup(address) };
}

/** Opens the first device that suits the choice and works. For a window, the X11 display decides the device. */
export async function openDevice(
  choice: DeviceChoice,
  contexts: number,
  x11: Deno.PointerValue = null,
): Promise<ContextGroup> {
  const devices = await listDevices(choice);
  const missing = libraryProblem("libOpenGL.so.0");
  if (missing) throw new BacklotError("MISSING_DEPENDENCY", `${missing}. ${FIXES.libOpenGL}`);
  const problems: string[] = [];
  checkArgument(
    !x11 || choice === "auto" || choice === "gpu",
    "a window is drawn by its display's device, so none can be chosen",
  );
  const queue = x11 ? [{ index: -1, software: false }] : candidates(devices, choice);
  const kind = String(choice).toLowerCase();
  const { shim } = await loadShim();
  for (const listed of queue) {
    const group = await createGroup(listed, contexts, x11);
    if (typeof group === "string") {
      problems.push(group);
      continue;
    }
    const isStandIn = group.device.software && !listed.software;
    if (isStandIn && !x11) problems.push(explainStandIn(shim, listed, group.device.name));
    const hasGpusLeft = queue.slice(queue.indexOf(listed) + 1).some(({ software }) => !software);
    if (isStandIn && (kind === "gpu" || (kind === "auto" && hasGpusLeft))) {
      // It was listed as hardware and is not, so every other GPU comes first.
      await group.destroy();
      if (kind === "auto") queue.push({ ...listed, software: true });
      continue;
    }
    if (problems.length > 0) group.device.failures = problems;
    return group;
  }
  if (problems.length > 0) throw new BacklotError("NO_DEVICE", problems.join(" "));
  const absent = kind === "gpu" ? "no GPU was found" : `there is no device ${quote(choice)}`;
  throw new BacklotError("NO_DEVICE", `${absent}. "backlot doctor" lists the devices.`);
}

/** What to tell a user who asked for `choice`, after the device's name. Empty if it got the best GPU. */
export function fallbackNote({ software, failures = [] }: Device, choice: DeviceChoice): string {
  if (failures.length > 0) return `; ${software ? "rendering is in software, because " : ""}${failures.join(" ")}`;
  return software && choice === "auto" ? "; no GPU was found, so rendering is in software" : "";
}
