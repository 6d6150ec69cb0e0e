// What the tests of OBJ, STL and PLY share.
import * as fc from "fast-check";
import { mat4, vec3 } from "gl-matrix";
import { loadShim } from "../../ffi/compile.ts";
import { BacklotError } from "../../src/base/errors.ts";
import { DEFAULT_LIMITS } from "../../src/data/limits.ts";
import { catalogOf } from "../../src/job/catalog.ts";
import { Decoders } from "../../src/stages/loader/decoders.ts";
import { beginLoad, readAsset } from "../../src/stages/loader/read.ts";
import { Registry } from "../../src/stages/loader/registry.ts";
import { assert, evenLight, frontCamera, plainScene } from "./mod.ts";

export const bytesOf = (data) => typeof data === "string" ? new TextEncoder().encode(data) : data;

/** Has the loader run one parser on this thread, with `files` beside the model. Gives the checked asset, with any warnings. */
export async function parseWith(parse, data, { name = "model", files = {}, options = {}, limits: changed = {} } = {}) {
  const warnings = [];
  const limits = { ...DEFAULT_LIMITS, ...changed };
  const bytes = bytesOf(data);
  const claimsIt = { name: "test", load: (assets) => assets.claim((given) => given === bytes, parse) };
  const registry = Registry.of([...(await catalogOf()).plugins, claimsIt]);
  const model = {
    name,
    bytes,
    files: Object.fromEntries(Object.entries(files).map(([path, file]) => [path, bytesOf(file)])),
  };
  const { source, context } = await beginLoad(
    { model, options, limits },
    new Decoders(registry, (await loadShim()).shim),
    () => {},
  );
  const warn = (message) => warnings.push(message);
  const { asset, images } = await readAsset(registry, source, { ...context, warn });
  for (const image of images) if (typeof image.contents === "function") image.pixels = await image.contents();
  return { ...asset, ...asset.images && { images }, warnings };
}

/** An attribute's value at each corner, in drawing order. */
export function cornersOf(mesh, name = "positions") {
  const size = 3 * mesh[name].length / mesh.positions.length;
  return [...mesh.indices].map((index) => [...mesh[name].subarray(size * index, size * (index + 1))]);
}

/** Each triangle's normal by its winding, as long as its area. */
export function areasOf(mesh) {
  const corners = cornersOf(mesh);
  return Array.from({ length: corners.length / 3 }, (_, i) => {
    const [u, v] = [1, 2].map((end) => corners[3 * i + end].map((value, axis) => value - corners[3 * i][axis]));
    return [1, 2, 0].map((a) => (u[a] * v[(a + 1) % 3] - u[(a + 1) % 3] * v[a]) / 2 + 0);
  });
}

/** Loads a file and draws it from the front, in even light. */
export async function drawFile(renderer, path, options) {
  using model = await renderer.load(path, options);
  const scene = plainScene({ environment: evenLight() });
  scene.add(model);
  return await renderer.render(scene, frontCamera());
}

/** A PNG of rows of RGB or RGBA pixels. */
export async function png(rows) {
  const { default: sharp } = await import("sharp");
  const raw = { width: rows[0].length, height: rows.length, channels: rows[0][0].length };
  return await sharp(Uint8Array.from(rows.flat(2)), { raw }).png().toBuffer();
}

/** Damages a file in many ways. Each result must be a valid asset or one line of a BacklotError. */
export async function assertSurvivesDamage(sample, parse) {
  const bytes = [...bytesOf(sample)];
  const words = ["-1", "0", "4294967295", "99999999999", "nan", "1e39", "/", "\\\n", "\n", " ", "\0", "#"];
  const edit = fc.record({
    at: fc.nat(bytes.length),
    removed: fc.oneof({ weight: 9, arbitrary: fc.nat(4) }, fc.constant(Infinity)),
    added: fc.oneof(fc.constantFrom(...words).map(bytesOf), fc.uint8Array({ maxLength: 4 })),
    overwrites: fc.boolean(),
  });
  const outcomes = new Set();
  const property = fc.asyncProperty(fc.array(edit, { minLength: 1, maxLength: 3 }), async (edits) => {
    const damaged = edits.reduce(
      (file, { at, removed, added, overwrites }) => file.toSpliced(at, overwrites ? added.length : removed, ...added),
      bytes,
    );
    await parse(Uint8Array.from(damaged)).then(() => outcomes.add("read"), (error) => {
      assert.ok(error instanceof BacklotError, error.stack);
      // The loader's own checks name a mesh or a node. The parser should have caught the fault first.
      assert.doesNotMatch(error.message, /\n|^mesh |^node /);
      outcomes.add("refused");
    });
  });
  await fc.assert(property, { seed: 1, numRuns: 500 });
  assert.equal(outcomes.size, 2);
}

/** What each node of an asset draws, with its corners in the world and the names of the nodes down to it. */
export function drawnParts({ nodes, meshes, materials }) {
  const visit = (index, parent, above) => {
    const { name, position = [0, 0, 0], rotation = [0, 0, 0, 1], scale = [1, 1, 1], parts, children } = nodes[index];
    const world = mat4.multiply([], parent, mat4.fromRotationTranslationScale([], rotation, position, scale));
    const path = name ? [...above, name] : above;
    const own = (parts ?? []).map(({ mesh, material }) => ({
      path: path.join("/"),
      mesh: meshes[mesh],
      material: materials[material],
      corners: cornersOf(meshes[mesh]).map((corner) => vec3.transformMat4([], corner, world)),
    }));
    return [...own, ...(children ?? []).flatMap((child) => visit(child, world, path))];
  };
  const below = new Set(nodes.flatMap(({ children = [] }) => children));
  return nodes.flatMap((_, index) => below.has(index) ? [] : visit(index, mat4.identity([]), []));
}
