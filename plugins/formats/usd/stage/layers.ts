// Opens layers, each once, and stacks each on its sublayers.
import { BacklotError, checkLimit, invalid, quote } from "../../../../plugin.ts";
import { isZip } from "../../mesh_tools/mod.ts";
import { isBinary, readBinary } from "../layer/binary.ts";
import { isNumbers, type LayerData, type Link, SPEC_BYTES } from "../layer/specs.ts";
import { isText, readText } from "../layer/text.ts";
import { beside, type Files, keyOf, type Place } from "./files.ts";

export interface Layer extends LayerData {
  place: Place;
  /** Time codes to a second. */
  rate: number;
}

/** From a layer's seconds to those of what uses it. */
export interface Timing {
  offset: number;
  scale: number;
}

/** A layer and all its sublayers, strongest first. */
export type LayerStack = { layer: Layer; timing: Timing }[];

export const UNTIMED: Timing = { offset: 0, scale: 1 };

/** The faults of a layer that is missing or cannot be read, which the user may choose to go without. */
const SKIPPABLE = ["NOT_FOUND", "OUTSIDE_ROOT", "INVALID_INPUT", "UNSUPPORTED"];

export function numberOf({ root }: LayerData, name: string): number | undefined {
  const value = root.metadata.get(name);
  return isNumbers(value) && Number.isFinite(value[0]) ? value[0] : undefined;
}

export const retimed = (outer: Timing, inner: Timing): Timing =>
  inner === UNTIMED ? outer : { offset: outer.offset + outer.scale * inner.offset, scale: outer.scale * inner.scale };

export const timingOf = ({ offset, scale }: Link, { rate }: Layer): Timing =>
  Number.isFinite(offset) && scale > 0 && scale < Infinity ? { offset: offset / rate, scale } : UNTIMED;

export class Layers {
  readonly #layers = new Map<string, Layer>();
  readonly #skipped = new Set<string>();
  readonly #stacks = new Map<Layer, LayerStack>();

  constructor(readonly files: Files) {}

  /** The stack of the model's own file. */
  async openModel(bytes: Uint8Array): Promise<LayerStack> {
    return await this.#stackOf(await this.#open(this.files.model, bytes));
  }

  /** The stack of a file that a layer names, if it is USD. */
  async open(from: Layer, asset: string): Promise<LayerStack | undefined> {
    const layer = await this.#follow(from, asset);
    return layer && await this.#stackOf(layer);
  }

  async #follow(from: Layer, asset: string): Promise<Layer | undefined> {
    const [path] = asset.split(":SDF_FORMAT_ARGS:");
    if (!/\.(usd[acz]?|mtlx)\]*$/i.test(path)) {
      this.files.context.warn(`${quote(path)} is left out, since it is neither USD nor MaterialX`);
      return undefined;
    }
    const place = beside(from.place, path);
    if (this.#skipped.has(keyOf(place))) return undefined;
    try {
      return await this.#open(await this.files.enter(place));
    } catch (error) {
      if (!(error instanceof BacklotError)) throw error;
      this.#skipOrFail(path, error);
      this.#skipped.add(keyOf(place));
    }
  }

  #skipOrFail(path: string, { code, message }: BacklotError): void {
    const { context } = this.files;
    const subject = message.includes(quote(path).slice(1)) ? "layer" : `layer ${quote(path)}:`;
    if (!SKIPPABLE.includes(code)) throw new BacklotError(code, `${subject} ${message}`);
    if (context.options.missingTextures !== "skip") {
      const sentence = /[.?]$/.test(message) ? message : `${message}.`;
      throw new BacklotError(code, `${subject} ${sentence} \`missingTextures: "skip"\` goes on without it.`);
    }
    context.warn(`going on without layer ${quote(path)}`);
  }

  async #open(place: Place, given?: Uint8Array): Promise<Layer> {
    const known = this.#layers.get(keyOf(place));
    if (known) return known;
    const bytes = given ?? await this.files.read(place);
    const layer = isZip(bytes) ? await this.#open(this.files.rootOf(place, bytes)) : await this.#read(place, bytes);
    return this.#layers.getOrInsert(keyOf(place), layer);
  }

  async #read(place: Place, bytes: Uint8Array): Promise<Layer> {
    let read = isBinary(bytes) ? readBinary : isText(bytes) ? readText : undefined;
    if (/\.mtlx$/i.test(place.path)) read ??= (await import("../layer/materialx.ts")).readMaterialX;
    if (!read) return invalid('it is not USD, which is a zip, or begins with "PXR-USDC", or with "#usda" in UTF-8');
    const data = read(bytes, this.files.context);
    for (const subject of data.unread) this.files.context.warn(`its ${subject} are ignored`);
    const rates = ["timeCodesPerSecond", "framesPerSecond"].map((name) => numberOf(data, name) ?? 0);
    return { ...data, place, rate: rates.find((rate) => rate > 0) ?? 24 };
  }

  async #stackOf(top: Layer): Promise<LayerStack> {
    if (this.#stacks.has(top)) return this.#stacks.get(top)!;
    const timings = new Map<Layer, Timing>();
    const add = async (layer: Layer | undefined, timing: Timing, depth: number): Promise<void> => {
      if (!layer || timings.has(layer)) return;
      checkLimit(this.files.context.limits, "depth", depth);
      this.files.context.spend(SPEC_BYTES.item * (1 + layer.sublayers.length));
      timings.set(layer, timing);
      for (const link of layer.sublayers) {
        await add(await this.#follow(layer, link.asset), retimed(timing, timingOf(link, layer)), depth + 1);
      }
    };
    await add(top, UNTIMED, 1);
    return this.#stacks.getOrInsert(top, [...timings].map(([layer, timing]) => ({ layer, timing })));
  }
}
