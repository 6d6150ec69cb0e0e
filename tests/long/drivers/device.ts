// Prints the device that a job would get.
import { openDevice } from "../../../src/gpu/devices.ts";

const { device, destroy } = await openDevice("auto", 1);
console.log(`${device.name}, OpenGL ${device.version}`);
await destroy();
