import type { Document, GLTF, JSONDocument, WebIO } from "@gltf-transform/core";
import { invalid } from "../../../plugin.ts";
import { at, type Gltf, item } from "./json.ts";

export const DRACO = "KHR_draco_mesh_compression";
const [TRIANGLES, UNSIGNED_INT] = [4, 5125] as const;

interface Compression {
  bufferView: number;
  attributes: Record<string, number>;
}

let decoder: Promise<unknown> | undefined;

/**
 * The compressed primitives, cut down to what is decoded. In `json` each becomes an indexed list, as Draco gives it,
 * with empty accessors of its own to decode into: the file's hold no data, so several primitives may share one.
 */
export function dracoPrimitives(json: Gltf): GLTF.IMeshPrimitive[] {
  const emptyLike = ({ type, componentType, normalized }: Omit<GLTF.IAccessor, "count">): number =>
    (json.accessors ??= []).push({ type, componentType, normalized, count: 0 }) - 1;
  return (json.meshes ?? []).flatMap(({ primitives }) => primitives).flatMap((primitive) => {
    const compression = at<Compression>(primitive, `extensions/${DRACO}`);
    if (!compression || primitive.attributes?.POSITION === undefined) return [];
    item(json.bufferViews, compression.bufferView, "buffer view");
    const names = Object.keys(primitive.attributes).filter((name) => Object.hasOwn(compression.attributes, name));
    const packed = names.map((name) => [name, emptyLike(item(json.accessors, primitive.attributes[name], "accessor"))]);
    Object.assign(primitive.attributes, Object.fromEntries(packed));
    primitive.mode = TRIANGLES;
    primitive.indices = emptyLike({ type: "SCALAR", componentType: UNSIGNED_INT });
    const attributes = Object.fromEntries(names.map((name) => [name, compression.attributes[name]]));
    const extensions = { [DRACO]: { bufferView: compression.bufferView, attributes } };
    return { attributes: Object.fromEntries(packed), indices: primitive.indices, extensions };
  });
}

export async function readWithDraco(io: WebIO, input: JSONDocument): Promise<Document> {
  const [{ KHRDracoMeshCompression }, { default: draco }] = await Promise.all([
    import("@gltf-transform/extensions"),
    import("draco3dgltf"),
  ]);
  decoder ??= draco.createDecoderModule();
  io.registerExtensions([KHRDracoMeshCompression]).registerDependencies({ "draco3d.decoder": await decoder });
  const document = await io.readJSON(input).catch(() => {
    decoder = undefined; // A trap leaves its memory in no known state.
    return invalid("its Draco data is damaged");
  });
  for (const primitive of document.getRoot().listMeshes()[0].listPrimitives()) {
    const lost = primitive.listSemantics().find((name) => primitive.getAttribute(name)!.getCount() === 0);
    if (lost) invalid(`its Draco data is damaged: it has no ${JSON.stringify(lost)}`);
  }
  return document;
}
