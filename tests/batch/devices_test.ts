import { fileURLToPath } from "node:url";
import { assert, runDeno, tempFolder, test } from "../support/mod.ts";
import { run } from "./support.ts";

const DEVICES = import.meta.resolve("../../src/gpu/devices.ts");

/** Asserts what an expression of `choice` gives for each choice, under each of some environments. */
async function assertOnMock(expression, choices, cases) {
  using folder = tempFolder();
  const source = fileURLToPath(new URL("./mock_nvidia.c", import.meta.url));
  for (const library of ["libEGL.so.1", "libcuda.so.1"]) {
    const { code, stderr } = await run(["cc", "-shared", "-fPIC", source, "-o", folder.path(library)]);
    assert.equal(code, 0, stderr);
  }
  const script = `import { candidates, listDevices, openDevice, spreadOverDevices } from "${DEVICES}";
    console.log(JSON.stringify(await Array.fromAsync(Deno.args, async (choice) => ${expression})));`;
  const inherited = Object.entries(Deno.env.toObject()).filter(([name]) => name !== "CUDA_VISIBLE_DEVICES");
  for (const [env, expected] of cases) {
    const whole = { ...Object.fromEntries(inherited), ...env, LD_LIBRARY_PATH: folder.path() };
    const args = [folder.write("pick.ts", script), ...choices];
    const { stdout, stderr } = await runDeno(args, { clearEnv: true, env: whole });
    assert.equal(stdout.trim(), JSON.stringify(expected), `${JSON.stringify(env)} ${stdout} ${stderr}`);
  }
}

test("cuda:N, a UUID and CUDA_VISIBLE_DEVICES pick the card that CUDA would, even if it fails to start", () =>
  assertOnMock(
    "candidates(await listDevices(choice), choice).map(({ index }) => index)",
    ["auto", "cuda:0", "CUDA:1", "cuda:2", "GPU-a1a1a1a1-a1a1"],
    [
      [{}, [[2, 1, 0], [2], [1], [0], [1]]],
      [{ CUDA_VISIBLE_DEVICES: "2,0" }, [[0, 2], [0], [2], [], [1]]],
      [{ CUDA_VISIBLE_DEVICES: "" }, [[], [], [], [], [1]]],
      [{ MOCK_CUDA_ERROR: "999" }, [[2, 1, 0], [2], [1], [0], [1]]],
      [{ MOCK_CUDA_ERROR: "803", CUDA_VISIBLE_DEVICES: "2,0" }, [[0, 2], [0], [2], [], [1]]],
      [{ MOCK_CUDA_ERROR: "803", CUDA_VISIBLE_DEVICES: "GPU-a1a1" }, [[1], [1], [], [], [1]]],
      [{ MOCK_CUDA_ERROR: "803", CUDA_VISIBLE_DEVICES: "-1,0" }, [[], [], [], [], [1]]],
      [{ MOCK_CUDA_ERROR: "100", CUDA_VISIBLE_DEVICES: "0" }, [[], [], [], [], [1]]],
    ],
  ));

test("a card that turns out to be llvmpipe comes after every real one", () =>
  assertOnMock(
    `[await openDevice(choice, 1).then(({ device }) => device.index + " " + device.name, ({ code }) => code),
      ...await spreadOverDevices(choice, 2)]`,
    ["auto", "gpu"],
    [
      [{ MOCK_SOFTWARE: "2" }, [["1 card", 1, 0], ["1 card", 1, 0]]],
      [{ MOCK_SOFTWARE: "012" }, [["0 llvmpipe", "auto", "auto"], ["NO_DEVICE", "gpu", "gpu"]]],
    ],
  ));
