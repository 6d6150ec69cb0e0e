import { Buffer } from "node:buffer";
import { type AssetData, invalid, type LoadContext } from "../../../plugin.ts";
import { type OcctNode, tessellate } from "./occt.ts";
import { Shapes, toleranceFor } from "./shapes.ts";

const RECORD = { length: 80, data: 72 };
/** What Open CASCADE calls a shape that has no name. */
const UNNAMED = /^(COMPOUND|SOLID|SHELL|FACE|)$/;

/** Its 80-column records, which may have any line ends or none. */
function recordsOf(bytes: Uint8Array): string[] {
  const text = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString("latin1").replace(
    /^\xef\xbb\xbf/,
    "",
  );
  const records = text.match(new RegExp(`[^\\r\\n]{${RECORD.data + 1},${RECORD.length}}`, "g")) ?? [];
  if (!/[SG]/.test(records[0]?.[RECORD.data] ?? "")) invalid("it is not IGES in the usual text form");
  if (!records.some((record) => record[RECORD.data] === "T")) invalid("it is cut short: its last record is missing");
  return records;
}

export async function parseIges(bytes: Uint8Array, context: LoadContext): Promise<AssetData> {
  const records = recordsOf(bytes);
  const shapes = new Shapes(context);
  const { root, meshes } = await tessellate(
    "iges",
    Buffer.from(`${records.join("\n")}\n`, "latin1"),
    toleranceFor(context),
  );
  const nameOf = (name: string): string | undefined => UNNAMED.test(name) ? undefined : name;
  const add = ({ name, meshes: own, children }: OcctNode): number => {
    const bodies = own.map((index) => meshes[index])
      .map((mesh) => ({
        name: nameOf(mesh.name),
        ...shapes.nodeOf(shapes.build(mesh, (color) => color ?? undefined), mesh.color),
      }));
    if (bodies.length === 1 && children.length === 0) {
      return shapes.nodes.push({ ...bodies[0], name: nameOf(name) ?? bodies[0].name }) - 1;
    }
    const below = [...bodies.map((body) => shapes.nodes.push(body) - 1), ...children.map(add)];
    return shapes.nodes.push({ name: nameOf(name), children: below }) - 1;
  };
  const header = records.filter((record) => /[SG]/.test(record[RECORD.data])).map((record) =>
    record.slice(0, RECORD.data)
  );
  return shapes.finish(root.children.map(add), header.join(""));
}
