import { parseFbx } from "../../../plugins/formats/fbx/parse.ts";
import { parseWith } from "../../support/meshes.ts";
import { assert } from "../../support/mod.ts";

export const parse = (data, options) => parseWith(parseFbx, data, options);

/** The asset of a builder's file, which must be the same as text and as binary. */
export async function read(file, options) {
  const text = await parse(file.text(), options);
  const binary = await parse(file.binary(), options);
  assert.deepEqual({ ...text, images: [] }, { ...binary, images: [] });
  return text;
}
