// What instancing and batching save on the thread that makes the GL calls.
import { Camera, createRenderer } from "../../mod.ts";
import { checkAlike } from "../support/checks.ts";
import { median, medianRatio, milliseconds, printTable, times, turnAbout } from "../support/figures.ts";
import type { Inputs } from "../support/inputs.ts";
import { PlainGl } from "./plain_gl.ts";
import { plainSubmitters, type Quads, quadScene } from "./quads.ts";
import submissionTimer, { timeSubmission } from "./submission_timer.ts";

const SIZE = [256, 256] as const;
const CASES: Record<string, Quads> = {
  "1,000 quads, 16 textures in an array": { count: 1000, looks: 16, by: "layer" },
  "100 quads, 4 materials in turn": { count: 100, looks: 4, by: "material" },
};

export async function submission(inputs: Inputs): Promise<void> {
  const repeats = inputs.quick ? 50 : 500;
  const report = inputs.path("submission");
  await using renderer = await createRenderer({ size: SIZE, plugins: [submissionTimer({ repeats, report })] });
  await using plain = await PlainGl.open(SIZE, "srgb8");
  const camera = new Camera({ height: 2, position: [0, 0, 5] });
  const rows = [["Scene", "A draw each", "Backlot", "Ratio", "The mechanism alone", "Ratio"]];

  for (const [label, quads] of Object.entries(CASES)) {
    const scene = quadScene(quads);
    const draw = async (): Promise<Uint8Array> => (await renderer.render(scene, camera, { antialias: false })).color;
    const { oneByOne, together } = plainSubmitters(plain, quads);
    const picture = await draw();
    for (const submit of [oneByOne, together]) {
      submit();
      checkAlike(label, picture, plain.read(), 40);
      timeSubmission(repeats, submit); // The renderer's code has just been warmed as much.
    }
    const [each, ...others] = await turnAbout(
      inputs.runs,
      () => timeSubmission(repeats, oneByOne),
      () => draw().then(() => Number(Deno.readTextFileSync(report))),
      () => timeSubmission(repeats, together),
    );
    const cells = others.flatMap((other) => [milliseconds(median(other)), times(medianRatio(each, other))]);
    rows.push([label, milliseconds(median(each)), ...cells]);
  }
  printTable(
    "Instancing and batching",
    rows,
    `Time to submit one unchanged frame on the thread that makes the GL calls, with the rasteriser off. A software
    driver also runs vertex shaders on that thread. All three draw the same picture.

    - **A draw each** has a lean shader and neither culls nor sorts. For each quad it binds the texture (first row) or
    applies the material's program, two vectors and texture (second row), then sets one vector and draws.
    - **Backlot** is the render Worker's whole \`drawScene\` with Unlit: attaching targets, culling, sorting, writing
    instance records, applying materials and drawing. Planning the frame's passes and publishing it are left out.
    - **The mechanism alone** has the lean shader: it uploads ready-made records, and draws once per material.`,
  );
}
