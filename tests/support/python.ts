import { assert } from "./mod.ts";

/** Runs a checker with the system's Python, which has NumPy and OpenCV. Gives the JSON that it prints. */
export async function measureInPython(script, ...args) {
  const { success, stdout, stderr } = await new Deno.Command("/usr/bin/python3", {
    args: ["-B", new URL(script).pathname, ...args],
    env: { OPENCV_IO_ENABLE_OPENEXR: "1" },
  }).output();
  assert.ok(success, new TextDecoder().decode(stderr));
  return JSON.parse(new TextDecoder().decode(stdout));
}
