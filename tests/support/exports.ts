// Holds what other programs exported to the scene that they were given.
import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { parseWith } from "./meshes.ts";
import { assert } from "./mod.ts";

export function run(program, ...args) {
  const { success, stdout, stderr } = new Deno.Command(program, { args }).outputSync();
  assert.ok(success, new TextDecoder().decode(stdout) + new TextDecoder().decode(stderr));
}

export const readExport = (parse, path, files) => parseWith(parse, readFileSync(path), { name: basename(path), files });

/** Exporters order and repeat vertices as they like, so each point need only have a match in the other list. */
export function assertSamePoints(actual, expected, message) {
  const isIn = (list, point) => list.some((other) => other.every((value, i) => Math.abs(value - point[i]) < 2e-3));
  assert.ok(expected.length > 0);
  assert.deepEqual(actual.filter((point) => !isIn(expected, point)), [], `${message}: points that should not be there`);
  assert.deepEqual(expected.filter((point) => !isIn(actual, point)), [], `${message}: points that are missing`);
}
