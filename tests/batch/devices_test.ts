import { fileURLToPath } from "node:url";
import { assert, backlot, runDeno, tempFolder, test } from "../support/mod.ts";
import { run } from "./support.ts";

const DEVICES = import.meta.resolve("../../src/gpu/devices.ts");

/** Builds the mock in a folder. Gives the environment of a process that runs on it. */
async function buildMock(folder) {
  const source = fileURLToPath(new URL("./mock_nvidia.c", import.meta.url));
  const egl = folder.path("libEGL.so.1");
  const { code, stderr } = await run(["cc", "-shared", "-fPIC", source, "-o", egl]);
  assert.equal(code, 0, stderr);
  Deno.copyFileSync(egl, folder.path("libcuda.so.1"));
  const inherited = Object.entries(Deno.env.toObject()).filter(([name]) => name !== "CUDA_VISIBLE_DEVICES");
  return { ...Object.fromEntries(inherited), LD_LIBRARY_PATH: folder.path(), LD_PRELOAD: egl };
}

const scriptOf = (expression) =>
  `import { candidates, fallbackNote, listDevices, openDevice, spreadOverDevices } from "${DEVICES}";
  console.log(JSON.stringify(await Array.fromAsync(Deno.args, async (choice) => ${expression})));`;

/** Asserts what an expression of `choice` gives for each choice, under each of some environments. */
async function assertOnMock(expression, choices, cases) {
  using folder = tempFolder();
  const mocked = await buildMock(folder);
  for (const [env, expected] of cases) {
    const args = [folder.write("pick.ts", scriptOf(expression)), ...choices];
    const { stdout, stderr } = await runDeno(args, { clearEnv: true, env: { ...mocked, ...env } });
    assert.equal(stdout.trim(), JSON.stringify(expected), `${JSON.stringify(env)} ${stdout} ${stderr}`);
  }
}

/** The same in one process, since the mock reads these variables at each call. Each case has a pattern to match. */
async function assertMessages(expression, cases) {
  using folder = tempFolder();
  const script = scriptOf(`{
    const env = JSON.parse(choice);
    for (const [name, value] of Object.entries(env)) Deno.env.set(name, value);
    const said = await ${expression}.catch(({ code, message }) => code + ": " + message);
    for (const name of Object.keys(env)) Deno.env.delete(name);
    return said;
  }`);
  const args = [folder.write("open.ts", script), ...cases.map(([env]) => JSON.stringify(env))];
  const { code, stdout, stderr } = await runDeno(args, { clearEnv: true, env: await buildMock(folder) });
  assert.equal(code, 0, stderr);
  const messages = JSON.parse(stdout);
  cases.forEach(([, pattern], index) => assert.match(messages[index], pattern));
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

test("several renderers say which card they go without", () =>
  assertMessages(
    `(async (said) => [...await spreadOverDevices("auto", 3, (text) => said.push(text)), ...said].join())([])`,
    [
      [{}, /^2,1,0$/],
      [{ MOCK_FAULT: "old", MOCK_FAULTY: "1" }, /^2,0,2,a GPU is left idle: device 1 \(NVIDIA\) has OpenGL 3\.3/],
      [{ MOCK_FAULT: "old" }, /^auto,auto,auto$/],
    ],
  ));

test("a card that fails to open is named, with the reason and the fix", () => {
  const amd = { MOCK_VENDOR: "AMD", MOCK_FAULT: "display" };
  return assertMessages("openDevice(1, 3)", [
    [
      amd,
      /^NO_DEVICE: device 1 \(AMD, \/dev\/dri\/renderD129\) did not start \(EGL_NOT_INITIALIZED\)\. Install a Mesa/,
    ],
    [{ ...amd, MOCK_ERRNO: "13" }, /this user may not open \/dev\/dri\/renderD129\. .*usermod -aG render/],
    [{ ...amd, MOCK_ERRNO: "1" }, /container .* may not open .* --device \/dev\/dri\/renderD129\.$/],
    [{ MOCK_FAULT: "display", MOCK_ERRNO: "2" }, /\(NVIDIA\) did not start .* no \/dev\/nvidiactl\. .*--gpus all/],
    [{ MOCK_FAULT: "display" }, /\(NVIDIA\) did not start .* nvidia-smi/],
    [{ MOCK_FAULT: "old" }, /device 1 \(NVIDIA\) has OpenGL 3\.3 Mock, and Backlot needs 4\.5\. Update its driver/],
    [{ MOCK_FAULT: "memory" }, /gave no OpenGL 4\.5 context \(EGL_BAD_ALLOC\)\. It may be out of memory/],
    [{ MOCK_FAULT: "sharing" }, /too few contexts that share their objects \(EGL_BAD_MATCH\)/],
    [{ MOCK_FAULT: "binding" }, /would not make a context current with no window \(EGL_BAD_MATCH\)/],
  ]);
});

test("a card that lacks robust access or notice of resets opens with what it has", () =>
  assertMessages(`openDevice("gpu", 3).then(({ device }) => device.version)`, [
    [{}, /^4\.6 robust reset$/],
    [{ MOCK_FAULT: "robust" }, /^4\.6 reset$/],
    [{ MOCK_FAULT: "reset" }, /^4\.6 robust$/],
    [{ MOCK_FAULT: "robust reset" }, /^4\.6$/],
  ]));

test("`auto` says which cards it passed over, and why", () =>
  assertMessages(`openDevice("auto", 1).then(({ device }) => device.index + fallbackNote(device, "auto"))`, [
    [{}, /^2$/],
    [{ MOCK_FAULT: "old", MOCK_FAULTY: "2" }, /^1; device 2 \(NVIDIA\) has OpenGL 3\.3 [^;]*device\.$/],
    [
      { MOCK_VENDOR: "AMD", MOCK_FAULT: "display", MOCK_FAULTY: "01", MOCK_SOFTWARE: "2" },
      /^2; rendering is in software, because device 0 .* not start .* device 1 .* device 2 .* gave only llvmpipe/,
    ],
    [{ MOCK_FAULT: "display" }, /^NO_DEVICE: device 2 .* device 1 .* device 0 /],
  ]));

test("doctor gives the reason for each card that fails", async () => {
  using folder = tempFolder();
  const faults = { MOCK_VENDOR: "AMD", MOCK_FAULT: "display", MOCK_FAULTY: "0", MOCK_SOFTWARE: "1", MOCK_ERRNO: "13" };
  const { code, stdout } = await backlot(["doctor"], {
    clearEnv: true,
    env: { ...await buildMock(folder), ...faults },
  });
  assert.equal(code, 0, stdout);
  assert.match(stdout, /^note +device 0: .*renderD128\) did not start .* this user may not open/m);
  assert.match(stdout, /^note +device 1: .*renderD129\) gave only llvmpipe: this user may not open/m);
  assert.match(stdout, /^ok +device 2: card, GPU/m);
});
