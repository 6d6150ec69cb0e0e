// Keeps a device that draws wrongly from being used. Each device and driver is checked once, and noted in the cache.
import { hash } from "node:crypto";
import { cachePath, readCached, writeCached } from "../base/cache.ts";
import { BacklotError, messageOf } from "../base/errors.ts";
import { quote } from "../base/names.ts";
import { VERSION } from "../base/version.ts";
import type { Device } from "../gpu/devices.ts";
import type { Renderer } from "../renderer/renderer.ts";

/** For a process with no cache. */
const passed = new Set<string>();

const keyOf = ({ name, version, uuid }: Device): string =>
  hash("sha256", JSON.stringify([VERSION, name, version, uuid]));
const markOf = (device: Device): string | undefined => cachePath("checked", keyOf(device));

export async function needsCheck(device: Device): Promise<boolean> {
  if (Deno.env.get("BACKLOT_SELF_TEST") === "off" || passed.has(keyOf(device))) return false;
  return !await readCached(markOf(device));
}

/** `renderer` has the default plugins alone, since another may change every picture. */
export async function checkFirstUse(renderer: Renderer): Promise<void> {
  const { device } = renderer;
  const { checkUploads } = await import("./uploads.ts");
  await checkUploads(renderer).catch((cause) => {
    const problem = `${quote(device.name)} draws a test picture wrongly: ${messageOf(cause)}`;
    const fix = `"backlot doctor --test" tells more${device.software ? "" : ', and `device: "cpu"` draws in software'}`;
    throw new BacklotError("NO_DEVICE", `${problem}. ${fix}.`, { cause });
  });
  passed.add(keyOf(device));
  await writeCached(markOf(device), new Uint8Array(1));
}
