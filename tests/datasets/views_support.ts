// What the tests of multi-view sets share.
import { fileURLToPath } from "node:url";
import { run } from "../batch/support.ts";
import { assert } from "../support/mod.ts";

/** They lie off the origin and have no symmetry. views_check.py knows them too. */
const BLOCKS = [[[1, 2, 3], [5, 3, 5]], [[1, 3, 3], [2, 5, 4]]];
const FACES = [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];

const cornerOf = (block, corner, size) => [0, 1, 2].map((axis) => size * block[corner >> axis & 1][axis]).join(" ");
const facesOf = (size) =>
  BLOCKS.flatMap((block) => FACES.map((face) => face.map((corner) => cornerOf(block, corner, size))));

export const blocksObj = (size = 1) =>
  facesOf(size).map((face) => `${face.map((corner) => `v ${corner}\n`).join("")}f -4 -3 -2 -1\n`).join("");

export function blocksStl() {
  const facet = (corners) =>
    `facet normal 0 0 0\nouter loop\n${corners.map((corner) => `vertex ${corner}\n`).join("")}endloop\nendfacet\n`;
  return `solid\n${facesOf(1).map(([a, b, c, d]) => facet([a, b, c]) + facet([a, c, d])).join("")}endsolid\n`;
}

export const SMALL = { size: [48, 36], antialias: false, occlusion: false, pass: ["color", "depth"] };

export const readJson = (path) => JSON.parse(Deno.readTextFileSync(path));

export async function succeed(...command) {
  const { code, stdout, stderr } = await run(command);
  assert.equal(code, 0, stdout + stderr);
  return stdout + stderr;
}

/** Each is a dataset's folder, or that and the size of its blocks. */
export async function measure(...folders) {
  const given = JSON.stringify(folders.map((each) => typeof each === "string" ? [each, 1] : each));
  return JSON.parse(
    await succeed("/usr/bin/python3", fileURLToPath(new URL("./views_check.py", import.meta.url)), given),
  );
}

/** Half a pixel is about 0.1 in these pictures, so a wrong convention is far outside the tolerance. */
export function assertOnBlocks({ off, pixels }, formats, tolerance = 0.03) {
  assert.deepEqual(Object.keys(off), formats);
  assert.ok(pixels > 100 && Math.max(...Object.values(off)) < tolerance, JSON.stringify({ off, pixels }));
}
