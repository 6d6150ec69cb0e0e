// What a warm service saves, and what a loop costs from Python and Node.
import { NodeIO } from "@gltf-transform/core";
import { buildPackages } from "../../build/packages.ts";
import { bytesIn } from "../../src/base/npy.ts";
import { modelOfParts, modelOfTriangles } from "../support/models.ts";
import { settle } from "../../src/batch/calls.ts";
import { runJob } from "../../src/batch/run.ts";
import { catalogOf } from "../../src/job/catalog.ts";
import { checkShots } from "../../src/job/job.ts";
import { SupervisedRunner } from "../../src/runner/supervised.ts";
import { startService } from "../../src/serve/service.ts";
import { median, medianRatio, milliseconds, printTable, times, turnAbout } from "../support/figures.ts";
import type { Inputs } from "../support/inputs.ts";
import { backlotRender, inCheckout, reportOf, run, script, wallTime } from "../support/processes.ts";

const UPLOAD_MEBIBYTES = [12, 120];

async function requestAgainstCommand({ model, runs }: Inputs, output: string): Promise<number[][]> {
  await using service = await startService({ port: 0, fields: { jobs: 1 } });
  const body = await Deno.readFile(model);
  async function request(): Promise<number> {
    const began = performance.now();
    const answer = await (await fetch(`${service.url}/render?size=512`, { method: "POST", body })).bytes();
    const time = performance.now() - began;
    if (answer.toBase64() !== Deno.readFileSync(output).toBase64()) throw new Error("the two pictures differ");
    return time;
  }
  const command = (): Promise<number> => wallTime(backlotRender(model, "--size", "512", "-o", output));
  await turnAbout(3, command, request);
  return await turnAbout(runs, request, command);
}

/** The model, with a chunk that no reader knows to bring it to a size. */
function padded(glb: Uint8Array, bytes: number): Uint8Array<ArrayBuffer> {
  const file = new Uint8Array(Math.max(bytes, glb.length + 8)).fill(1);
  file.set(glb);
  const view = new DataView(file.buffer);
  view.setUint32(8, file.length, true);
  view.setUint32(glb.length, file.length - glb.length - 8, true);
  return file;
}

/** For each size: the times of an upload, and of the same file from the disk on a renderer that is as warm. */
async function uploads(inputs: Inputs): Promise<number[][][]> {
  const { runs } = inputs;
  await using service = await startService({ port: 0, fields: { jobs: 1 } });
  await using runner = new SupervisedRunner();
  const lamp = await Deno.readFile(inCheckout("examples/lamp.glb"));
  const timed = (work: () => Promise<unknown>) => async (): Promise<number> => {
    const began = performance.now();
    await work();
    return performance.now() - began;
  };
  return await Array.fromAsync(UPLOAD_MEBIBYTES, async (size) => {
    const body = padded(lamp, size * 2 ** 20);
    await Deno.writeFile(inputs.path("padded.glb"), body);
    const shots = checkShots({ input: inputs.path("padded.glb"), size: 512, format: "png" }, await catalogOf());
    const fromDisk = timed(() => runJob(shots, {}, { runner }).then(settle));
    const posted = timed(async () => {
      const response = await fetch(`${service.url}/render?size=512`, { method: "POST", body });
      if (!response.ok) throw new Error(await response.text());
      await response.bytes();
    });
    await turnAbout(2, posted, fromDisk);
    return await turnAbout(runs, posted, fromDisk);
  });
}

interface LoopReport {
  step: number;
  covered: number;
  arrays: number;
  file: number;
}

/** Writes a mesh of a million triangles as a .glb, and each of its arrays as bare bytes. */
async function writeSheet(stem: string): Promise<void> {
  const glb = await modelOfTriangles(1e6);
  await Deno.writeFile(`${stem}.glb`, glb);
  const [primitive] = (await new NodeIO().readBinary(glb)).getRoot().listMeshes()[0].listPrimitives();
  const [positions, normals, uvs] = primitive.listAttributes();
  for (const [name, accessor] of Object.entries({ positions, normals, uvs, indices: primitive.getIndices()! })) {
    await Deno.writeFile(`${stem}.${name}`, bytesIn(accessor.getArray()!));
  }
}

/** The reports of Python, of Node and of Deno. */
async function loops(inputs: Inputs): Promise<LoopReport[][]> {
  const given = [inputs.path("parts.glb"), inputs.quick ? "5" : "100", inputs.path("sheet")];
  await Deno.writeFile(given[0], await modelOfParts(50));
  await writeSheet(given[2]);
  const [, tarball] = await buildPackages(inputs.path("packages"));
  await run({ command: "npm", args: ["install", "--prefix", inputs.path("user"), tarball] });
  await Deno.copyFile(inCheckout("bench/clients/loop.mjs"), inputs.path("user/loop.mjs"));
  const env = { PYTHONPATH: inCheckout("clients/python") };
  const sides = [
    { command: "/usr/bin/python3", args: [inCheckout("bench/clients/loop.py"), ...given], env },
    { command: "node", args: [inputs.path("user/loop.mjs"), ...given] },
    script("bench/clients/loop.ts", ...given),
  ];
  const reports = await turnAbout(inputs.runs, ...sides.map((side) => () => reportOf<LoopReport>(side)));
  const covered = new Set(reports.map(([report]) => report.covered));
  if (covered.size > 1 || covered.has(0)) throw new Error("the loops differ");
  return reports;
}

export async function clients(inputs: Inputs): Promise<void> {
  const [request, command] = await requestAgainstCommand(inputs, inputs.path("command.png"));
  const uploaded = await uploads(inputs);
  const [python, node, deno] = await loops(inputs);
  const column = (reports: LoopReport[], name: keyof LoopReport): number[] => reports.map((report) => report[name]);
  const shown = (values: number[]): string => milliseconds(median(values));
  const row = (work: string, own: number[], other: number[], how: string): string[] => [
    work,
    shown(own),
    `${shown(other)} ${how}`,
    `${times(medianRatio(own, other))} as long`,
  ];
  printTable(
    "From elsewhere",
    [
      ["Work", "Time", "Against", "Ratio"],
      [
        "A warm request for a 512² picture",
        shown(request),
        `${shown(command)} for the command`,
        `${times(medianRatio(command, request))} as fast`,
      ],
      ...uploaded.map(([posted, fromDisk], index) =>
        row(`An upload of ${UPLOAD_MEBIBYTES[index]} MiB`, posted, fromDisk, "from the disk")
      ),
      ...Object.entries({ Python: python, Node: node }).flatMap(([language, reports]) => [
        row(`A step in ${language}`, column(reports, "step"), column(deno, "step"), "in Deno"),
        row(`A million triangles from ${language}`, column(reports, "arrays"), column(reports, "file"), "from a file"),
      ]),
    ],
    "The request and the command give the same bytes. An upload is the lamp, padded. A step moves 50 nodes and gets colour and depth at 640×480. A mesh is timed to its first frame.",
  );
}
