// glTF-Transform decodes the accessors: strides, sparse values and Draco. It trusts lengths, so they are checked first.
import { Accessor, type GLTF, type JSONDocument, Logger, WebIO } from "@gltf-transform/core";
import { invalid, type LoadContext } from "../../../plugin.ts";
import { DRACO, dracoPrimitives, readWithDraco } from "./draco.ts";
import { type Gltf, item } from "./json.ts";

/** By component type: the number that stands for 1 when it is normalised. */
const FULL_SCALES: Record<number, number> = { 5120: 127, 5121: 255, 5122: 32767, 5123: 65535, 5125: 2 ** 32 - 1 };

function checkAccessor(
  accessor: GLTF.IAccessor,
  index: number,
  json: Gltf,
  views: Uint8Array[],
  context: LoadContext,
): void {
  const { count, componentType, type, sparse } = accessor;
  const components = Accessor.getElementSize(type);
  const elementBytes = components * Accessor.getComponentSize(componentType);
  const checkRange = (
    { bufferView, byteOffset = 0 }: { bufferView?: number; byteOffset?: number },
    count: number,
    bytes: number,
  ): void => {
    if (bufferView === undefined) return;
    const { length } = item(views, bufferView, "buffer view");
    const stride = json.bufferViews![bufferView].byteStride || bytes;
    const end = count === 0 ? 0 : byteOffset + stride * (count - 1) + bytes;
    if (!(stride >= bytes)) invalid(`accessor ${index} has elements of ${bytes} bytes in a stride of ${stride}`);
    if (end > length) invalid(`accessor ${index} needs ${end} bytes, but buffer view ${bufferView} has ${length}`);
  };
  checkRange(accessor, count, elementBytes);
  context.reserve(4 * components * count);
  if (!sparse) return;
  const indexBytes = Accessor.getComponentSize(sparse.indices.componentType);
  checkRange(sparse.indices, sparse.count, indexBytes);
  checkRange(sparse.values, sparse.count, elementBytes);
  // Left out, glTF-Transform would take the accessor's own offset for these.
  sparse.indices.byteOffset ??= 0;
  sparse.values.byteOffset ??= 0;
  const places = views[sparse.indices.bufferView].subarray(sparse.indices.byteOffset);
  for (let i = 0; i < sparse.count; i++) {
    const place = places.subarray(i * indexBytes, (i + 1) * indexBytes).reduceRight((sum, byte) => 256 * sum + byte);
    if (place >= count) invalid(`accessor ${index} replaces element ${place}, but has ${count}`);
  }
}

export class Accessors {
  readonly #accessors: Accessor[];
  readonly #floats = new Map<number, Float32Array>();

  private constructor(accessors: Accessor[]) {
    this.#accessors = accessors;
  }

  static async decode(json: Gltf, views: Uint8Array[], context: LoadContext): Promise<Accessors> {
    json.accessors?.forEach((accessor, index) => checkAccessor(accessor, index, json, views, context));
    const compressed = dracoPrimitives(json);
    const io = new WebIO().setLogger(new Logger(Logger.Verbosity.SILENT));
    // It is given each view as a buffer of its own, and nothing that it would not decode.
    const input: JSONDocument = {
      json: {
        asset: { version: "2.0" },
        extensionsUsed: compressed.length > 0 ? [DRACO] : [],
        buffers: views.map(({ length }, index) => ({ uri: `${index}`, byteLength: length })),
        bufferViews: views.map(({ length }, buffer) => ({
          buffer,
          byteLength: length,
          byteStride: json.bufferViews![buffer].byteStride || undefined,
        })),
        accessors: json.accessors,
        meshes: [{ primitives: compressed }],
      },
      resources: Object.fromEntries(views.entries()) as Record<string, Uint8Array<ArrayBuffer>>,
    };
    const document = await (compressed.length > 0 ? readWithDraco(io, input) : io.readJSON(input));
    return new Accessors(document.getRoot().listAccessors());
  }

  /** The values as they are stored. */
  raw(index: number | undefined): ArrayLike<number> {
    return item(this.#accessors, index, "accessor").getArray()!;
  }

  /** Gives the index back, if that accessor has the type that its use needs. */
  ofType(index: number, type: string, use: string): number {
    const found = item(this.#accessors, index, "accessor").getType();
    return found === type ? index : invalid(`${use} needs ${type}, but accessor ${index} is ${found}`);
  }

  indices(index: number): ArrayLike<number> {
    const values = this.raw(index);
    if (values instanceof Float32Array && !values.every(Number.isInteger)) {
      invalid(`accessor ${index} is used as indices, but does not hold whole numbers`);
    }
    return values;
  }

  /** The values as floats. Asking twice gives the same array. */
  floats(index: number): Float32Array {
    return this.#floats.getOrInsertComputed(index, () => {
      const values = this.raw(index);
      const accessor = this.#accessors[index];
      if (values instanceof Float32Array) return values;
      const floats = Float32Array.from(values);
      const scale = accessor.getNormalized() && FULL_SCALES[accessor.getComponentType()];
      for (let i = 0; scale && i < floats.length; i++) floats[i] = Math.max(-1, floats[i] / scale);
      return floats;
    });
  }
}
